import type { VNode } from "preact";

import { clock } from "../words";
import type { Edit, Grade, TimelineStep } from "./protocol";

const marks = { passed: "✓ Solved", failed: "Not solved yet", disallowed: "✕ Against the rules" };

export function GradeView({ grade }: { grade: Grade }): VNode {
  return (
    <div class="grade">
      <p class="hint">{grade.rules.join(" ")}</p>
      <p role="status">
        <span class={`badge ${grade.mark}`}>{marks[grade.mark]}</span> {grade.reasons.join("; ")}
      </p>
    </div>
  );
}

function fieldText(key: string, value: unknown): string {
  const namesNodes = ["nodes", "from", "to", "except"].includes(key);
  const words = [value].flat().map((item) => {
    if (typeof item === "number" && namesNodes) return `broker-${item}`;
    return typeof item === "string" ? item : JSON.stringify(item);
  });
  return (key === "do" || key === "nodes" ? "" : `${key} `) + words.join(", ");
}

function stepText(step: Record<string, unknown>): string {
  return Object.entries(step)
    .filter(([key]) => !["at", "note", "optional"].includes(key))
    .map(([key, value]) => fieldText(key, value))
    .join(" ");
}

interface Props {
  steps: TimelineStep[];
  now: number;
  seek: (at: number) => void;
  edit: (edit: Edit) => void;
}

export function StepsView({ steps, now, seek, edit }: Props): VNode {
  if (steps.length === 0)
    return <p class="hint">No faults yet. Move the timeline, then click a node or a link.</p>;
  return (
    <>
      <ol class="entries steps">
        {steps.map(({ index, at, step }) => (
          <li>
            <button onClick={() => at !== null && seek(at)}>
              <time>{at === null ? "then" : clock(at)}</time>
              <span>{stepText(step)}</span>
            </button>
            <button
              aria-label={`Remove ${stepText(step)}`}
              title="Remove"
              onClick={() => edit({ remove: index })}
            >
              ✕
            </button>
          </li>
        ))}
      </ol>
      <button
        disabled={!steps.some(({ at }) => at !== null && at >= now)}
        onClick={() => edit({ forgetFrom: now })}
      >
        Forget all from {clock(now)} on
      </button>
    </>
  );
}
