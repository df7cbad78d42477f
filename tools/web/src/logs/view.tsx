import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Decision, Journey, Partition, Run } from "../data";
import { type Size, useSize } from "../hooks";
import { valueAt } from "../tracks";
import { brokers, clipped, grouped, multiples, roundStep } from "../words";
import { PartitionPicker } from "./picker";
import { LogRow, type Scale } from "./row";
import { rangeOf, replicasAt } from "./snapshot";

interface Props {
  run: Run;
  partition: Partition | undefined;
  now: number;
  choose: (id: number) => void;
  followed: Journey | undefined;
  follow: (node: number, offset: number) => void;
}

const labelWidth = 214;
const figuresWidth = 172;
const axisHeight = 26;
const readerHeight = 17;

function Axis({ scale }: { scale: Scale }): VNode {
  const step = roundStep(((scale.to - scale.from) * 70) / (scale.right - scale.left));
  return (
    <g class="axis">
      <text y={11}>offset</text>
      {multiples(step, scale.from, scale.to - step / 3).map((offset) => (
        <text x={scale.x(offset)} y={11}>
          {grouped(offset)}
        </text>
      ))}
      {["log end", "▼ HW", "on disk"].map((title, column) => (
        <text class="figure" x={scale.right + 56 * (column + 1)} y={11}>
          {title}
        </text>
      ))}
    </g>
  );
}

function Logs(
  props: Props & { partition: Partition; decision: Decision; whole: boolean; size: Size },
): VNode {
  const { run, partition, decision, now, whole, size, followed, follow } = props;
  const replicas = replicasAt(run, partition, decision, now);
  const copies = followed?.copies.filter(([, , since, until]) => since <= now && now < until) ?? [];
  const [from, to] = rangeOf(replicas, whole);
  const [left, right] = [labelWidth, Math.max(size.width - figuresWidth, labelWidth + 100)];
  const x = (offset: number): number => left + ((offset - from) / (to - from)) * (right - left);
  const scale = { from, to, left, right, x };
  const room = size.height - axisHeight - partition.readers.length * readerHeight;
  const pitch = Math.min(Math.max(room / replicas.length, 38), 64);
  const bottom = axisHeight + pitch * replicas.length;
  return (
    <svg width={size.width} height={bottom + partition.readers.length * readerHeight}>
      <Axis scale={scale} />
      {replicas.map((replica, row) => (
        <LogRow
          key={replica.name}
          {...{ replica, decision, scale, follow }}
          followed={copies.flatMap(([node, offset]) => (node === replica.node ? [offset] : []))}
          top={axisHeight + 4 + row * pitch}
          height={Math.min(pitch - 20, 34)}
        />
      ))}
      {partition.readers.map(({ name, committed, positions }, row) => {
        const position = valueAt(positions, now);
        if (position === undefined) return null;
        return (
          <g class="reader" transform={`translate(0 ${bottom + row * readerHeight + 6})`}>
            <text>{`${clipped(name, 14)} ${committed ? "has committed" : "reads next"}`}</text>
            <text class="pointer" x={x(Math.min(Math.max(position, from), to))}>
              {position < from ? "◁" : committed ? "▲" : "△"}
            </text>
            <text class="figure" x={right + 56}>
              {grouped(position)}
            </text>
          </g>
        );
      })}
    </svg>
  );
}

function DecisionText({ decision }: { decision: Decision }): VNode {
  const { leader, epoch, isr, elr, minIsr } = decision;
  return (
    <span class="decision" title={decision.text}>
      The controller says: leader <b class={leader === null ? "bad" : ""}>{leader ?? "none"}</b> ·
      epoch <b>{epoch}</b> · ISR <b class={isr.length < minIsr ? "bad" : ""}>{brokers(isr)}</b> (min{" "}
      {minIsr})
      {elr.length > 0 && (
        <>
          {" "}
          · ELR <b>{brokers(elr)}</b>
        </>
      )}
    </span>
  );
}

export function LogsView(props: Props): VNode {
  const { run, partition, now, choose } = props;
  const [frame, size] = useSize();
  const [whole, setWhole] = useState(false);
  const decision = partition && valueAt(partition.decisions, now);
  return (
    <section class="panel logs" aria-label="The replicas' logs">
      <header>
        {partition && (
          <PartitionPicker partitions={run.partitions} chosen={partition} choose={choose} />
        )}
        {decision && <DecisionText decision={decision} />}
        <label class="legend">
          <input type="checkbox" checked={whole} onChange={() => setWhole(!whole)} /> whole log
        </label>
      </header>
      <div class="canvas scrolls" ref={frame}>
        {partition && decision ? (
          size.width > 0 && <Logs {...props} {...{ partition, decision, whole, size }} />
        ) : (
          <p class="hint">
            {partition ? "It has not been created yet." : "There are no partitions."}
          </p>
        )}
      </div>
      <footer class="legend">
        <span>▼ high watermark (HW)</span>
        <span>━ on disk</span>
        <span>┄ only in the page cache</span>
        <span>
          <i class="bad">━</i> acknowledged, not committed
        </span>
        <span>Click a record to follow it.</span>
      </footer>
    </section>
  );
}
