// Which lesson or scenario is open, and how the address names it.
import { useEffect, useState } from "preact/hooks";

import type { Bench } from "./bench";
import { unpacked } from "./bytes";
import type { Study } from "./lesson";
import type { BuiltIn, Lesson, LessonRun } from "./protocol";

export interface Course {
  study: Study | undefined;
  solved: Set<number>;
  setStudy: (study: Study | undefined) => void;
  openRun: (run: LessonRun) => Promise<boolean>;
  /** To "lesson=3", "run=zombie-leader" or "scenario=" and a packed text. */
  go: (fragment: string) => void;
}

async function openShared(bench: Bench, parts: string): Promise<boolean> {
  try {
    const texts = await Promise.all(parts.split(".").map(unpacked));
    const [text = "", origin = text] = texts.map((bytes) => new TextDecoder().decode(bytes));
    return await bench.open(text, [], origin);
  } catch {
    bench.say("This link is damaged. It may have been cut short.");
    return false;
  }
}

export function useCourse(bench: Bench, lessons: Lesson[], scenarios: BuiltIn[]): Course {
  const [study, setPlace] = useState<Study>();
  const [solved] = useState(new Set<number>());
  if (study?.stage === "Challenge" && bench.version?.grade?.mark === "passed" && bench.busy === "")
    solved.add(study.lesson);

  const textOf = (name: string): string | undefined =>
    scenarios.find((each) => each.name === name)?.text;
  const openRun = async ({ scenario, set }: Omit<LessonRun, "label">): Promise<boolean> => {
    const text = textOf(scenario);
    if (text === undefined) bench.say(`There is no scenario named ${scenario}.`);
    return text !== undefined && bench.open(text, set);
  };

  /** The lesson moves on only once its scenario is there, so the two never disagree. */
  const enter = async (next: Study | undefined, afresh: boolean): Promise<void> => {
    const lesson = next && lessons[next.lesson];
    const isChallenge = next?.stage === "Challenge";
    const first = isChallenge ? { scenario: lesson?.challenge ?? "", set: [] } : lesson?.runs[0];
    const isOpen = !afresh && isChallenge === (study?.stage === "Challenge");
    if (!first || isOpen || (await openRun(first))) setPlace(next);
  };

  const visit = async (fragment: string): Promise<void> => {
    const [kind, value = ""] = fragment.split("=");
    const lesson = kind === "lesson" && lessons[Number(value) - 1] ? Number(value) - 1 : 0;
    if (kind === "run" || kind === "scenario") {
      const opened = await (kind === "run"
        ? openRun({ scenario: value, set: [] })
        : openShared(bench, value));
      if (opened) setPlace(undefined);
      if (opened || bench.version) return;
    }
    const complaint = bench.version ? "" : bench.message;
    await enter({ lesson, stage: "Predict" }, true);
    if (complaint !== "") bench.say(complaint);
  };

  useEffect(() => {
    const follow = (): void => void visit(location.hash.slice(1));
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);

  return {
    study,
    solved,
    openRun,
    setStudy: (next) => void enter(next, false),
    go(fragment) {
      history.replaceState(null, "", `#${fragment}`);
      void visit(fragment);
    },
  };
}
