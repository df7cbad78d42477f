// What transactions and the cleaner leave in a log, drawn over its records.
import type { VNode } from "preact";

import type { Partition, PatchKind } from "../data";
import { Term } from "../terms";
import type { Scale } from "./row";
import type { ReplicaNow } from "./snapshot";

// In the order of drawing: a tombstone can be in a transaction.
const looks: Record<PatchKind, { sign: string; title: string; legend: VNode }> = {
  removed: { sign: "", title: "Removed by the cleaner", legend: <>compacted away</> },
  open: {
    sign: "",
    title: "In a transaction that is still open",
    legend: (
      <>
        in an open <Term word="transaction" />
      </>
    ),
  },
  aborted: { sign: "", title: "Aborted", legend: <>aborted</> },
  tombstone: { sign: "†", title: "A tombstone", legend: <Term word="tombstone" /> },
  commit: {
    sign: "✓",
    title: "A commit marker",
    legend: (
      <>
        commit <Term word="marker" />
      </>
    ),
  },
  abort: { sign: "✕", title: "An abort marker", legend: <>abort marker</> },
};
const kinds = Object.keys(looks) as PatchKind[];

function Patch({
  kind,
  left,
  width,
  height,
}: {
  kind: PatchKind;
  left: number;
  width: number;
  height: number;
}): VNode {
  const { sign, title } = looks[kind];
  return (
    <g class={`patch ${kind}`}>
      <title>{title}</title>
      <rect x={left} width={width} height={height} />
      {kind === "aborted" && <path d={`M${left} ${height / 2}h${width}`} />}
      {kind === "open" && <path d={`M${left} 2h${width}m0 ${height - 4}h${-width}`} />}
      {sign !== "" && width >= 8 && (
        <text x={left + width / 2} y={height / 2 + 4}>
          {sign}
        </text>
      )}
    </g>
  );
}

export function Patches({
  replica,
  scale,
  height,
}: {
  replica: ReplicaNow;
  scale: Scale;
  height: number;
}): VNode {
  const [first, end] = [Math.max(replica.start, scale.from), Math.min(replica.end, scale.to)];
  const shown = replica.patches
    .map(([kind, from, to]) => ({ kind, from: Math.max(from, first), to: Math.min(to, end) }))
    .filter(({ from, to }) => from < to)
    .sort((one, other) => kinds.indexOf(one.kind) - kinds.indexOf(other.kind));
  return (
    <>
      {shown.map(({ kind, from, to }) => (
        <Patch {...{ kind, height }} left={scale.x(from)} width={scale.x(to) - scale.x(from)} />
      ))}
    </>
  );
}

/** Only of what this partition ever has. */
export function PatchLegend({ partition }: { partition: Partition }): VNode {
  const used = new Set(partition.replicas.flatMap(({ patches }) => patches.map(([kind]) => kind)));
  return (
    <>
      {used.has("open") && (
        <span>
          <i class="stable">▼</i> <Term word="last stable offset" /> (LSO)
        </span>
      )}
      {kinds
        .filter((kind) => used.has(kind))
        .map((kind) => (
          <span>
            <svg class="swatch records epoch-0" width={14} height={14} aria-hidden="true">
              <rect width={14} height={14} />
              <Patch kind={kind} left={0} width={14} height={14} />
            </svg>{" "}
            {looks[kind].legend}
          </span>
        ))}
    </>
  );
}
