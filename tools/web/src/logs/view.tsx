import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";

import type { Decision, Journey, Partition, Reader, Run } from "../data";
import { type Size, useSize } from "../hooks";
import { localName } from "../names";
import { Term } from "../terms";
import { valueAt } from "../tracks";
import { brokers, clipped, grouped, multiples, roundStep } from "../words";
import { PatchLegend } from "./patches";
import { PartitionPicker } from "./picker";
import { LogRow, type Scale } from "./row";
import { highestOffset, rangeOf, replicasAt } from "./snapshot";

interface Props {
  run: Run;
  partition: Partition | undefined;
  now: number;
  veiled: boolean;
  choose: (id: number) => void;
  followed: Journey | undefined;
  follow: (node: number, offset: number) => void;
}

const labelWidth = 214;
const digitWidth = 7.4;
const smallDigitWidth = 5.7;
/** Below this, a replica's name and figures stand above its log. */
const leastWidthInLine = 560;
const headHeight = 34;
const axisHeight = 26;
const readerHeight = 17;

function Axis({ scale, isNewTopic }: { scale: Scale; isNewTopic: boolean }): VNode {
  const apart = Math.max(70, grouped(scale.to).length * digitWidth + 24);
  const perPixel = (scale.to - scale.from) / (scale.right - scale.left);
  const step = roundStep(apart * perPixel);
  const last = scale.to - Math.max(step / 3, (apart - 50) * perPixel);
  return (
    <g class="axis">
      <text y={11}>{isNewTopic ? "offset in the new topic" : "offset"}</text>
      {multiples(step, scale.from, last).map((offset) => (
        <text x={scale.x(offset)} y={scale.stacked ? 26 : 11}>
          {grouped(offset)}
        </text>
      ))}
      {["log end", "▼ HW", "on disk"].map((title, column) => (
        <text class="figure" x={scale.figureAt(column)} y={11}>
          {title}
        </text>
      ))}
    </g>
  );
}

function scaleOf([from, to]: [number, number], width: number, highest: number): Scale {
  const digits = grouped(highest).length;
  const widenedFor = (digit: number): number => Math.max(digits * digit - 42, 0);
  const stacked = width < leastWidthInLine + 3 * widenedFor(digitWidth);
  const small = stacked && digits > 6;
  const widened = widenedFor(small ? smallDigitWidth : digitWidth);
  const figuresWidth = 172 + 3 * widened;
  const [left, right] = stacked ? [8, width - 6] : [labelWidth, width - figuresWidth];
  return {
    ...{ from, to, left, right, stacked, small },
    x: (offset) => left + ((offset - from) / (to - from)) * (right - left),
    figureAt: (column) => width - 4 - ((stacked ? 50 : 56) + widened) * (2 - column),
  };
}

function ReaderRow({
  reader,
  now,
  scale,
  top,
}: {
  reader: Reader;
  now: number;
  scale: Scale;
  top: number;
}): VNode | null {
  const position = valueAt(reader.positions, now);
  if (position === undefined) return null;
  const name = clipped(reader.name, 14);
  if (position === null) {
    return (
      <g class="reader" transform={`translate(0 ${top})`}>
        <text y={scale.stacked ? 13 : 0}>{name} no longer has a committed offset</text>
      </g>
    );
  }
  const within = reader.committed ? "▲" : "△";
  return (
    <g class="reader" transform={`translate(0 ${top})`}>
      <text
        y={scale.stacked ? 13 : 0}
      >{`${name} ${reader.committed ? "has committed" : "reads next"}`}</text>
      <text class="pointer" x={scale.x(Math.min(Math.max(position, scale.from), scale.to))}>
        {position < scale.from ? "◁" : position > scale.to ? "▷" : within}
      </text>
      <text class="figure" x={scale.figureAt(0)} y={scale.stacked ? 13 : 0}>
        {grouped(position)}
      </text>
    </g>
  );
}

function Logs(
  props: Props & { partition: Partition; decision: Decision; whole: boolean; size: Size },
): VNode {
  const { run, partition, decision, now, whole, size, followed, follow } = props;
  const replicas = replicasAt(run, partition, decision, now);
  const highest = useMemo(() => highestOffset(partition), [partition]);
  if (replicas.length === 0) return <p class="hint">Its topic has been deleted.</p>;
  const readers = decision.deleted
    ? []
    : partition.readers.filter(
        ({ committed, positions }) => committed || valueAt(positions, now) !== null,
      );
  const copies = followed?.copies.filter(([, , since, until]) => since <= now && now < until) ?? [];
  const scale = scaleOf(rangeOf(replicas, whole), size.width, highest);
  const [head, perReader] = scale.stacked ? [headHeight, readerHeight + 11] : [0, readerHeight];
  const room = size.height - axisHeight - readers.length * perReader;
  const pitch = scale.stacked ? head + 26 : Math.min(Math.max(room / replicas.length, 38), 64);
  const bottom = axisHeight + pitch * replicas.length + (scale.stacked ? 8 : 0);
  return (
    <svg
      class={scale.small ? "small-figures" : undefined}
      width={size.width}
      height={bottom + readers.length * perReader}
    >
      <Axis scale={scale} isNewTopic={decision.topic !== partition.decisions[0]?.[1].topic} />
      {replicas.map((replica, row) => (
        <LogRow
          key={replica.name}
          {...{ replica, decision, scale, follow }}
          followed={copies.flatMap(([node, offset]) => (node === replica.node ? [offset] : []))}
          top={axisHeight + 4 + head + row * pitch}
          height={scale.stacked ? 20 : Math.min(pitch - 20, 34)}
        />
      ))}
      {readers.map((reader, row) => (
        <ReaderRow
          reader={{ ...reader, name: localName(run, reader.name) }}
          {...{ now, scale }}
          top={bottom + row * perReader + 6}
        />
      ))}
    </svg>
  );
}

function DecisionText({ decision }: { decision: Decision }): VNode {
  const { leader, epoch, isr, elr, minIsr } = decision;
  if (decision.deleted) {
    return (
      <span class="decision">
        The <Term word="controller" /> says: <b>the topic is deleted</b>
      </span>
    );
  }
  return (
    <span class="decision">
      The <Term word="controller" /> says: <Term word="leader" />{" "}
      <b class={leader === null ? "bad" : ""}>{leader ?? "none"}</b> · <Term word="epoch" />{" "}
      <b>{epoch}</b> · <Term word="ISR" />{" "}
      <b class={isr.length < minIsr ? "bad" : ""}>{brokers(isr)}</b> (min {minIsr})
      {elr.length > 0 && (
        <>
          {" "}
          · <Term word="ELR" /> <b>{brokers(elr)}</b>
        </>
      )}
    </span>
  );
}

export function LogsView(props: Props): VNode {
  const { run, partition, now, veiled, choose } = props;
  const [frame, size] = useSize();
  const [whole, setWhole] = useState(false);
  const legend = useMemo(() => partition && <PatchLegend partition={partition} />, [partition]);
  const decision = partition && valueAt(partition.decisions, now);
  return (
    <section class="panel logs" aria-label="The replicas' logs">
      <header>
        {partition && <PartitionPicker chosen={partition} {...{ run, veiled, choose }} />}
        {decision && <DecisionText decision={decision} />}
        <label class="legend">
          <input type="checkbox" checked={whole} onChange={() => setWhole(!whole)} /> whole log
        </label>
      </header>
      <div class="canvas scrolls" ref={frame} tabIndex={0}>
        {partition && decision ? (
          size.width > 0 && <Logs {...props} {...{ partition, decision, whole, size }} />
        ) : (
          <p class="hint">
            {partition ? "It has not been created yet." : "There are no partitions."}
          </p>
        )}
      </div>
      <footer class="legend">
        <span>
          ▼ <Term word="high watermark" /> (HW)
        </span>
        <span>━ on disk</span>
        <span>
          ┄ only in the <Term word="page cache" />
        </span>
        <span>
          <i class="bad">━</i> <Term word="acknowledged" />, not committed
        </span>
        {legend}
        <span>Click a record to follow it.</span>
      </footer>
    </section>
  );
}
