import type { VNode } from "preact";

import type { Decision } from "../data";
import { counted, grouped, multiples } from "../words";
import { Patches } from "./patches";
import { type ReplicaNow, type Stretch, stretchesOf, warningOf } from "./snapshot";

/** From offsets to pixels. */
export interface Scale {
  from: number;
  to: number;
  left: number;
  right: number;
  x: (offset: number) => number;
  /** Names and figures stand above each log, and not beside it. */
  stacked: boolean;
  /** Its figures have too many digits to stand above a log at their usual size. */
  small: boolean;
  figureAt: (column: number) => number;
}

interface Props {
  replica: ReplicaNow;
  decision: Decision;
  scale: Scale;
  top: number;
  height: number;
  /** Where this log has the record that is being followed. */
  followed: number[];
  follow: (node: number, offset: number) => void;
}

const causes: Record<string, string> = {
  "power-cut": "lost with the page cache",
  wipe: "lost with the disk",
  removed: "deleted",
  deleted: "deleted with the topic",
};

export function epochTone(epoch: number): string {
  return `epoch-${((epoch % 6) + 6) % 6}`;
}

function roleText({ broker, condition }: ReplicaNow, decision: Decision): string {
  const state = condition?.removed ? "removed" : (condition?.state ?? "running");
  if (decision.deleted) return state === "running" ? "" : state;
  const standing = decision.isr.includes(broker)
    ? "in ISR"
    : decision.elr.includes(broker)
      ? "in ELR"
      : decision.replicas.includes(broker)
        ? "out of ISR"
        : "removed";
  const role = decision.leader === broker ? "★ leader" : standing;
  return state === "running" || state === role ? role : `${role}, ${state}`;
}

/** One cell for each record if there is room, and the epoch in words either way. */
function Records({
  stretch,
  scale,
  height,
}: {
  stretch: Stretch;
  scale: Scale;
  height: number;
}): VNode {
  const [left, right] = [scale.x(stretch.from), scale.x(stretch.to)];
  const cell = scale.x(1) - scale.x(0);
  const label = right - left > 64 ? `epoch ${stretch.epoch}` : `e${stretch.epoch}`;
  const dividers = cell >= 5 ? multiples(1, stretch.from + 1, stretch.to - 1) : [];
  return (
    <g class={`records ${epochTone(stretch.epoch)}`}>
      <rect x={left} width={Math.max(right - left, 1)} height={height} />
      <path d={dividers.map((offset) => `M${scale.x(offset)} 0v${height}`).join("")} />
      {right - left >= 16 && (
        <text x={left + 3} y={height / 2 + 4}>
          {label}
        </text>
      )}
    </g>
  );
}

function Truncation({
  replica,
  scale,
  height,
}: {
  replica: ReplicaNow;
  scale: Scale;
  height: number;
}): VNode | null {
  const { cut } = replica;
  if (!cut) return null;
  const left = scale.x(Math.max(cut.from, scale.from));
  const right = Math.max(scale.x(cut.to), left + 2);
  const gone = [
    ...(cut.records > 0 || cut.markers === 0 ? [counted(cut.records, "record")] : []),
    ...(cut.markers > 0 ? [counted(cut.markers, "marker")] : []),
  ];
  const label = `✂ ${gone.join(" and ")} ${causes[cut.cause] ?? "truncated"}`;
  const half = Math.max(130, label.length * 4.1);
  const stillGone = stretchesOf(cut.runs, Math.max(cut.from, replica.end, scale.from), cut.to);
  return (
    <g class={cut.cause === "deleted" ? "truncation meant" : "truncation"}>
      {stillGone.map((stretch) => (
        <Records {...{ stretch, scale, height }} />
      ))}
      <rect class="outline" x={left} width={right - left} height={height} />
      <text
        class="fault-label"
        x={Math.max(Math.min((left + right) / 2, scale.right - half), scale.left + half)}
        y={-4}
      >
        {label}
      </text>
    </g>
  );
}

/** Why a log has no records where they would be drawn, if there is room to say so. */
function Gap({
  replica,
  scale,
  height,
}: Pick<Props, "replica" | "scale" | "height">): VNode | null {
  const y = height / 2 + 4;
  if (replica.files === "leftover") {
    return (
      <text class="aside" x={scale.left + 10} y={y}>
        still has the deleted topic's files
      </text>
    );
  }
  const [text, x] = [`log starts at ${grouped(replica.start)} ▸`, scale.x(replica.start) - 6];
  if (x - scale.left < text.length * 7) return null;
  return (
    <text class="aside before" x={x} y={y}>
      {text}
    </text>
  );
}

function Label({
  replica,
  decision,
  scale,
  height,
}: Pick<Props, "replica" | "decision" | "scale" | "height">): VNode {
  const stale = warningOf(replica, decision);
  const note = stale ? `⚠ ${stale}` : replica.oldCut && "✂ the deleted topic's files go";
  const y = scale.stacked ? -20 : height / 2 - (note ? 3 : -5);
  return (
    <>
      <text y={y}>
        <tspan class="name">{replica.name}</tspan>
        <tspan dx={8}>{roleText(replica, decision)}</tspan>
      </text>
      {note && !(scale.stacked && replica.cut) && (
        <text class={stale ? "stale" : "aside"} y={y + (scale.stacked ? 13 : 16)}>
          {note}
        </text>
      )}
    </>
  );
}

export function LogRow({ replica, decision, scale, top, height, followed, follow }: Props): VNode {
  const { start, end, high, flushed, acked, stable } = replica;
  const at = (offset: number): number => scale.x(Math.min(Math.max(offset, scale.from), scale.to));
  const pointerTo = (offset: number): string =>
    offset < scale.from ? `M${scale.left} -4v8l-7-4z` : `M${at(offset)} ${height}V-2l-5-7h10l-5 7`;
  const pickRecord = (event: MouseEvent): void => {
    const origin = (event.currentTarget as SVGGElement).ownerSVGElement?.getBoundingClientRect();
    const share = (event.clientX - (origin?.left ?? 0) - scale.left) / (scale.right - scale.left);
    follow(replica.node, Math.floor(scale.from + share * (scale.to - scale.from)));
  };
  return (
    <g
      class={`replica ${replica.files === "offline" ? "down" : (replica.condition?.state ?? "")}`}
      transform={`translate(0 ${top})`}
      role="img"
      aria-label={`${replica.name}: log end ${end}, high watermark ${high}, on disk ${flushed}${stable === undefined ? "" : `, last stable offset ${stable}`}`}
    >
      <Label {...{ replica, decision, scale, height }} />
      <rect class="groove" x={scale.left} width={scale.right - scale.left} height={height} />
      <g class="log" onClick={pickRecord}>
        {stretchesOf(replica.runs, Math.max(start, scale.from), end).map((stretch) => (
          <Records {...{ stretch, scale, height }} />
        ))}
        <Patches {...{ replica, scale, height }} />
      </g>
      <Truncation {...{ replica, scale, height }} />
      <Gap {...{ replica, scale, height }} />
      <rect
        class="on-disk"
        x={at(start)}
        y={height + 2}
        width={Math.max(at(flushed) - at(start), 0)}
        height={4}
      />
      <path class="in-cache" d={`M${at(Math.max(flushed, start))} ${height + 4}H${at(end)}`} />
      {followed
        .filter((offset) => offset >= Math.max(start, scale.from) && offset < end)
        .map((offset) => (
          <circle class="followed" cx={scale.x(offset + 0.5)} cy={height / 2} r={5} />
        ))}
      {replica.belief?.isr && acked > high && (
        <path class="acked" d={`M${at(high)} -4H${at(acked)}`}>
          <title>Acknowledged, but not committed</title>
        </path>
      )}
      {stable !== undefined && (
        <g class="stable">
          <path d={pointerTo(stable)} />
          <text
            class={at(stable) - scale.left < 70 ? "after" : undefined}
            x={at(stable) + (at(stable) - scale.left < 70 ? 8 : -8)}
            y={-3}
          >
            LSO {grouped(stable)}
          </text>
        </g>
      )}
      <path class="high" d={pointerTo(high)} />
      {[end, high, flushed].map((offset, column) => (
        <text class="figure" x={scale.figureAt(column)} y={scale.stacked ? -20 : height / 2 + 5}>
          {grouped(offset)}
        </text>
      ))}
    </g>
  );
}
