// Following one record.
import type { VNode } from "preact";

import type { Journey, Phrase, Run, Sentence } from "../data";
import type { Player } from "../player";
import { Entries } from "../widgets";
import { clock, grouped, roughly } from "../words";

interface Props {
  run: Run;
  player: Player;
  /** Of the chosen partition, by the time of their send(). */
  journeys: Journey[];
  followed: Journey | undefined;
  follow: (journey: Journey | undefined) => void;
}

const stations = {
  batch: "Batch",
  request: "Request",
  network: "Network thread",
  queue: "Request queue",
  io: "I/O thread",
  cache: "Page cache",
  purgatory: "Purgatory",
  followers: "Followers",
  committed: "Committed",
  response: "Response",
  done: "Acknowledged",
};

export function sentAt(journey: Journey): number {
  return journey.steps[0]?.[0] ?? 0;
}

export function stepsOf(run: Run, journey: Journey): (Sentence & Phrase)[] {
  return journey.steps.flatMap(([at, place]) => {
    const phrase = run.journeys.phrases[place];
    return phrase ? [{ ...phrase, at }] : [];
  });
}

function Stations({ steps, now }: { steps: (Sentence & Phrase)[]; now: number }): VNode {
  const passed = steps.filter(({ at, station }) => at <= now && station !== "");
  const toneOf = (station: string): string => {
    if (passed.some((step) => step.station === station && step.at === passed.at(-1)?.at))
      return "here";
    if (passed.some((step) => step.station === station)) return "passed";
    return steps.some((step) => step.station === station) ? "" : "skipped";
  };
  return (
    <ol class="stations">
      {Object.entries(stations).map(([station, title]) => (
        <li class={toneOf(station)} aria-current={toneOf(station) === "here"}>
          {title}
        </li>
      ))}
    </ol>
  );
}

export function RecordView({ run, player, journeys, followed, follow }: Props): VNode {
  if (!followed) {
    const next = journeys.find((journey) => sentAt(journey) >= player.now) ?? journeys.at(-1);
    return next ? (
      <>
        <p>
          Follow one record from send() through the broker to its acknowledgement, in slow motion.
        </p>
        <button class="primary" onClick={() => follow(next)}>
          Follow the next record
        </button>
      </>
    ) : (
      <p class="hint">No producer has sent anything to this partition.</p>
    );
  }
  const steps = stepsOf(run, followed);
  const place = journeys.indexOf(followed);
  const size = followed.number - followed.first + 1;
  const entries = steps.map(({ at, text, bad }) => ({
    at,
    text,
    time: `+${roughly(at - sentAt(followed))}`,
    tone: bad ? "bad" : "",
  }));
  return (
    <>
      <p>
        <b>
          {followed.offset === null
            ? "A record that reached no log"
            : `The record at offset ${grouped(followed.offset)}`}
        </b>
        , sent at {clock(sentAt(followed))}
        {size > 1 && `, the last of a batch of ${grouped(size)}`}.
      </p>
      <p class="buttons">
        <button disabled={place <= 0} onClick={() => follow(journeys[place - 1])}>
          Earlier
        </button>
        <button
          disabled={place === journeys.length - 1}
          onClick={() => follow(journeys[place + 1])}
        >
          Later
        </button>
        <button onClick={() => follow(undefined)}>Stop following</button>
      </p>
      <Stations steps={steps} now={player.now} />
      <Entries
        follows
        entries={entries}
        now={player.now}
        choose={(step) => player.seek(steps[step]?.at ?? 0)}
      />
    </>
  );
}
