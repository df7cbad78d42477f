import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";

import type { Sentence } from "../data";
import { type Player, speeds } from "../player";
import { clock, second } from "../words";

interface Props {
  player: Player;
  end: number;
  /** What can be stepped through, in order. */
  sentences: Sentence[];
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

function useKeys(actions: Actions): void {
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent): void => {
      const action = actions[event.key];
      const owners = "input:not([type=checkbox]), select, [contenteditable], dialog";
      const owner = (event.target as Element).closest(
        event.key === " " ? `${owners}, input, summary, button` : owners,
      );
      if (!action || owner || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    // A clicked button would keep the space bar. One that was reached by keyboard rightly does.
    const release = (event: MouseEvent): void => {
      if (event.detail > 0) (event.target as Element).closest("button")?.blur();
    };
    document.addEventListener("keydown", press);
    document.addEventListener("click", release);
    return () => {
      document.removeEventListener("keydown", press);
      document.removeEventListener("click", release);
    };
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
  const { player, sentences } = props;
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
    </div>
  );
}
