// A partition as it stands at one moment.
import type {
  Belief,
  Condition,
  Cut,
  Decision,
  EpochRuns,
  Files,
  NodeIndex,
  Partition,
  Patch,
  Replica,
  Run,
} from "../data";
import { localName } from "../names";
import { valueAt } from "../tracks";
import { second } from "../words";

export interface ReplicaNow {
  node: NodeIndex;
  name: string;
  broker: number;
  condition: Condition | null;
  belief: Belief | null;
  start: number;
  end: number;
  high: number;
  flushed: number;
  acked: number;
  /** Only while an open transaction holds it below the high watermark. */
  stable: number | undefined;
  patches: Patch[];
  runs: EpochRuns;
  files: Files;
  /** The latest, while it is still news. */
  cut: Cut | undefined;
  /** Likewise, if it was of an earlier topic of this name. Its offsets mean nothing here. */
  oldCut: Cut | undefined;
}

export interface Stretch {
  from: number;
  to: number;
  epoch: number;
}

const cutShownFor = 4 * second;

function replicaAt(run: Run, replica: Replica, topic: number, now: number): ReplicaNow {
  const node = run.nodes[replica.node];
  const [start = 0, end = 0, high = 0, flushed = 0, acked = 0, stable] =
    valueAt(replica.progress, now) ?? [];
  const cut = replica.cuts.findLast(({ at }) => at <= now && now < at + cutShownFor);
  return {
    node: replica.node,
    name: localName(run, node?.name ?? ""),
    broker: node?.broker ?? -1,
    condition: valueAt(node?.conditions ?? [], now) ?? null,
    belief: valueAt(replica.beliefs, now) ?? null,
    runs: valueAt(replica.runs, now) ?? [],
    files: valueAt(replica.files, now) ?? null,
    cut: cut?.topic === topic ? cut : undefined,
    oldCut: cut?.topic === topic ? undefined : cut,
    start,
    end,
    high,
    flushed,
    acked,
    stable,
    patches: replica.patches.filter(
      ([, , , since, until]) => since <= now && now < (until ?? Infinity),
    ),
  };
}

/** Those that are assigned, or that still have something to show. */
export function replicasAt(
  run: Run,
  partition: Partition,
  decision: Decision,
  now: number,
): ReplicaNow[] {
  const hasPatches = now < (partition.patchesUntil ?? Infinity);
  return partition.replicas
    .map((replica) => (hasPatches ? replica : { ...replica, patches: [] }))
    .map((replica) => replicaAt(run, replica, decision.topic, now))
    .filter(
      (each) =>
        decision.replicas.includes(each.broker) ||
        each.end > 0 ||
        (each.cut ?? each.oldCut ?? each.files),
    );
}

export function stretchesOf(runs: EpochRuns, from: number, to: number): Stretch[] {
  return runs
    .map(([start, epoch], place) => ({
      from: Math.max(start, from),
      to: Math.min(runs[place + 1]?.[0] ?? to, to),
      epoch,
    }))
    .filter((stretch) => stretch.from < stretch.to);
}

/** That the replica is offline, or how its broker's belief differs from what is committed. */
export function warningOf(
  { belief, broker, files }: ReplicaNow,
  decision: Decision,
): string | undefined {
  if (files === "offline") return "its log directory is offline";
  if (!belief || files === "leftover") return undefined;
  if (belief.leader !== decision.leader) {
    if (belief.leader === broker) return "still thinks it leads";
    if (decision.leader === broker) return "not yet told that it leads";
    return belief.leader === null ? "knows of no leader" : `still follows broker-${belief.leader}`;
  }
  if (belief.epoch !== decision.epoch) return `still in epoch ${belief.epoch}`;
  const members = (ids: number[]): string => ids.toSorted((one, other) => one - other).join(", ");
  if (belief.isr && members(belief.isr) !== members(decision.isr))
    return `thinks the ISR is ${members(belief.isr)}`;
  return undefined;
}

/** The highest offset that any replica ever has. */
export function highestOffset({ replicas }: Partition): number {
  return replicas
    .flatMap(({ progress }) => progress)
    .reduce((highest, [, [, end]]) => Math.max(highest, end), 0);
}

/** The offsets to draw: wide enough for every log's end, and for a truncation. */
export function rangeOf(replicas: ReplicaNow[], whole: boolean): [from: number, to: number] {
  const ends = replicas.flatMap(({ end, cut }) => (cut ? [end, cut.from, cut.to] : [end]));
  const lowest = Math.min(...(whole ? replicas.map(({ start }) => start) : ends));
  const highest = Math.max(...ends);
  // It moves in leaps, since records that slide all the time cannot be read.
  const roomFor = (records: number): number =>
    40 * 2 ** Math.ceil(Math.log2(Math.max(records / 40, 1)));
  if (whole) return [lowest, lowest + roomFor(highest - lowest + 1)];
  const width = Math.min(roomFor((highest - lowest) * 1.4), roomFor(highest + 1));
  const leap = width / 4;
  const to = Math.max((Math.floor(highest / leap) + 1) * leap, width);
  return [to - width, to];
}
