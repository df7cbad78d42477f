// What Undo and Redo go back and forth through. It is this tab's own, and outlasts a reload.
import type { Work } from "./drafts";

/** All that it takes to put the bench back. */
export interface Step {
  /** The lesson or scenario, as the browser's address names it. */
  place: string;
  /** Where its changes are kept. */
  address: string;
  start: Work;
  work: Work;
}

type Direction = "past" | "future";

const key = "highwater/1/history";
const mostUndone = 30;

export class History {
  private steps: Record<Direction, Step[]> = { past: [], future: [] };

  constructor() {
    try {
      Object.assign(this.steps, JSON.parse(sessionStorage.getItem(key) ?? "{}"));
    } catch {
      // It begins empty.
    }
  }

  next(direction: Direction): Step | undefined {
    return this.steps[direction].at(-1);
  }

  /** The present is about to be left for something new. */
  leave(present: Step | undefined): void {
    const past = present ? [...this.steps.past, present].slice(-mostUndone) : this.steps.past;
    this.keep({ past, future: [] });
  }

  /** The present has been left for `next(direction)`. */
  travel(direction: Direction, present: Step): void {
    const { past, future } = this.steps;
    this.keep(
      direction === "past"
        ? { past: past.slice(0, -1), future: [...future, present] }
        : { past: [...past, present], future: future.slice(0, -1) },
    );
  }

  erase(): void {
    this.keep({ past: [], future: [] });
  }

  private keep(steps: Record<Direction, Step[]>): void {
    this.steps = steps;
    try {
      sessionStorage.removeItem(key);
      sessionStorage.setItem(key, JSON.stringify(steps));
    } catch {
      // It then lasts until a reload. The work itself is in the drafts.
    }
  }
}
