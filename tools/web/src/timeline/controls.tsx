import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { Sentence } from "../data";
import { type Player, speeds } from "../player";
import { clock, second } from "../words";

interface Props {
  player: Player;
  end: number;
  /** What can be stepped through, in order. */
  sentences: Sentence[];
  saveSlide: () => void;
}

type Actions = Record<string, (() => void) | undefined>;

const mostTold = 3;

function keysOf({ player, end, sentences }: Props): Actions {
  const { now, seek, speed } = player;
  const changeSpeed = (by: number): void =>
    player.setSpeed(speeds[speeds.indexOf(speed) + by] ?? speed);
  return {
    " ": () => player.setPlaying(!player.playing),
    ArrowLeft: () => seek(sentences.findLast(({ at }) => at < now)?.at ?? 0),
    ArrowRight: () => seek(sentences.find(({ at }) => at > now)?.at ?? end),
    ",": () => seek(now - speed * second),
    ".": () => seek(now + speed * second),
    Home: () => seek(0),
    End: () => seek(end),
    "-": () => changeSpeed(-1),
    "+": () => changeSpeed(1),
    "=": () => changeSpeed(1),
  };
}

/** A menu keeps ↑ and ↓, and the space bar that opens it. Its other keys are the timeline's. */
function isOwned({ key, target }: KeyboardEvent): boolean {
  const owners = "input:not([type=checkbox]), textarea, [contenteditable], dialog";
  return (
    (target as Element).closest(
      key === " " ? `${owners}, input, select, summary, button, [role=button]` : owners,
    ) !== null
  );
}

function useKeys(actions: Actions): void {
  const byPointer = useRef(false);
  useLayoutEffect(() => {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    const press = (event: KeyboardEvent): void => {
      byPointer.current = false;
      const action = actions[event.key];
      if (!action || isOwned(event) || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      (event.target as Element).closest("select")?.blur();
      action();
    };
    // What was clicked would keep the keys. What was reached by keyboard rightly does.
    const release =
      (selector: string) =>
      (event: Event): void => {
        if (byPointer.current) (event.target as Element).closest<HTMLElement>(selector)?.blur();
      };
    document.addEventListener("keydown", press, options);
    document.addEventListener("pointerdown", () => (byPointer.current = true), options);
    document.addEventListener("click", release("button"), options);
    document.addEventListener("change", release("select, [type=radio], [type=checkbox]"), options);
    return () => listening.abort();
  });
}

function Caption({ sentences, now }: { sentences: Sentence[]; now: number }): VNode {
  const latest = sentences.findLast(({ at }) => at <= now)?.at;
  const told = sentences.filter(({ at }) => at === latest).map(({ text }) => text);
  const more = told.length > mostTold ? [`and ${told.length - mostTold} more`] : [];
  return (
    <p class={told.join().length > 170 ? "caption long" : "caption"} aria-live="polite">
      {latest === undefined ? (
        <span class="hint">Press Play, or → for the next thing that happens.</span>
      ) : (
        <>
          <time>{clock(latest)}</time> {[...told.slice(0, mostTold), ...more].join("; ")}
        </>
      )}
    </p>
  );
}

export function Controls(props: Props): VNode {
  const { player, sentences, saveSlide } = props;
  const keys = keysOf(props);
  useKeys(keys);
  return (
    <div class="controls">
      <button onClick={keys.ArrowLeft} title="Previous step (←)" aria-label="Previous step">
        ❮
      </button>
      <button class="primary play" onClick={keys[" "]} title="Space">
        {player.playing ? "Pause" : "Play"}
      </button>
      <button onClick={keys.ArrowRight} title="Next step (→)" aria-label="Next step">
        ❯
      </button>
      <select
        aria-label="Speed"
        title="Speed (+ and -)"
        value={player.speed}
        onChange={(event) => player.setSpeed(Number(event.currentTarget.value))}
      >
        {speeds.map((speed) => (
          <option value={speed}>{speed < 1 ? `1/${Math.round(1 / speed)}` : speed}×</option>
        ))}
      </select>
      <output class="clock">{clock(player.now, player.speed < 0.1 ? 6 : 3)}</output>
      <Caption sentences={sentences} now={player.now} />
      <button onClick={saveSlide} title="Saves this moment as a picture">
        SVG
      </button>
    </div>
  );
}
