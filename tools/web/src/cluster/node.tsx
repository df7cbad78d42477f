import type { VNode } from "preact";

import type { ClusterNode, Condition, Decision, Fault, Files, Mirror, Run } from "../data";
import { clusterName, localName } from "../names";
import { valueAt } from "../tracks";
import { bytes, clipped, faultName, grouped, roughly } from "../words";
import { directoryLines, DiskGauge, hasGauge, offlineIn, usageOf } from "./disk";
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
  /** Of its replica of that partition. */
  files: Files;
  faults: Fault[];
  showsRelease: boolean;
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

/** "unsupported features, fenced" takes two lines. */
function stateLines({ text }: Condition, box: Box): string[] {
  if (text === "running") return [];
  return text.length > box.width / 5.8 ? text.split(", ") : [text];
}

/** What stands below the name, the most telling first. */
function detailsOf({ run, node, condition, box, now, decision, files }: Props): string[] {
  const [, acked = 0, failed = 0, consumed = 0, aborted = 0] = valueAt(node.counts, now) ?? [];
  const [disk, quota] = [valueAt(node.disks, now), valueAt(node.quotas, now)];
  const details = stateLines(condition, box);
  if (node.broker !== null)
    details.push(files === "offline" ? "replica offline" : roleOf(node.broker, decision));
  if (condition.controls) details.push(node.kind === "broker" ? "◆ controller" : "◆ active");
  if (condition.observes) details.push("observer, no vote");
  if (disk && !condition.removed) details.push(usageOf(disk));
  const limit = quota ? `quota ${bytes(quota.rate)}/s` : "";
  if (node.kind === "producer") {
    details.push(`${grouped(acked)} acked${failed > 0 ? `, ${grouped(failed)} failed` : ""}`);
    details.push(
      aborted > 0 ? `${grouped(aborted)} aborted` : "",
      limit,
      `acks=${node.acks ?? ""}`,
    );
  }
  if (node.kind === "consumer" || node.kind === "processor") {
    details.push(`${grouped(consumed)} read`);
    if (node.kind === "processor") details.push(`${grouped(acked)} written`);
    details.push(limit);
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

/** The faults that its state does not tell, and what has come of them. */
function troublesOf({ node, condition, now, faults }: Props): string[] {
  const disk = valueAt(node.disks, now);
  const offline = offlineIn(disk);
  const closed =
    offline.length > 1
      ? [`${offline.length} dirs offline`]
      : offline.map((number) => `dir ${number} offline`);
  const names = faults
    .filter(({ directory }) => directory === null || !offline.includes(directory))
    .map(faultName)
    .filter((name) => !condition.text.includes(name));
  return [...names, ...closed, ...(valueAt(node.quotas, now)?.hit ? ["quota hit"] : [])];
}

/** What an operator has changed about a server, to stand above its box. */
function tagsOf({ condition: { kafka, moved, removed }, showsRelease }: Props): string[] {
  if (removed) return [];
  return [...(moved ? ["new address"] : []), ...(showsRelease && kafka !== null ? [kafka] : [])];
}

/** A line that is a little too long is set smaller, and not clipped. */
function Detail({ line, box, y }: { line: string; box: Box; y: number }): VNode {
  const fits = line.length <= Math.floor(box.width / 6.6);
  return (
    <text class={fits ? undefined : "small"} x={box.width / 2} y={y}>
      {" "}
      {clipped(line, Math.floor(box.width / 5.8))}
    </text>
  );
}

export function NodeBox(props: Props): VNode {
  const { run, node, condition, box, now, decision, pick } = props;
  const name = node.kind === "admin" ? "operator" : node.name;
  const [details, troubles, tags] = [detailsOf(props), troublesOf(props), tagsOf(props)];
  const disk = condition.removed ? undefined : valueAt(node.disks, now);
  const directories = disk ? directoryLines(disk) : [];
  const told = [name, ...details, ...troubles, ...tags, ...directories];
  const isNarrow = box.width < 76;
  const lines = details.slice(0, isNarrow ? 0 : Math.max(Math.floor((box.height - 22) / 16), 0));
  const boldLetters = Math.floor(box.width / 8.2);
  const isCut =
    isNarrow ||
    lines.length < details.length ||
    [localName(run, name), ...lines].some((line) => line.length > boldLetters);
  const gauged = hasGauge(disk) && box.height >= 24;
  const pitch = gauged ? 14 : 16;
  const top = (box.height - pitch * lines.length) / 2 + (gauged ? 1.5 : 5);
  const leads = node.broker !== null && decision?.leader === node.broker;
  const isChanged = condition.moved || condition.kafka !== run.clusters[node.cluster]?.kafka;
  return (
    <g
      class={`node ${node.kind} ${condition.removed ? "removed" : condition.state}${leads ? " leads" : ""}`}
      transform={`translate(${box.x} ${box.y})`}
      aria-label={told.join(", ")}
      {...pressable(pick)}
    >
      {(isCut || directories.length > 0) && <title>{told.join("\n")}</title>}
      <rect width={box.width} height={box.height} rx={node.kind === "broker" ? 4 : 12} />
      {box.height >= 12 && (
        <text class="name" x={box.width / 2} y={top}>
          {isNarrow && node.broker !== null
            ? `${leads ? "★" : ""}${node.broker}`
            : titleOf(props, name, boldLetters)}
        </text>
      )}
      {lines.map((line, place) => (
        <Detail {...{ line, box }} y={top + pitch * (place + 1)} />
      ))}
      {gauged && <DiskGauge {...{ disk, box }} />}
      {tags.length > 0 && (
        <text class={isChanged ? "tag changed" : "tag"} x={box.width - 4} y={2}>
          {" "}
          {isNarrow ? tags.at(-1)?.replace("new address", "moved") : tags.join(", ")}
        </text>
      )}
      {troubles.length > 0 && (
        <text
          class="fault-label"
          x={box.width / 2}
          y={box.height + (isNarrow ? -2 : gauged ? 10 : 8)}
        >
          ⚡{isNarrow ? "" : ` ${troubles.join(", ")}`}
        </text>
      )}
    </g>
  );
}
