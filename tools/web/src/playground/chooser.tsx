import type { VNode } from "preact";

import type { BuiltIn, Lesson } from "./protocol";

interface Props {
  lessons: Lesson[];
  solved: Set<number>;
  scenarios: BuiltIn[];
  lesson: number | undefined;
  name: string;
  go: (fragment: string) => void;
}

export function Chooser({ lessons, solved, scenarios, lesson, name, go }: Props): VNode {
  const folders = [...new Set(scenarios.map(({ folder }) => folder))];
  const listed = scenarios.some((each) => each.name === name);
  const value = lesson === undefined ? `run=${name}` : `lesson=${lesson + 1}`;
  return (
    <select
      class="chooser"
      aria-label="Lesson or scenario"
      value={value}
      onChange={(event) => go(event.currentTarget.value)}
    >
      {lesson === undefined && !listed && <option value={value}>{name}</option>}
      <optgroup label="Lessons">
        {lessons.map(({ title }, place) => (
          <option value={`lesson=${place + 1}`}>
            {title}
            {solved.has(place) && " ✓"}
          </option>
        ))}
      </optgroup>
      {folders.map((folder) => (
        <optgroup label={`Scenarios: ${folder}`}>
          {scenarios
            .filter((each) => each.folder === folder)
            .map((each) => (
              <option value={`run=${each.name}`}>{each.name}</option>
            ))}
        </optgroup>
      ))}
    </select>
  );
}
