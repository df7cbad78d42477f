// What can be done to a node, a link or a cluster, at the present moment.
import { isApplication, isServer } from "../cluster/layout";
import type { Subject } from "../cluster/view";
import type { ClusterIndex, ClusterNode, Run } from "../data";
import { clusterName, namesClusters } from "../names";
import { valueAt } from "../tracks";

export type Step = Record<string, unknown>;

export interface Choice {
  title: string;
  meaning: string;
  step: Step;
  /** It ends a fault, or takes no time. */
  instant?: boolean;
}

function failOverChoices(run: Run, nodes: string, from: ClusterIndex, meaning: string): Choice[] {
  return run.clusters
    .filter((_, index) => index !== from)
    .map(({ name }) => ({
      title: `Fail over to ${name}`,
      meaning,
      step: { do: "fail_over", nodes, to: name },
      instant: true,
    }));
}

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

/** These steps name no node, and among several clusters would have to name one of those. */
function operatorChoices(run: Run, node: ClusterNode, at: number): Choice[] {
  if (namesClusters(run)) return [];
  const offer = (title: string, meaning: string, step: Step): Choice[] => [
    { title, meaning, step, instant: true },
  ];
  if (node.broker !== null)
    return offer("Remove", "It goes for good, with its disk", {
      do: "remove_broker",
      id: node.broker,
    });
  if (node.clientId === null) return [];
  const step = { do: "set_quota", client: node.clientId };
  const rate = node.kind === "producer" ? "producer_byte_rate" : "consumer_byte_rate";
  return valueAt(node.quotas, at)
    ? offer("Drop its quota", "Only a default one still applies", step)
    : offer("Set a quota", "1 KB/s on each broker", { ...step, [rate]: "1KB/s" });
}

function nodeChoices(run: Run, index: number, at: number): Choice[] {
  const node = run.nodes[index];
  if (!node) return [];
  const condition = valueAt(node.conditions, at);
  const state = condition?.state;

  const isTroubled = run.faults.some(
    ({ from, until, nodes, peers }) =>
      from <= at && at < until && [...nodes, ...peers].includes(index),
  );
  const directories = valueAt(node.disks, at)?.directories.length ?? 0;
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
    ...choice(isServer(node), "Power off", "The page cache is lost too", { do: "power_off" }),
    ...choice(isServer(node), "Wipe", "It comes back with an empty disk", { do: "wipe" }),
    ...choice(up, "Pause", "It freezes, as in a long GC", { do: "pause" }),
    ...choice(up, "Isolate", "It reaches nobody", { do: "isolate" }),
    ...choice(up && isServer(node), "Isolate from servers", "Only clients still reach it", {
      do: "isolate",
      except: "clients",
    }),
    ...choice(up && node.kind === "broker", "Lag", "Its fetches take 3s longer", {
      do: "lag",
      by: "3s",
    }),
    ...choice(directories > 0, "Fill disk", "No write finds room", { do: "fill_disk" }),
    ...choice(directories > 1, "Fail a directory", "Its last log directory breaks", {
      do: "fail_disk",
      dir: directories - 1,
    }),
    ...operatorChoices(run, node, at),
    ...(isApplication(node) && condition
      ? failOverChoices(run, node.name, condition.cluster, "It is killed, and starts again there")
      : []),
  ];
}

function clusterChoices(run: Run, cluster: ClusterIndex, at: number): Choice[] {
  const whole = (index: ClusterIndex): string => `cluster(${clusterName(run, index)})`;
  const nodes = whole(cluster);
  const others = [...run.clusters.keys()].filter((index) => index !== cluster).map(whole);
  const hasClients = run.nodes.some(
    (node) => isApplication(node) && valueAt(node.conditions, at)?.cluster === cluster,
  );
  const cut: Choice = {
    title: "Cut off",
    meaning: "It reaches no other cluster",
    step: { do: "cut", from: nodes, to: others },
  };
  return [
    { title: "Crash", meaning: "Every process there is killed", step: { do: "crash", nodes } },
    { title: "Power off", meaning: "Page caches are lost too", step: { do: "power_off", nodes } },
    ...(others.length > 0 ? [cut] : []),
    {
      title: "Start",
      meaning: "What is down comes back",
      step: { do: "start", nodes },
      instant: true,
    },
    {
      title: "Heal",
      meaning: "Its network and disks recover",
      step: { do: "heal", nodes },
      instant: true,
    },
    ...(hasClients ? failOverChoices(run, nodes, cluster, "Its clients start again there") : []),
  ];
}

/** What the menu is headed with, and what it offers. */
export function menuFor(
  run: Run,
  subject: Subject,
  at: number,
): [title: string, choices: Choice[]] {
  if ("cluster" in subject)
    return [clusterName(run, subject.cluster), clusterChoices(run, subject.cluster, at)];
  const [one = "", other] = subject.nodes.map((index) => run.nodes[index]?.name);
  return other === undefined
    ? [one, nodeChoices(run, subject.nodes[0], at)]
    : [`${one} – ${other}`, linkChoices(one, other)];
}
