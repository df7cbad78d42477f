import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";

import type { ClusterIndex, Decision, Fault, Files, NodeIndex, Partition, Run } from "../data";
import { type Size, useSize } from "../hooks";
import { clusterAt, namesClusters } from "../names";
import type { Player } from "../player";
import { valueAt } from "../tracks";
import { counted, faultName } from "../words";
import { type Dot, dotsAt, type Flight, flightsOf, slowOnes } from "./flights";
import { SiteFrame } from "./frame";
import { endsOf, isApplication, type Plan, planOf } from "./layout";
import { NodeBox, type Picker, pressable } from "./node";
import { mixedClusters, releasesAt } from "./releases";
import { planOfSites } from "./sites";

/** A node, the link between two, or a whole cluster. */
export type Subject = { nodes: [NodeIndex] | [NodeIndex, NodeIndex] } | { cluster: ClusterIndex };

/** With where on the page it was clicked. */
export type Target = Subject & { x: number; y: number };

interface Props {
  run: Run;
  player: Player;
  partition: Partition | undefined;
  pick: ((target: Target) => void) | undefined;
}

type Pair = [NodeIndex, NodeIndex];

/** Beyond this for each cluster, only the traffic of the chosen partition's brokers is drawn. */
const mostLinks = 60;

/** The links that carry a message or a fault at some time. */
function pairsOf(flights: Flight[], faults: Fault[]): Pair[] {
  const pairs = new Map<string, Pair>();
  const add = (from: NodeIndex, to: NodeIndex): void => {
    const pair: Pair = from < to ? [from, to] : [to, from];
    pairs.set(pair.join(), pair);
  };
  for (const { from, to } of flights) add(from, to);
  for (const { nodes, peers } of faults) {
    if (nodes.length * peers.length > mostLinks) continue;
    for (const from of nodes) for (const to of peers) add(from, to);
  }
  return [...pairs.values()];
}

function faultOn([one, other]: Pair, faults: Fault[]): Fault | undefined {
  const joins = (fault: Fault, from: NodeIndex, to: NodeIndex): boolean =>
    fault.nodes.includes(from) && fault.peers.includes(to);
  return faults.find((fault) => joins(fault, one, other) || joins(fault, other, one));
}

function isThere(run: Run, index: NodeIndex, now: number): boolean {
  return valueAt(run.nodes[index]?.conditions ?? [], now)?.removed === false;
}

/** Only a mirror talks to a cluster other than its own. */
function canTalk(run: Run, [one, other]: Pair, now: number): boolean {
  if (!isThere(run, one, now) || !isThere(run, other, now)) return false;
  const mirror = run.mirrors.find(({ node }) => node === one || node === other);
  if (!mirror) return clusterAt(run, one, now) === clusterAt(run, other, now);
  const peer = run.nodes[mirror.node === one ? other : one];
  return peer?.kind === "broker" && [mirror.from, mirror.to].includes(peer.cluster);
}

/** An operator is drawn only if it ever calls. */
function usePlan(run: Run, flights: Flight[], size: Size, now: number): Plan {
  const clients = useMemo(() => {
    const callers = new Set(flights.map(({ from }) => from));
    return run.nodes.flatMap((node, index) =>
      isApplication(node) || (node.kind === "admin" && callers.has(index)) ? [index] : [],
    );
  }, [run, flights]);
  const moves = run.failOvers.filter(({ at }) => at <= now).length;
  return useMemo(() => {
    const hasOperator = clients.some((index) => run.nodes[index]?.kind === "admin");
    if (!namesClusters(run)) return planOf(run.nodes, hasOperator, size);
    const clientsOn = (cluster: ClusterIndex): NodeIndex[] =>
      clients.filter((index) => clusterAt(run, index, now) === cluster);
    return planOfSites(run, [...run.clusters.keys()].map(clientsOn), size);
  }, [run, clients, size, moves]);
}

function Message({ dot, plan, named }: { dot: Dot; plan: Plan; named: boolean }): VNode | null {
  const { flight, progress } = dot;
  const ends = endsOf(plan, [flight.from, flight.to]);
  if (!ends) return null;
  const lost = flight.took < 0;
  const share = lost ? Math.min(progress, 0.5) : progress;
  const [x, y] = [ends.x1 + (ends.x2 - ends.x1) * share, ends.y1 + (ends.y2 - ends.y1) * share];
  const tone = `message ${flight.kind.data ? "data" : "control"} ${flight.kind.request ? "request" : "response"}`;
  return (
    <g class={tone} transform={`translate(${x} ${y})`}>
      {lost && progress > 0.5 ? (
        <path class="lost" d="M-4-4L4 4M4-4L-4 4" />
      ) : flight.kind.data ? (
        <circle r={4.5} />
      ) : (
        <rect x={-3} y={-3} width={6} height={6} />
      )}
      {named && <text y={-8}>{flight.kind.api}</text>}
    </g>
  );
}

function Legend({
  control,
  setControl,
}: {
  control: boolean;
  setControl: (on: boolean) => void;
}): VNode {
  return (
    <span class="legend">
      <span>
        <i class="data">●</i> request
      </span>
      <span>
        <i class="data">○</i> response
      </span>
      <span>
        <i class="bad">✕</i> never arrives
      </span>
      <label>
        <input type="checkbox" checked={control} onChange={() => setControl(!control)} />
        <i class="control">■</i> heartbeats and metadata
      </label>
    </span>
  );
}

export function ClusterView({ run, player, partition, pick }: Props): VNode {
  const { now, speed } = player;
  const [frame, size] = useSize();
  const [control, setControl] = useState(false);
  const flights = useMemo(() => flightsOf(run.traffic), [run]);
  const shown = useMemo(
    () => flights.filter(({ kind }) => control || kind.data),
    [flights, control],
  );
  const slow = useMemo(() => slowOnes(shown), [shown]);
  const pairs = useMemo(() => pairsOf(flights, run.faults), [flights, run]);
  const plan = usePlan(run, flights, size, now);
  const mixed = useMemo(() => mixedClusters(run), [run]);

  const faults = run.faults.filter((fault) => fault.from <= now && now < fault.until);
  const isCrowded = pairs.length > mostLinks * run.clusters.length;
  const decision = partition && valueAt(partition.decisions, now);
  // Broker ids repeat from one cluster to the next.
  const decisionFor = (index: NodeIndex): Decision | undefined =>
    run.nodes[index]?.cluster === partition?.cluster ? decision : undefined;
  const filesOn = (index: NodeIndex): Files =>
    valueAt(partition?.replicas.find(({ node }) => node === index)?.files ?? [], now) ?? null;
  const matters = (index: NodeIndex): boolean => {
    const broker = run.nodes[index]?.broker ?? null;
    return (
      !isCrowded || broker === null || (decisionFor(index)?.replicas.includes(broker) ?? false)
    );
  };
  const dots = dotsAt(shown, slow, now, speed).filter(
    ({ flight }) => matters(flight.from) && matters(flight.to),
  );
  const picker = (subject: Subject): Picker | undefined =>
    pick &&
    ((event) => {
      const { left, bottom } = (event.currentTarget as Element).getBoundingClientRect();
      const [x, y] = "clientX" in event ? [event.clientX, event.clientY] : [left, bottom];
      pick({ ...subject, x, y });
    });

  const link = (pair: Pair): VNode | null => {
    const [ends, fault] = [endsOf(plan, pair), faultOn(pair, faults)];
    if (!ends || !canTalk(run, pair, now) || (!fault && !pair.every(matters))) return null;
    const name = `Link ${pair.map((index) => run.nodes[index]?.name).join(" to ")}`;
    return (
      <g
        class={fault ? "link broken" : "link"}
        aria-label={name}
        {...pressable(picker({ nodes: pair }))}
      >
        <title>{name}</title>
        <line {...ends} />
        {pick && <line class="grip" {...ends} />}
        {fault && (
          <text class="fault-label" x={(ends.x1 + ends.x2) / 2} y={(ends.y1 + ends.y2) / 2 + 4}>
            ⚡ {faultName(fault)}
          </text>
        )}
      </g>
    );
  };

  return (
    <section class="panel cluster" aria-label="The cluster">
      <header>
        <h2>{run.clusters.length > 1 ? "Clusters" : "Cluster"}</h2>
        {pick && (
          <span class="hint">
            Click a node{namesClusters(run) && ", a cluster"} or a link to break it.
          </span>
        )}
        {plan.leftOut > 0 && <span class="hint">{counted(plan.leftOut, "client")} not drawn</span>}
        <Legend control={control} setControl={setControl} />
      </header>
      <div class="canvas" ref={frame}>
        {size.width > 0 && (
          <svg {...size}>
            {run.clusters.map((cluster, index) => {
              const box = plan.sites[index];
              const releases = releasesAt(run, index, now);
              return (
                box && (
                  <SiteFrame {...{ cluster, releases, box }} pick={picker({ cluster: index })} />
                )
              );
            })}
            {plan.racks.map(({ name, box }) => (
              <g class="rack">
                <rect {...box} rx={6} />
                <text x={box.x + 6} y={box.y + 14}>
                  {name}
                </text>
              </g>
            ))}
            {pairs.map(link)}
            {[...plan.boxes].map(([index, box]) => {
              const node = run.nodes[index];
              const condition = node && valueAt(node.conditions, now);
              if (!node || !condition) return null;
              const own = faults.filter(
                (each) => each.peers.length === 0 && each.nodes.includes(index),
              );
              return (
                <NodeBox
                  key={index}
                  {...{ run, node, condition, box, now }}
                  decision={decisionFor(index)}
                  faults={own}
                  files={filesOn(index)}
                  showsRelease={mixed.has(node.cluster)}
                  pick={
                    node.kind === "admin" || condition.removed
                      ? undefined
                      : picker({ nodes: [index] })
                  }
                />
              );
            })}
            {dots.map((dot) => (
              <Message dot={dot} plan={plan} named={speed < 0.1 && dots.length <= 12} />
            ))}
          </svg>
        )}
      </div>
    </section>
  );
}
