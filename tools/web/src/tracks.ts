import type { Track } from "./data";

/** How many of the first `length` places have a key of at most `limit`. Keys must not fall. */
export function countUpTo(length: number, key: (place: number) => number, limit: number): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (key(middle) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function valueAt<Value>(track: Track<Value>, at: number): Value | undefined {
  return track[countUpTo(track.length, (place) => track[place]?.[0] ?? 0, at) - 1]?.[1];
}

export interface Span<Value> {
  from: number;
  until: number;
  value: Value;
}

/** Neighbours with one label are joined. */
export function spansOf<Value>(
  track: Track<Value>,
  end: number,
  label: (value: Value) => string,
): Span<Value>[] {
  const spans: Span<Value>[] = [];
  for (const [at, value] of track) {
    const last = spans.at(-1);
    if (last && label(last.value) === label(value)) continue;
    if (last) last.until = at;
    spans.push({ from: at, until: end, value });
  }
  return spans;
}
