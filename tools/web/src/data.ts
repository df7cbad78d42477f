// What the engine reports: the shapes that src/viewer writes. Times are in microseconds.

/** Each frame holds until the next. */
export type Track<Value> = readonly (readonly [at: number, value: Value])[];

/** A place in `Run.nodes`. */
export type NodeIndex = number;
/** A place in `Run.clusters`. */
export type ClusterIndex = number;
export type Verdict = "no-loss" | "permitted-loss" | "violation";

export interface Cluster {
  /** Empty where the scenario has one, and does not name it. */
  name: string;
  kafka: string;
  /** It does not take the scenario's. */
  ownRelease: boolean;
  controllers: Track<NodeIndex>;
}

export interface Condition {
  state: "starting" | "running" | "paused" | "stopping" | "down";
  text: string;
  /** It takes itself for the active controller. */
  controls: boolean;
  assignment: string[];
  /** A client's changes when it fails over. */
  cluster: ClusterIndex;
  /** The release of a broker or a KRaft controller. */
  kafka: string | null;
  /** It is down for good. */
  removed: boolean;
  /** It is a controller, and no voter. */
  observes: boolean;
  /** It is not at its first address. */
  moved: boolean;
}

/** The percent is 0 without a capacity. */
export type Directory = [percent: number, full: boolean, offline: boolean];

export interface Disk {
  /** Of each log directory, in bytes. */
  capacity: number | null;
  directories: Directory[];
}

export interface Quota {
  /** In bytes a second, on each broker. */
  rate: number;
  /** A broker has throttled it since it has had that rate. */
  hit: boolean;
}

export interface ClusterNode {
  name: string;
  kind:
    | "broker"
    | "controller"
    | "zookeeper"
    | "producer"
    | "consumer"
    | "processor"
    | "mirror"
    | "admin"
    | "probe";
  /** Where it begins. */
  cluster: ClusterIndex;
  broker: number | null;
  rack: string | null;
  group: string | null;
  acks: string | null;
  clientId: string | null;
  /** Of a broker. */
  disks: Track<Disk>;
  /** Of a producer or a consumer. */
  quotas: Track<Quota | null>;
  /** Null until it is added. */
  conditions: Track<Condition | null>;
  counts: Track<[sent: number, acked: number, failed: number, consumed: number, aborted: number]>;
}

/** The records that a mirror has yet to copy, and the timestamp of the oldest. */
export type Lag = [records: number, since: number | null];

/** Its counts are those after settling. */
export interface Mirror {
  node: NodeIndex;
  from: ClusterIndex;
  to: ClusterIndex;
  lags: Track<Lag>;
  mirrored: number;
  missing: number;
  duplicated: number;
  orphaned: number;
  longestLag: number;
}

export interface FailOver {
  at: number;
  to: ClusterIndex;
  clients: NodeIndex[];
  leftBehind: number;
  reread: number;
  skipped: number;
  /** Null if some client never got through. */
  recovery: number | null;
}

/** Of its inputs, after settling. */
export interface Processor {
  node: NodeIndex;
  processed: number;
  duplicated: number;
  missing: number;
}

export interface Fault {
  action: string;
  /** If it is on one log directory of several. */
  directory: number | null;
  from: number;
  until: number;
  nodes: NodeIndex[];
  /** Empty unless it is on the links between the two lists. */
  peers: NodeIndex[];
}

/** A step of an operator's. */
export interface Operation extends Sentence {
  action: string;
  /** A topic, a group or the like. It may be empty. */
  subject: string;
  error: string | null;
}

export interface MessageKind {
  api: string;
  request: boolean;
  /** It is of an API that carries records. */
  data: boolean;
}

export interface Traffic {
  kinds: MessageKind[];
  /** Five numbers each: sent, the time until it was read or -1, from, to, and its kind. */
  flights: number[];
}

export interface Decision {
  /** Another for each topic that has had the name. */
  topic: number;
  /** It then has no replicas. */
  deleted: boolean;
  replicas: number[];
  leader: number | null;
  epoch: number;
  isr: number[];
  elr: number[];
  minIsr: number;
  text: string;
}

export interface Belief {
  leader: number | null;
  epoch: number;
  /** Only while it leads. */
  isr: number[] | null;
}

/** The last stable offset is there only while it is below the high watermark. */
export type Progress = [
  start: number,
  end: number,
  high: number,
  flushed: number,
  acked: number,
  stable?: number,
];
export type EpochRuns = [start: number, epoch: number][];

export interface Cut {
  at: number;
  from: number;
  to: number;
  records: number;
  markers: number;
  runs: EpochRuns;
  /** As in `Decision`. */
  topic: number;
  cause: string;
}

/** Offline with their log directory, or left over from a deleted topic. Null if neither. */
export type Files = "offline" | "leftover" | null;

export type PatchKind = "open" | "aborted" | "tombstone" | "commit" | "abort" | "removed";

/** Offsets that hold something other than an ordinary record. It may reach past its log's end. */
export type Patch = [
  kind: PatchKind,
  from: number,
  to: number,
  since: number,
  until: number | null,
];

export interface Replica {
  node: NodeIndex;
  progress: Track<Progress>;
  beliefs: Track<Belief | null>;
  runs: Track<EpochRuns>;
  files: Track<Files>;
  patches: Patch[];
  cuts: Cut[];
}

export interface Reader {
  name: string;
  committed: boolean;
  /** Null once it has expired, or been dropped. */
  positions: Track<number | null>;
}

export interface Partition {
  id: number;
  name: string;
  cluster: ClusterIndex;
  /** Records, by the end of the run. */
  lost: number;
  /** When a long run stopped recording patches. */
  patchesUntil: number | null;
  decisions: Track<Decision>;
  replicas: Replica[];
  readers: Reader[];
}

export interface Group {
  name: string;
  /** Of many members, only the first are named. */
  generations: Track<{ number: number; size: number; members: string[] }>;
}

export interface Sentence {
  at: number;
  text: string;
}

export interface Moment extends Sentence {
  major: boolean;
  partition: number | null;
}

export interface Story {
  label: string;
  text: string;
  partition: number | null;
  record: [producer: NodeIndex, number: number] | null;
  moments: Sentence[];
  settings: string;
}

export interface Phrase {
  /** Empty if the step does not move the record on. */
  station: string;
  bad: boolean;
  text: string;
}

/** Of the newest record of a batch, which begins with the producer's record `first`. */
export interface Journey {
  partition: number;
  producer: NodeIndex;
  first: number;
  number: number;
  offset: number | null;
  copies: [node: NodeIndex, offset: number, from: number, until: number][];
  /** The values are places in `phrases`. */
  steps: Track<number>;
}

export interface Chart {
  title: string;
  lines: { label: string; values: (number | null)[] }[];
}

export interface Run {
  kind: "run";
  name: string;
  description: string;
  setting: string;
  kafka: string;
  digest: string;
  duration: number;
  /** When it had settled. */
  end: number;
  verdict: Verdict;
  summary: string;
  records: Record<string, number>;
  caveats: string[];
  failures: string[];
  thinned: string[];
  scenario: string;
  firstPartition: number | null;
  moments: Moment[];
  stories: Story[];
  clusters: Cluster[];
  mirrors: Mirror[];
  failOvers: FailOver[];
  processors: Processor[];
  groups: Group[];
  nodes: ClusterNode[];
  faults: Fault[];
  operations: Operation[];
  traffic: Traffic;
  partitions: Partition[];
  journeys: { phrases: Phrase[]; records: Journey[] };
  metrics: { at: number[]; charts: Chart[] };
}

export interface SweepCell {
  /** Into each axis's values. */
  indices: number[];
  verdict: Verdict;
  figures: [size: number, text: string][];
  command: string;
}

export interface Sweep {
  kind: "sweep";
  name: string;
  runs: number;
  axes: { key: string; values: string[]; moment: boolean }[];
  figures: string[];
  cells: SweepCell[];
  notes: string;
  thinned: string[];
}

export type Outcome = "ok" | "unavailable" | "loss";

export interface CheckCell {
  outcome: Outcome | "untried";
  /** What a cluster-outage comes to. */
  detail?: string;
  /** The records that it leaves behind, if asynchronous mirroring allows them all. */
  behind?: number;
  stall: string;
  /** Into the check's examples. */
  example?: number;
  /** How many have that outcome. */
  partitions?: number;
  accepted?: boolean;
}

export interface CheckRow {
  kind: "topic" | "group" | "quorum";
  name: string;
  /** One for each hazard. */
  cells: CheckCell[];
}

export interface Cause {
  cause: string;
  subjects: string;
  losses: string;
  outages: string;
  advice: string;
  cost: string;
  commands: string[];
}

export interface Check {
  kind: "check";
  name: string;
  ok: boolean;
  headline: string;
  setting: string;
  hazards: { name: string; meaning: string }[];
  rows: CheckRow[];
  causes: Cause[];
  afterAdvice: string;
  assumptions: string[];
  /** A replay is a Run, as JSON. */
  examples: { story: string; replay: string | null }[];
}
