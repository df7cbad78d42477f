import type { VNode } from "preact";

import type { Processor, Run, Story } from "../data";
import { Counts, Entries, Notice, VerdictBadge } from "../widgets";
import { clock, grouped } from "../words";
import { Crossings } from "./crossings";

interface Props {
  run: Run;
  now: number;
  show: (at: number, partition: number | null) => void;
  /** None if the story's record was not recorded. */
  follower: (story: Story) => (() => void) | undefined;
}

const alwaysCounted = ["sent", "acked", "lost"];

function titleOf(count: string): string {
  return count === "deleted" ? "deleted on purpose" : count.replaceAll("_", " ");
}

function ProcessorOutcome({ run, processor }: { run: Run; processor: Processor }): VNode {
  const { node, processed, duplicated, missing } = processor;
  return (
    <div class="crossing">
      <p>
        <b>Processor {run.nodes[node]?.name}</b>, as a read_committed reader sees its output
      </p>
      <Counts
        counts={[
          ["processed", grouped(processed)],
          ["duplicated", grouped(duplicated)],
          ["missing", grouped(missing)],
        ]}
      />
    </div>
  );
}

export function OutcomeView({ run, now, show, follower }: Props): VNode {
  const counts = Object.entries(run.records).filter(
    ([name, count]) => count > 0 || alwaysCounted.includes(name),
  );
  return (
    <>
      <p>
        <VerdictBadge verdict={run.verdict} /> {run.summary}
      </p>
      <Counts counts={counts.map(([name, count]) => [titleOf(name), grouped(count)])} />
      <Notice title="Caveats" lines={run.caveats} />
      <Notice title="Expectations that failed" lines={run.failures} />
      {run.processors.map((processor) => (
        <ProcessorOutcome {...{ run, processor }} />
      ))}
      <Crossings run={run} seek={(at) => show(at, null)} />
      {run.stories.map((story, place) => (
        <details class="story" open={place === 0}>
          <summary>
            <b>{story.label}:</b> {story.text}
          </summary>
          <Entries
            entries={story.moments.map(({ at, text }) => ({ at, text, time: clock(at) }))}
            now={now}
            choose={(step) => show(story.moments[step]?.at ?? 0, story.partition)}
          />
          {story.settings !== "" && <p class="hint">{story.settings}</p>}
          {follower(story) && <button onClick={follower(story)}>Follow its batch</button>}
        </details>
      ))}
    </>
  );
}
