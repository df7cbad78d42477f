// Where named clusters are drawn: side by side, each above its clients, with mirrors between them.
import type { Mirror, NodeIndex, Run } from "../data";
import type { Size } from "../hooks";
import { type Box, isServer, type Plan, Planner } from "./layout";

const titleHeight = 24;
const clientsHeight = 62;
const mirrorSize = { width: 120, height: 76 };
/** Across the line of clusters: with room for a mirror and its links, and without. */
const wideGap = { across: 144, down: 92 };
const narrowGap = 10;

/** Gap n follows cluster n. A mirror stands in the one next to its target. */
function gapOf({ from, to }: Mirror): number {
  return to > from ? to - 1 : to;
}

/** The boxes of the clusters, and of the gaps between them. On a phone they go down the page. */
function divide(run: Run, size: Size): { frames: Box[]; gaps: Box[] } {
  const goesDown = size.height > size.width;
  const length = goesDown ? size.height : size.width;
  const wide = Math.min(goesDown ? wideGap.down : wideGap.across, length / run.clusters.length / 2);
  const gapLengths = run.clusters
    .slice(1)
    .map((_, gap) => (run.mirrors.some((each) => gapOf(each) === gap) ? wide : narrowGap));
  const own = gapLengths.reduce((left, each) => left - each, length) / run.clusters.length;
  let reached = 0;
  const take = (part: number): Box => {
    const from = reached;
    reached += part;
    return goesDown
      ? { x: 0, y: from, width: size.width, height: part }
      : { x: from, y: 2, width: part, height: size.height - 2 };
  };
  const frames = [take(own)];
  const gaps = gapLengths.map((each) => {
    const gap = take(each);
    frames.push(take(own));
    return gap;
  });
  return { frames, gaps };
}

/** `clients` has those of each cluster, as they are now. */
export function planOfSites(run: Run, clients: NodeIndex[][], size: Size): Plan {
  const planner = new Planner(run.nodes, true);
  const { frames, gaps } = divide(run, size);
  frames.forEach((box, cluster) => {
    planner.plan.sites.push(box);
    // Kept free even while it has no clients, or its servers would jump when one arrives.
    const row = { ...box, y: box.y + box.height - clientsHeight, height: clientsHeight };
    planner.placeClientsInRow(clients[cluster] ?? [], row);
    planner.placeRacks(
      planner.where((node) => isServer(node) && node.cluster === cluster),
      {
        x: box.x + 1,
        y: box.y + titleHeight,
        width: box.width - 2,
        height: box.height - titleHeight - clientsHeight - 10,
      },
    );
  });
  gaps.forEach((box, gap) => {
    const mirrors = run.mirrors.filter((each) => gapOf(each) === gap).map(({ node }) => node);
    planner.placeInGrid(mirrors, box, mirrorSize);
  });
  return planner.plan;
}
