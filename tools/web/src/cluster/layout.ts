// Where each node is drawn: controllers above brokers, between producers and consumers.
import type { ClusterNode, NodeIndex } from "../data";
import type { Size } from "../hooks";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Plan {
  boxes: Map<NodeIndex, Box>;
  racks: { name: string; box: Box }[];
  /** The frame of each cluster, where they have names. */
  sites: Box[];
  /** Clients for which there was no room. */
  leftOut: number;
}

const gap = 8;
const smallestClient = 20;
const leastBrokerWidth = 84;
/** Below this, the clients stand under the servers, and not beside them. */
const leastWidthInLine = 560;

export interface Line {
  x1: number;
  y1: number;
  x2: number;
  y2: number;
}

/** Where the line between two centres leaves the first box. */
function edgeOf(box: Box, other: Box): [number, number] {
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const [dx, dy] = [other.x + other.width / 2 - x, other.y + other.height / 2 - y];
  const share = Math.min(box.width / 2 / Math.abs(dx), box.height / 2 / Math.abs(dy));
  return [x + dx * share, y + dy * share];
}

/** None unless they are two nodes that are both drawn. */
export function endsOf({ boxes }: Plan, [from, to]: [NodeIndex, NodeIndex]): Line | undefined {
  const [one, other] = [boxes.get(from), boxes.get(to)];
  if (!one || !other || from === to) return undefined;
  const [[x1, y1], [x2, y2]] = [edgeOf(one, other), edgeOf(other, one)];
  return { x1, y1, x2, y2 };
}

/** A grid whose cells come as near to `most` in size as the area allows, spread over it. */
function fill(area: Box, count: number, most: Size): Box[] {
  const fit = (columns: number): number =>
    Math.min(
      area.width / columns / (most.width + gap),
      area.height / Math.ceil(count / columns) / (most.height + gap),
      1,
    );
  let columns = count;
  for (let fewer = count - 1; fewer >= 1; fewer--) if (fit(fewer) > fit(columns)) columns = fewer;
  const cell = { width: area.width / columns, height: area.height / Math.ceil(count / columns) };
  const width = Math.min(most.width, Math.max(cell.width - gap, cell.width * 0.85));
  const height = Math.min(most.height, Math.max(cell.height - gap, cell.height * 0.85));
  return Array.from({ length: count }, (_, place) => ({
    x: area.x + (place % columns) * cell.width + (cell.width - width) / 2,
    y: area.y + Math.floor(place / columns) * cell.height + (cell.height - height) / 2,
    width,
    height,
  }));
}

/** Three to five brokers stand in a zigzag, so that no link runs behind a third. */
function staggered(boxes: Box[], area: Box): Box[] {
  const inOneRow = boxes.every((box) => box.y === boxes[0]?.y);
  return boxes.map((box, place) => {
    const room = area.height - box.height;
    if (!inOneRow || boxes.length < 3 || room < 24) return box;
    return { ...box, y: area.y + (place % 2 === 0 ? 0 : room) };
  });
}

export function isApplication({ kind }: ClusterNode): boolean {
  return kind === "producer" || kind === "consumer" || kind === "processor";
}

export function isServer({ kind }: ClusterNode): boolean {
  return kind === "broker" || kind === "controller" || kind === "zookeeper";
}

export class Planner {
  readonly plan: Plan = { boxes: new Map(), racks: [], sites: [], leftOut: 0 };

  /** `isTight`: its servers share the picture with those of other clusters. */
  constructor(
    private readonly nodes: ClusterNode[],
    private readonly isTight = false,
  ) {}

  where(wanted: (node: ClusterNode) => boolean): NodeIndex[] {
    return this.nodes.flatMap((node, index) => (wanted(node) ? [index] : []));
  }

  put(indices: NodeIndex[], boxes: Box[]): void {
    boxes.forEach((box, place) => this.plan.boxes.set(indices[place] ?? -1, box));
  }

  placeInGrid(indices: NodeIndex[], area: Box, most: Size): void {
    this.put(indices, fill(area, indices.length, most));
  }

  placeClients(indices: NodeIndex[], area: Box): void {
    const shown = indices.slice(0, Math.floor(area.height / smallestClient));
    this.plan.leftOut += indices.length - shown.length;
    const height = Math.min(area.height / shown.length, 70);
    // Level with the lowest brokers, from where no link runs behind another broker.
    const top = area.y + area.height - height * shown.length + 8;
    const boxAt = (place: number): Box => ({
      ...area,
      y: top + place * height + 2,
      height: Math.min(height - 4, 58),
    });
    this.put(
      shown,
      shown.map((_, place) => boxAt(place)),
    );
  }

  placeClientsInRow(indices: NodeIndex[], area: Box): void {
    const shown = indices.slice(0, Math.floor(area.width / 80));
    this.plan.leftOut += indices.length - shown.length;
    this.placeInGrid(shown, area, { width: 122, height: area.height - gap });
  }

  placeServers(indices: NodeIndex[], area: Box): void {
    const isBroker = (index: NodeIndex): boolean => this.nodes[index]?.kind === "broker";
    const [brokers, others] = [indices.filter(isBroker), indices.filter((each) => !isBroker(each))];
    const cluster = this.nodes[indices[0] ?? -1]?.cluster;
    const hasOthers = this.nodes.some(
      (node) => node.cluster === cluster && isServer(node) && node.kind !== "broker",
    );
    const least = this.isTight ? Math.min(area.height / 2, 46) : 0;
    const above = hasOthers ? Math.min(Math.max(area.height * 0.3, least), 68) : 0;
    const upper = { ...area, height: Math.min(above, 48) };
    this.placeInGrid(others, upper, { width: 122, height: 38 });
    const lower = { ...area, y: area.y + above, height: area.height - above };
    const most =
      area.width < 400 && brokers.length >= 3
        ? { width: 108, height: 54 }
        : { width: 136, height: 60 };
    const inOneRow = Math.floor(area.width / brokers.length) - gap;
    if (this.isTight && inOneRow >= leastBrokerWidth) most.width = Math.min(most.width, inOneRow);
    this.put(brokers, staggered(fill(lower, brokers.length, most), lower));
  }

  placeRacks(servers: NodeIndex[], area: Box): void {
    const names = [...new Set(servers.map((index) => this.nodes[index]?.rack ?? ""))].sort();
    if (names.length === 1 && names[0] === "") {
      this.placeServers(servers, area);
      return;
    }
    const width = area.width / names.length;
    names.forEach((name, place) => {
      const box = { ...area, x: area.x + place * width + 3, width: width - 6 };
      this.plan.racks.push({ name: name === "" ? "no rack" : `rack ${name}`, box });
      this.placeServers(
        servers.filter((index) => (this.nodes[index]?.rack ?? "") === name),
        { x: box.x + 2, y: box.y + 18, width: box.width - 4, height: box.height - 22 },
      );
    });
  }
}

export function planOf(nodes: ClusterNode[], hasOperator: boolean, size: Size): Plan {
  const planner = new Planner(nodes);
  const left = planner.where(
    ({ kind }) => kind === "producer" || (kind === "admin" && hasOperator),
  );
  const right = planner.where(({ kind }) => kind === "consumer" || kind === "processor");
  const servers = planner.where(isServer);
  if (size.width < leastWidthInLine) {
    const row = left.length + right.length > 0 ? 50 : 0;
    planner.placeClientsInRow([...left, ...right], {
      x: 0,
      y: size.height - row,
      width: size.width,
      height: row,
    });
    planner.placeRacks(servers, { x: 0, y: 0, width: size.width, height: size.height - row - 12 });
    return planner.plan;
  }
  const side = { y: 4, width: Math.min(136, size.width / 6), height: size.height - 8 };
  planner.placeClients(left, { ...side, x: 2 });
  planner.placeClients(right, { ...side, x: size.width - side.width - 2 });
  const margin = (clients: NodeIndex[]): number => (clients.length > 0 ? side.width + 36 : 4);
  planner.placeRacks(servers, {
    ...side,
    x: margin(left),
    width: size.width - margin(left) - margin(right),
  });
  return planner.plan;
}
