import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

import type { Lesson, LessonRun } from "./protocol";

export const stages = ["Predict", "Run", "Explain", "Challenge"] as const;

/** How far a student has come in one lesson. */
export interface Study {
  lesson: number;
  stage: (typeof stages)[number];
  guess?: number;
}

interface Props {
  lesson: Lesson;
  study: Study;
  setStudy: (study: Study) => void;
  watch: (run: LessonRun) => void;
  /** The grade and the steps so far. */
  attempt: ComponentChildren;
  /** Only once the challenge is solved. */
  next: VNode | null;
}

function Prose({ html }: { html: string }): VNode {
  return <div dangerouslySetInnerHTML={{ __html: html }} />;
}

function Runs({ lesson, watch }: Pick<Props, "lesson" | "watch">): VNode {
  return (
    <p class="buttons">
      {lesson.runs.map((run) => (
        <button onClick={() => watch(run)}>▶ {run.label}</button>
      ))}
    </p>
  );
}

function Predict({ lesson, study, setStudy }: Props): VNode {
  return (
    <>
      <Prose html={lesson.introduction} />
      <fieldset>
        <Prose html={lesson.question} />
        {lesson.choices.map(({ html }, guess) => (
          <label>
            <input
              type="radio"
              name="guess"
              checked={study.guess === guess}
              onChange={() => setStudy({ ...study, guess })}
            />
            <span dangerouslySetInnerHTML={{ __html: html }} />
          </label>
        ))}
      </fieldset>
    </>
  );
}

function Explain(props: Props): VNode {
  const { lesson, study } = props;
  const guessed = lesson.choices[study.guess ?? -1];
  return (
    <>
      <p class="answer">
        {guessed && (
          <span class={`badge ${guessed.right ? "passed" : "failed"}`}>
            {guessed.right ? "✓ You were right" : "Not quite"}
          </span>
        )}{" "}
        <b
          dangerouslySetInnerHTML={{
            __html: lesson.choices.find(({ right }) => right)?.html ?? "",
          }}
        />
      </p>
      <Prose html={lesson.explanation} />
      <Runs {...props} />
    </>
  );
}

export function LessonView(props: Props): VNode {
  const { lesson, study, setStudy, attempt, next } = props;
  const top = useRef<HTMLDivElement | null>(null);
  useEffect(() => top.current?.parentElement?.scrollTo(0, 0), [study.lesson, study.stage]);
  const following = stages[stages.indexOf(study.stage) + 1];
  return (
    <div class="lesson" ref={top}>
      <h2>{lesson.title}</h2>
      <nav class="buttons">
        {stages.map((stage, place) => (
          <button
            aria-current={stage === study.stage}
            onClick={() => setStudy({ ...study, stage })}
          >
            {place + 1} {stage}
          </button>
        ))}
      </nav>
      {study.stage === "Predict" && <Predict {...props} />}
      {study.stage === "Run" && (
        <>
          <Prose html={lesson.watch} />
          <Runs {...props} />
        </>
      )}
      {study.stage === "Explain" && <Explain {...props} />}
      {study.stage === "Challenge" && (
        <>
          <Prose html={lesson.task} />
          {attempt}
        </>
      )}
      <p class="onward">
        {following ? (
          <button
            class="primary"
            disabled={study.stage === "Predict" && study.guess === undefined}
            onClick={() => setStudy({ ...study, stage: following })}
          >
            Next: {following}
          </button>
        ) : (
          next
        )}
      </p>
    </div>
  );
}
