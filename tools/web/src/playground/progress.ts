// How far a student has come in each lesson.
import type { Lesson } from "./protocol";
import type { Store } from "./storage";

export const stages = ["Predict", "Run", "Explain", "Challenge"] as const;
export type Stage = (typeof stages)[number];

export interface Progress {
  stage: Stage;
  /** The choice's text, which stays true if a later release puts the choices in another order. */
  guess: string | undefined;
  solved: boolean;
  /** Which of the lesson's runs was last watched. */
  run: number;
}

/** A lesson's number may change, and so is no part of it. */
function keyOf(lesson: Lesson): string {
  return `progress/${lesson.challenge}`;
}

export function progressIn(store: Store, lesson: Lesson): Progress {
  const { stage, guess, solved, run } = store.fields(keyOf(lesson));
  return {
    stage: stages.find((each) => each === stage) ?? "Predict",
    guess: lesson.choices.find(({ html }) => html === guess)?.html,
    solved: solved === true,
    run: typeof run === "number" && lesson.runs[run] ? run : 0,
  };
}

/** It leaves the other fields as they are stored, for another tab may have set them. */
export function noteProgress(store: Store, lesson: Lesson, change: Partial<Progress>): void {
  store.write(keyOf(lesson), JSON.stringify({ ...store.fields(keyOf(lesson)), ...change }));
}
