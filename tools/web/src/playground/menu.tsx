// What can be done to a node or a link, at the present moment.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Target } from "../cluster/view";
import type { Run } from "../data";
import { valueAt } from "../tracks";
import { clock } from "../words";

type Step = Record<string, unknown>;

interface Choice {
  title: string;
  meaning: string;
  step: Step;
  /** It ends a fault, or takes no time. */
  instant?: boolean;
}

interface Props {
  run: Run;
  target: Target;
  at: number;
  add: (step: Step) => void;
  close: () => void;
}

const lengths = ["2s", "5s", "15s", "30s"];

function linkChoices(from: string, to: string): Choice[] {
  return [
    { title: "Cut", meaning: "No packet gets through", step: { do: "cut", from, to } },
    {
      title: "Delay",
      meaning: "Each packet takes 1s longer",
      step: { do: "delay", from: [from, to], to: [from, to], by: "1s" },
    },
    {
      title: "Reset",
      meaning: "Their connections break, once",
      step: { do: "reset", from, to },
      instant: true,
    },
  ];
}

function nodeChoices(run: Run, index: number, at: number): Choice[] {
  const node = run.nodes[index];
  if (!node) return [];
  const state = valueAt(node.conditions, at)?.state;
  const isServer = node.kind !== "producer" && node.kind !== "consumer";
  const isTroubled = run.faults.some(
    ({ from, until, nodes, peers }) =>
      from <= at && at < until && [...nodes, ...peers].includes(index),
  );
  const up = state !== "down";
  const choice = (
    offered: boolean,
    title: string,
    meaning: string,
    step: Step,
    instant = false,
  ): Choice[] =>
    offered ? [{ title, meaning, step: { ...step, nodes: node.name }, instant }] : [];
  return [
    ...choice(!up, "Start", "It comes back", { do: "start" }, true),
    ...choice(state === "paused", "Resume", "It carries on", { do: "resume" }, true),
    ...choice(
      up && state !== "paused" && isTroubled,
      "Heal",
      "Its network and disk recover",
      { do: "heal" },
      true,
    ),
    ...choice(up, "Crash", "The process is killed", { do: "crash" }),
    ...choice(up, "Stop", "It shuts down cleanly", { do: "stop" }),
    ...choice(isServer, "Power off", "The page cache is lost too", { do: "power_off" }),
    ...choice(isServer, "Wipe", "It comes back with an empty disk", { do: "wipe" }),
    ...choice(up, "Pause", "It freezes, as in a long GC", { do: "pause" }),
    ...choice(up, "Isolate", "It reaches nobody", { do: "isolate" }),
    ...choice(up && isServer, "Isolate from servers", "Only clients still reach it", {
      do: "isolate",
      except: "clients",
    }),
    ...choice(up && node.kind === "broker", "Lag", "Its fetches take 3s longer", {
      do: "lag",
      by: "3s",
    }),
  ];
}

export function FaultMenu({ run, target, at, add, close }: Props): VNode {
  const dialog = useRef<HTMLDialogElement | null>(null);
  const [length, setLength] = useState("15s");
  const [one = "", other] = target.nodes.map((index) => run.nodes[index]?.name);
  const choices =
    other === undefined ? nodeChoices(run, target.nodes[0], at) : linkChoices(one, other);

  useLayoutEffect(() => {
    const menu = dialog.current;
    if (!menu) return;
    menu.showModal();
    menu.style.left = `${Math.max(Math.min(target.x, innerWidth - menu.offsetWidth - 8), 0)}px`;
    menu.style.top = `${Math.max(Math.min(target.y, innerHeight - menu.offsetHeight - 8), 0)}px`;
  }, [target]);

  const choose = ({ step, instant }: Choice): void => {
    close();
    add({ at: clock(at), ...step, ...(instant || length === "" ? {} : { for: length }) });
  };
  return (
    <dialog
      class="menu"
      aria-label="Faults"
      ref={dialog}
      onClose={close}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <div>
        <p>
          <b>{other === undefined ? one : `${one} – ${other}`}</b> at {clock(at)}, for{" "}
          <select
            aria-label="For how long"
            value={length}
            onChange={(event) => setLength(event.currentTarget.value)}
          >
            {lengths.map((each) => (
              <option>{each}</option>
            ))}
            <option value="">good</option>
          </select>
        </p>
        {choices.map((choice) => (
          <button onClick={() => choose(choice)}>
            <b>{choice.title}</b> <span class="hint">{choice.meaning}</span>
          </button>
        ))}
      </div>
    </dialog>
  );
}
