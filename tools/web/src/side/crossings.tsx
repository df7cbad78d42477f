// What came of the mirrors and the fail-overs.
import type { VNode } from "preact";

import type { FailOver, Mirror, Run } from "../data";
import { clusterName } from "../names";
import { Counts } from "../widgets";
import { clock, grouped, roughly, someOf } from "../words";

function MirrorOutcome({ run, mirror }: { run: Run; mirror: Mirror }): VNode {
  const { node, from, to, mirrored, missing, duplicated, orphaned, longestLag } = mirror;
  return (
    <div class="crossing">
      <p>
        <b>Mirror {run.nodes[node]?.name}</b>, from {clusterName(run, from)} to{" "}
        {clusterName(run, to)}, after settling
      </p>
      <Counts
        counts={[
          ["mirrored", grouped(mirrored)],
          ["missing", grouped(missing)],
          ["duplicated", grouped(duplicated)],
          ["orphaned", grouped(orphaned)],
          ["longest lag", roughly(longestLag)],
        ]}
      />
    </div>
  );
}

interface Props {
  run: Run;
  seek: (at: number) => void;
}

function FailOverOutcome({ run, move, seek }: Props & { move: FailOver }): VNode {
  const { at, to, clients, leftBehind, reread, skipped, recovery } = move;
  const names = clients.map((index) => run.nodes[index]?.name ?? "");
  return (
    <div class="crossing">
      <p>
        <b>Fail-over</b> of {someOf(names, "client")} to {clusterName(run, to)}, at{" "}
        <button onClick={() => seek(at)}>{clock(at)}</button>
      </p>
      <Counts
        counts={[
          ["left behind", grouped(leftBehind)],
          ["read again", grouped(reread)],
          ["skipped", grouped(skipped)],
          ["recovery", recovery === null ? "–" : roughly(recovery)],
        ]}
      />
    </div>
  );
}

export function Crossings({ run, seek }: Props): VNode {
  return (
    <>
      {run.mirrors.map((mirror) => (
        <MirrorOutcome {...{ run, mirror }} />
      ))}
      {run.failOvers.map((move) => (
        <FailOverOutcome {...{ run, move, seek }} />
      ))}
    </>
  );
}
