import type { VNode } from "preact";

import type { Course } from "./course";
import type { Draft } from "./drafts";
import { progressIn } from "./progress";

interface Choice {
  address: string;
  label: string;
}

function draftChoice({ address, name, savedAt }: Draft): Choice {
  const time = new Date(savedAt).toLocaleString([], { dateStyle: "short", timeStyle: "medium" });
  return { address, label: `${name}, ${time}` };
}

/** By their headings. */
function choicesIn({ lessons, scenarios, drafts, store }: Course): [string, Choice[]][] {
  const saved = drafts.list();
  const lessonChoices = lessons.map((lesson, place) => ({
    address: `lesson=${place + 1}`,
    label: lesson.title + (progressIn(store, lesson).solved ? " ✓" : ""),
  }));
  const own = saved.filter(({ address }) => /^(scenario|copy)=/.test(address));
  const scenarioChoice = (name: string): Choice => ({
    address: `run=${name}`,
    label: name + (saved.some(({ address }) => address === `run=${name}`) ? " (changed)" : ""),
  });
  const folders = [...new Set(scenarios.map(({ folder }) => folder))];
  return [
    ["Lessons", lessonChoices],
    ["Your work", own.map(draftChoice)],
    ...folders.map((folder): [string, Choice[]] => [
      `Scenarios: ${folder}`,
      scenarios.filter((each) => each.folder === folder).map(({ name }) => scenarioChoice(name)),
    ]),
  ];
}

/** `name` is that of the open scenario. */
export function Chooser({ course, name }: { course: Course; name: string }): VNode {
  const groups = choicesIn(course);
  const listed = groups.some(([, choices]) =>
    choices.some((one) => one.address === course.address),
  );
  return (
    <select
      class="chooser"
      aria-label="Lesson or scenario"
      value={course.address}
      onChange={(event) => void course.go(event.currentTarget.value)}
    >
      {!listed && <option value={course.address}>{name}</option>}
      {groups
        .filter(([, choices]) => choices.length > 0)
        .map(([heading, choices]) => (
          <optgroup key={heading} label={heading}>
            {choices.map(({ address, label }) => (
              <option key={address} value={address}>
                {label}
              </option>
            ))}
          </optgroup>
        ))}
    </select>
  );
}
