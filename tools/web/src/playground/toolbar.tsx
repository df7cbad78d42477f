import type { ComponentChildren, VNode } from "preact";

import type { Run } from "../data";
import { download } from "../files";
import { localName } from "../names";
import { Term } from "../terms";
import { ThemeButton } from "../widgets";
import type { Bench } from "./bench";
import type { Course } from "./course";
import type { Version } from "./simulator";
import { StartOver } from "./start-over";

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
    <span>
      <Term word={label} />{" "}
      <select
        aria-label={label}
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
    </span>
  );
}

function Settings({ run, releases, bench }: { run: Run; releases: string[]; bench: Bench }): VNode {
  const setter = (key: string) => (value: string) => void bench.edit({ set: [`${key}=${value}`] });
  const setRelease = (release: string): void => {
    const own = run.clusters.flatMap(({ ownRelease }, index) =>
      ownRelease ? [`/clusters/${index}/kafka=${release}`] : [],
    );
    void bench.edit({ set: [`/kafka=${release}`, ...own] });
  };
  const first = run.partitions
    .filter(({ name }) => !localName(run, name).startsWith("__"))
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
        present={run.clusters.map(({ kafka }) => kafka)}
        choices={releases.toReversed()}
        change={setRelease}
      />
    </>
  );
}

/** Files come in any encoding. Highwater takes a byte-order mark, but a text must be decoded first. */
async function textIn(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

async function save(bench: Bench, version: Version): Promise<void> {
  const { run, typed } = version;
  download(`${run.name}.json`, "application/json", await bench.file(version));
  if (typed !== undefined)
    bench.say("The file holds the JSON that you typed, which is not simulated yet.");
}

/** A challenge's rules go along, or the link's reader would be graded against the attempt. */
async function share({ bench, course, version }: Props): Promise<void> {
  await course.showLink(version.grade ? version : { ...version, origin: version.text });
  const content = `the whole scenario${version.typed === undefined ? "" : ", and what you typed"}`;
  try {
    await navigator.clipboard.writeText(location.href);
    bench.say(`The link is copied. It holds ${content}.`);
  } catch {
    bench.say(`The address bar now holds ${content}. Copy it from there.`);
  }
}

interface Props {
  bench: Bench;
  course: Course;
  version: Version;
  releases: string[];
  children: ComponentChildren;
}

export function Toolbar(props: Props): VNode {
  const { bench, course, version, releases, children } = props;
  const chooseFile = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    const file = input.files?.[0];
    if (file) void textIn(file).then((text) => course.openFile(text));
    input.value = "";
  };
  return (
    <header class="top" aria-busy={bench.busy !== ""}>
      <h1>Highwater</h1>
      {children}
      <Settings run={version.run} releases={releases} bench={bench} />
      <span class="grows" />
      <button disabled={!bench.history.next("past")} onClick={() => void bench.undo()}>
        Undo
      </button>
      <button disabled={!bench.history.next("future")} onClick={() => void bench.redo()}>
        Redo
      </button>
      <StartOver bench={bench} course={course} />
      <button
        disabled={bench.busy !== ""}
        onClick={() => void course.fuzz()}
        title="Searches for faults that lose a record here"
      >
        Fuzz
      </button>
      <label class="button">
        Open
        <input type="file" class="unseen" onChange={chooseFile} />
      </label>
      <button onClick={() => void save(bench, version)}>Download</button>
      <button onClick={() => void share(props)}>Share</button>
      <ThemeButton />
    </header>
  );
}
