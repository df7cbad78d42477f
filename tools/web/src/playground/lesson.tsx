import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { type Stage, stages } from "./progress";
import type { Lesson } from "./protocol";

interface Props {
  lesson: Lesson;
  stage: Stage;
  setStage: (stage: Stage) => void;
  guess: string | undefined;
  setGuess: (guess: string) => void;
  watch: (run: number) => void;
  /** Of the challenge, as it is set for this student. */
  task: string;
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
      {lesson.runs.map(({ label }, run) => (
        <button onClick={() => watch(run)}>▶ {label}</button>
      ))}
    </p>
  );
}

function Predict({ lesson, guess, setGuess }: Props): VNode {
  return (
    <>
      <Prose html={lesson.introduction} />
      <fieldset>
        <Prose html={lesson.question} />
        {lesson.choices.map(({ html }) => (
          <label>
            <input
              type="radio"
              name="guess"
              checked={guess === html}
              onChange={() => setGuess(html)}
            />
            <span dangerouslySetInnerHTML={{ __html: html }} />
          </label>
        ))}
      </fieldset>
    </>
  );
}

function Explain(props: Props): VNode {
  const { lesson, guess } = props;
  const guessed = lesson.choices.find(({ html }) => html === guess);
  const answer = lesson.choices.find(({ right }) => right)?.html ?? "";
  return (
    <>
      <div class="answer">
        {guessed && !guessed.right && (
          <p>
            <span class="badge failed">Not quite</span> You chose:{" "}
            <span dangerouslySetInnerHTML={{ __html: guessed.html }} />
          </p>
        )}
        <p>
          {guessed?.right ? <span class="badge passed">✓ You were right</span> : "What happens:"}{" "}
          <b dangerouslySetInnerHTML={{ __html: answer }} />
        </p>
      </div>
      <Prose html={lesson.explanation} />
      <Runs {...props} />
    </>
  );
}

export function LessonView(props: Props): VNode {
  const { lesson, stage, setStage, guess, attempt, next } = props;
  const top = useRef<HTMLDivElement | null>(null);
  useEffect(() => top.current?.parentElement?.scrollTo(0, 0), [lesson, stage]);
  const following = stages[stages.indexOf(stage) + 1];
  return (
    <div class="lesson" ref={top}>
      <h2>{lesson.title}</h2>
      <nav class="buttons" aria-label="Stages">
        {stages.map((each, place) => (
          <button aria-current={each === stage} onClick={() => setStage(each)}>
            {place + 1} {each}
          </button>
        ))}
      </nav>
      {stage === "Predict" && <Predict {...props} />}
      {stage === "Run" && (
        <>
          <Prose html={lesson.watch} />
          <Runs {...props} />
        </>
      )}
      {stage === "Explain" && <Explain {...props} />}
      {stage === "Challenge" && (
        <>
          <p class="task">{props.task}</p>
          <Prose html={lesson.hint} />
          {attempt}
        </>
      )}
      <p class="onward">
        {following ? (
          <button
            class="primary"
            disabled={stage === "Predict" && guess === undefined}
            onClick={() => setStage(following)}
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
