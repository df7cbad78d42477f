// Which cluster a name or a node belongs to.
import type { ClusterIndex, NodeIndex, Run } from "./data";
import { valueAt } from "./tracks";

export function namesClusters({ clusters }: Run): boolean {
  return clusters.some(({ name }) => name !== "");
}

/** "broker-1" for "east/broker-1", where the cluster goes without saying. */
export function localName({ clusters }: Run, name: string): string {
  const own = clusters.find((each) => each.name !== "" && name.startsWith(`${each.name}/`));
  return own ? name.slice(own.name.length + 1) : name;
}

export function clusterName({ clusters }: Run, index: ClusterIndex): string {
  return clusters[index]?.name ?? "";
}

export function clusterAt({ nodes }: Run, index: NodeIndex, now: number): ClusterIndex | undefined {
  const node = nodes[index];
  return node && (valueAt(node.conditions, now) ?? node).cluster;
}
