// One run, in all its views. A report and the playground differ only in what they put around it.
import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";

import { ClusterView, type Target } from "./cluster/view";
import type { Journey, NodeIndex, Run, Story } from "./data";
import { download } from "./files";
import { LogsView } from "./logs/view";
import { namesClusters } from "./names";
import type { Player } from "./player";
import { ChartsView } from "./side/charts";
import { OutcomeView } from "./side/outcome";
import { RecordView, sentAt, stepsOf } from "./side/record";
import { slideOf } from "./slide";
import { Controls } from "./timeline/controls";
import { sentencesOf } from "./timeline/sentences";
import { TimelineView } from "./timeline/view";
import { Entries, Notice, type Tab, Tabs } from "./widgets";
import { clock } from "./words";

interface Props {
  run: Run;
  player: Player;
  tab: string;
  setTab: (name: string) => void;
  tabsBefore?: Tab[];
  tabsAfter?: Tab[];
  pick?: (target: Target) => void;
  /** The timeline does not give the outcome away. */
  veiled?: boolean;
}

const slowMotion = 0.001;

function journeyOf(run: Run, { partition, record }: Story): Journey | undefined {
  if (!record) return undefined;
  const [producer, number] = record;
  return run.journeys.records.find(
    (each) =>
      each.partition === partition &&
      each.producer === producer &&
      each.first <= number &&
      number <= each.number,
  );
}

/** The one whose batch that log now has at the offset, or nearest to it. */
function journeyAt(
  journeys: Journey[],
  node: NodeIndex,
  offset: number,
  now: number,
): Journey | undefined {
  const distance = ({ copies, first, number }: Journey): number =>
    Math.min(
      ...copies
        .filter(([holder, , from, until]) => holder === node && from <= now && now < until)
        .map(([, last]) => Math.max(offset - last, last - (number - first) - offset, 0)),
    );
  const nearest = Math.min(...journeys.map(distance));
  return nearest === Infinity ? undefined : journeys.find((each) => distance(each) === nearest);
}

export function Viewer({
  run,
  player,
  tab,
  setTab,
  tabsBefore = [],
  tabsAfter = [],
  pick,
  veiled = false,
}: Props): VNode {
  const { now } = player;
  const [chosen, choose] = useState(run.firstPartition);
  const [wanted, setWanted] = useState<Journey>();
  const partition = run.partitions.find(({ id }) => id === chosen) ?? run.partitions[0];
  const journeys = useMemo(
    () =>
      run.journeys.records
        .filter((each) => each.partition === partition?.id)
        .sort((one, other) => sentAt(one) - sentAt(other)),
    [run, partition],
  );
  const followed = wanted && journeys.includes(wanted) ? wanted : undefined;
  const moments = useMemo(
    () =>
      run.moments.map((each) => ({
        ...each,
        time: clock(each.at),
        tone: each.major ? "major" : "",
      })),
    [run],
  );

  const show = (at: number, id: number | null): void => {
    if (id !== null) choose(id);
    player.seek(at);
  };
  const follow = (journey: Journey | undefined): void => {
    setWanted(journey);
    player.setSpeed(journey ? slowMotion : 1);
    if (journey) show(sentAt(journey), journey.partition);
    setTab("Record");
  };
  const follower = (story: Story): (() => void) | undefined => {
    const journey = journeyOf(run, story);
    return journey && (() => follow(journey));
  };
  const latest = moments.findLast(({ at }) => at <= now)?.at ?? -1;
  const events = useMemo(
    () => (
      <Entries
        follows
        entries={moments}
        now={latest}
        choose={(place) => show(moments[place]?.at ?? 0, moments[place]?.partition ?? null)}
      />
    ),
    [moments, latest],
  );

  const tabs: Tab[] = [
    ...tabsBefore,
    { name: "Outcome", content: () => <OutcomeView {...{ run, now, show, follower }} /> },
    {
      name: "Events",
      content: () =>
        moments.length > 0 ? events : <p class="hint">No faults, elections or client errors.</p>,
    },
    {
      name: "Record",
      content: () => <RecordView {...{ run, player, journeys, followed, follow }} />,
    },
    { name: "Charts", content: () => <ChartsView run={run} player={player} /> },
    ...tabsAfter,
  ];
  const happenings = useMemo(() => sentencesOf(run, partition), [run, partition]);
  const sentences = followed && tab === "Record" ? stepsOf(run, followed) : happenings;
  const saveSlide = (): void => {
    const text = (selector: string): string =>
      document.querySelector(`.viewer ${selector}`)?.textContent ?? "";
    const stage = document.querySelector(".viewer .stage");
    const headings = [
      `${run.name} at ${clock(now)}`,
      `${partition?.name ?? ""}. ${text(".decision")}`,
    ];
    if (stage)
      download(
        `${run.name}-${clock(now)}.svg`,
        "image/svg+xml",
        slideOf(stage, headings, text(".caption:has(time)")),
      );
  };
  return (
    <main class="viewer" data-digest={run.digest}>
      <div
        class={namesClusters(run) ? "stage sites" : "stage"}
        style={{ "--sites": run.clusters.length }}
      >
        <ClusterView run={run} player={player} partition={partition} pick={pick} />
        <LogsView
          {...{ run, partition, now, veiled, choose }}
          followed={followed}
          follow={(node, offset) => follow(journeyAt(journeys, node, offset, now))}
        />
      </div>
      <div class="side">
        <Tabs tabs={tabs} chosen={tab} choose={setTab} />
        {run.thinned.length > 0 && (
          <details class="thinned">
            <summary>This replay is thinned. The verdict is exact.</summary>
            <Notice title="To keep it small:" lines={run.thinned} />
          </details>
        )}
      </div>
      <section class="panel time" aria-label="The timeline">
        <Controls player={player} end={run.end} sentences={sentences} saveSlide={saveSlide} />
        <TimelineView {...{ run, partition, player, veiled }} />
      </section>
    </main>
  );
}
