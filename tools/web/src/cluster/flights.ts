// Which messages are on the screen, and how far each has come.
import type { MessageKind, NodeIndex, Traffic } from "../data";
import { countUpTo } from "../tracks";
import { second } from "../words";

export interface Flight {
  sent: number;
  /** Until it was read. Negative if it never was. */
  took: number;
  from: NodeIndex;
  to: NodeIndex;
  kind: MessageKind;
}

export interface Dot {
  flight: Flight;
  /** From 0 to 1. */
  progress: number;
}

/** A flight of microseconds is stretched to this much real time, or nobody would see it. */
const shortestShow = 0.45 * second;
const mostDots = 2000;
const dotsOnARoute = 3;

export function flightsOf({ flights, kinds }: Traffic): Flight[] {
  const all: Flight[] = [];
  for (let place = 0; place < flights.length; place += 5) {
    const [sent = 0, took = 0, from = 0, to = 0, index = 0] = flights.slice(place, place + 5);
    const kind = kinds[index];
    if (kind) all.push({ sent, took, from, to, kind });
  }
  return all;
}

/** Those that can outlast their shortest show at the slowest speeds, and so need a look each time. */
export function slowOnes(flights: Flight[]): Flight[] {
  return flights.filter((flight) => flight.took > 5000);
}

export function dotsAt(flights: Flight[], slow: Flight[], now: number, speed: number): Dot[] {
  const show = shortestShow * Math.min(speed, 2);
  const since = now - Math.max(2 * show, 5000);
  const count = (at: number): number =>
    countUpTo(flights.length, (place) => flights[place]?.sent ?? 0, at);
  const recent = flights.slice(Math.max(count(since), count(now) - mostDots), count(now));
  const lingering = slow.filter(
    (flight) => flight.sent <= since && now < flight.sent + flight.took,
  );
  const routes = new Set<string>();
  const isFirstOfItsKind = ({ from, to, kind, sent, took }: Flight): boolean => {
    const slice = Math.floor((sent * dotsOnARoute) / Math.max(show, Math.min(took, second)));
    const key = [from, to, kind.api, kind.request, slice].join();
    return routes.size < routes.add(key).size;
  };
  return [...lingering.slice(0, mostDots), ...recent]
    .filter(isFirstOfItsKind)
    .map((flight) => ({ flight, progress: (now - flight.sent) / Math.max(flight.took, show) }))
    .filter((dot) => dot.progress < 1);
}
