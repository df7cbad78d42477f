import type { VNode } from "preact";

import type { ClusterNode, Condition, Decision, Mirror, Run } from "../data";
import { clusterName, localName } from "../names";
import { valueAt } from "../tracks";
import { clipped, grouped, roughly } from "../words";
import { type Box, isServer } from "./layout";

export type Picker = (event: MouseEvent | KeyboardEvent) => void;

interface Props {
  run: Run;
  node: ClusterNode;
  condition: Condition;
  box: Box;
  now: number;
  /** Of the chosen partition, if that is on the node's cluster. */
  decision: Decision | undefined;
  faults: string[];
  pick: Picker | undefined;
}

/** What makes a part of a drawing a button, if there is something to do. */
export function pressable(pick: Picker | undefined): object {
  if (!pick) return { role: "img" };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    pick(event);
  };
  return { role: "button", tabindex: 0, onClick: pick, onKeyDown };
}

function roleOf(broker: number, decision: Decision | undefined): string {
  if (!decision) return "";
  if (!decision.replicas.includes(broker)) return "no replica";
  if (decision.leader === broker) return "★ leader";
  if (decision.isr.includes(broker)) return "follower, in ISR";
  return decision.elr.includes(broker) ? "in ELR" : "out of ISR";
}

function mirrorDetails(run: Run, { from, to, lags }: Mirror, now: number): string[] {
  const [records = 0, since = null] = valueAt(lags, now) ?? [];
  return [
    records > 0 ? `${grouped(records)} behind` : "caught up",
    since === null ? "" : `oldest ${roughly(now - since)}`,
    `${clusterName(run, from)} → ${clusterName(run, to)}`,
  ];
}

/** What stands below the name, the most telling first. */
function detailsOf({ run, node, condition, now, decision }: Props): string[] {
  const [, acked = 0, failed = 0, consumed = 0] = valueAt(node.counts, now) ?? [];
  const details = condition.text === "running" ? [] : [condition.text];
  if (node.broker !== null) details.push(roleOf(node.broker, decision));
  if (condition.controls) details.push(node.kind === "broker" ? "◆ controller" : "◆ active");
  if (node.kind === "producer") {
    details.push(`${grouped(acked)} acked${failed > 0 ? `, ${grouped(failed)} failed` : ""}`);
    details.push(`acks=${node.acks ?? ""}`);
  }
  if (node.kind === "consumer") {
    details.push(`${grouped(consumed)} read`);
    const assignment = condition.assignment.map((name) => localName(run, name));
    if (node.group !== null) details.push(assignment.join(" ") || "no partitions");
  }
  const mirror = run.mirrors.find((each) => run.nodes[each.node] === node);
  if (mirror) details.push(...mirrorDetails(run, mirror, now));
  return details.filter((line) => line !== "");
}

/** "◆c3" for east/controller-3, where clipping would make it look like its neighbours. */
function titleOf({ run, node, condition }: Props, name: string, letters: number): string {
  const local = localName(run, name);
  if (local === name || local.length <= letters || !isServer(node)) return clipped(local, letters);
  return `${condition.controls ? "◆" : ""}${local.replace(/(?<=.)[a-z]*-/, "")}`;
}

export function NodeBox(props: Props): VNode {
  const { run, node, condition, box, decision, faults, pick } = props;
  const name = node.kind === "admin" ? "operator" : node.name;
  const details = detailsOf(props);
  const isNarrow = box.width < 76;
  const lines = details.slice(0, isNarrow ? 0 : Math.max(Math.floor((box.height - 22) / 16), 0));
  const letters = Math.floor(box.width / 6.6);
  const boldLetters = Math.floor(box.width / 8.2);
  const isCut =
    isNarrow ||
    lines.length < details.length ||
    [localName(run, name), ...lines].some((line) => line.length > boldLetters);
  const top = (box.height - 16 * lines.length) / 2 + 5;
  const leads = node.broker !== null && decision?.leader === node.broker;
  const badge = faults.filter((fault) => !condition.text.includes(fault)).join(", ");
  return (
    <g
      class={`node ${node.kind} ${condition.state}${leads ? " leads" : ""}`}
      transform={`translate(${box.x} ${box.y})`}
      aria-label={[name, ...details, ...faults].join(", ")}
      {...pressable(pick)}
    >
      {isCut && <title>{[name, ...details, ...faults].join("\n")}</title>}
      <rect width={box.width} height={box.height} rx={node.kind === "broker" ? 4 : 12} />
      {box.height >= 12 && (
        <text class="name" x={box.width / 2} y={top}>
          {isNarrow && node.broker !== null
            ? `${leads ? "★" : ""}${node.broker}`
            : titleOf(props, name, boldLetters)}
        </text>
      )}
      {lines.map((line, place) => (
        <text x={box.width / 2} y={top + 16 * (place + 1)}>
          {" "}
          {clipped(line, letters)}
        </text>
      ))}
      {badge !== "" && (
        <text class="fault-label" x={box.width / 2} y={box.height + (isNarrow ? -2 : 8)}>
          ⚡{isNarrow ? "" : ` ${badge}`}
        </text>
      )}
    </g>
  );
}
