import type { ComponentChildren, VNode } from "preact";

import type { Run } from "../data";
import { ThemeButton } from "../widgets";
import type { Bench, Version } from "./bench";
import { packed } from "./bytes";

interface SettingProps {
  label: string;
  /** Those that the run has. Several show as "mixed". */
  present: string[];
  choices: string[];
  change: (value: string) => void;
}

function Setting({ label, present, choices, change }: SettingProps): VNode {
  const value = new Set(present).size === 1 ? (present[0] ?? "") : "mixed";
  return (
    <label>
      {label}{" "}
      <select
        value={value}
        disabled={present.length === 0}
        onChange={(event) => change(event.currentTarget.value)}
      >
        {!choices.includes(value) && (
          <option disabled value={value}>
            {present.length === 0 ? "–" : value}
          </option>
        )}
        {choices.map((choice) => (
          <option>{choice}</option>
        ))}
      </select>
    </label>
  );
}

function Settings({ run, releases, bench }: { run: Run; releases: string[]; bench: Bench }): VNode {
  const setter = (key: string) => (value: string) => void bench.edit({ set: [`${key}=${value}`] });
  const first = run.partitions
    .filter(({ name }) => !name.startsWith("__"))
    .flatMap(({ decisions }) => decisions[0]?.[1] ?? []);
  const mostReplicas = first.reduce((most, { replicas }) => Math.max(most, replicas.length), 1);
  return (
    <>
      <Setting
        label="acks"
        present={run.nodes.flatMap(({ acks }) => acks ?? [])}
        choices={["0", "1", "all"]}
        change={setter("acks")}
      />
      <Setting
        label="min ISR"
        present={first.map(({ minIsr }) => String(minIsr))}
        choices={Array.from({ length: mostReplicas }, (_, place) => String(place + 1))}
        change={setter("min.insync.replicas")}
      />
      <Setting
        label="Kafka"
        present={[run.kafka]}
        choices={releases.toReversed()}
        change={setter("/kafka")}
      />
    </>
  );
}

function download({ text, run }: Version): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  link.download = `${run.name}.json`;
  link.click();
}

/** A challenge's rules go along, or the link's reader would be graded against the attempt. */
async function share(bench: Bench, { text, origin, grade }: Version): Promise<void> {
  const parts = await Promise.all((grade && origin !== text ? [text, origin] : [text]).map(packed));
  history.replaceState(null, "", `#scenario=${parts.join(".")}`);
  try {
    await navigator.clipboard.writeText(location.href);
    bench.say("The link is copied. It holds the whole scenario.");
  } catch {
    bench.say("The address bar now holds the whole scenario. Copy it from there.");
  }
}

interface Props {
  bench: Bench;
  version: Version;
  releases: string[];
  openFile: (file: File) => void;
  fuzz: () => void;
  children: ComponentChildren;
}

export function Toolbar({ bench, version, releases, openFile, fuzz, children }: Props): VNode {
  const chooseFile = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const file = input.files?.[0];
    if (file) openFile(file);
    input.value = "";
  };
  return (
    <header class="top">
      <h1>Highwater</h1>
      {children}
      <Settings run={version.run} releases={releases} bench={bench} />
      <span class="grows" />
      <button disabled={!bench.canUndo} onClick={() => bench.undo()}>
        Undo
      </button>
      <button
        disabled={bench.busy !== ""}
        onClick={fuzz}
        title="Searches for faults that lose a record here"
      >
        Fuzz
      </button>
      <label class="button">
        Open
        <input type="file" class="unseen" onChange={chooseFile} />
      </label>
      <button onClick={() => download(version)}>Download</button>
      <button onClick={() => void share(bench, version)}>Share</button>
      <ThemeButton />
    </header>
  );
}
