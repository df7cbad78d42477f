import { useEffect, useState } from "preact/hooks";

import { second } from "./words";

/** Simulated seconds in a real one. */
export const speeds = [0.0001, 0.001, 0.01, 0.1, 0.5, 1, 2, 5, 20, 100, 1000];

/** The viewer's clock. */
export interface Player {
  now: number;
  playing: boolean;
  speed: number;
  /** It also pauses. */
  seek: (at: number) => void;
  setPlaying: (playing: boolean) => void;
  setSpeed: (speed: number) => void;
}

export function usePlayer(end: number): Player {
  const [time, setTime] = useState(0);
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(1);

  useEffect(() => {
    if (!playing) return undefined;
    let last = performance.now();
    let frame = requestAnimationFrame(function advance(stamp) {
      // A tab that was hidden must not leap ahead.
      const passed = Math.min(Math.max(stamp - last, 0), 250) / 1000;
      last = stamp;
      setTime((before) => Math.min(before + passed * speed * second, end));
      frame = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(frame);
  }, [playing, speed, end]);

  useEffect(() => {
    if (time >= end) setPlaying(false);
  }, [time, end]);

  return {
    now: Math.min(Math.round(time), end),
    playing,
    speed,
    setSpeed,
    seek(at) {
      setPlaying(false);
      // The run may have grown since this player was made.
      setTime(Math.max(at, 0));
    },
    setPlaying(wanted) {
      if (wanted && time >= end) setTime(0);
      setPlaying(wanted);
    },
  };
}
