import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";

import type { Target } from "../cluster/view";
import { usePlayer } from "../player";
import { Viewer } from "../viewer";
import { Notice, type Tab, VerdictBadge } from "../widgets";
import type { Bench } from "./bench";
import { Chooser } from "./chooser";
import type { Course } from "./course";
import { Editor } from "./editor";
import { GradeView, StepsView } from "./faults";
import { LessonView } from "./lesson";
import { FaultMenu } from "./menu";
import { progressIn } from "./progress";
import type { Version } from "./simulator";
import { Terminal, TerminalView } from "./terminal";
import { Toolbar } from "./toolbar";

interface Props {
  bench: Bench;
  course: Course;
}

function Toast({ bench }: { bench: Bench }): VNode | null {
  if (bench.busy === "" && bench.message === "") return null;
  return (
    <div class={bench.busy ? "toast busy" : "toast"} role="alert">
      <span>{bench.busy ? `${bench.busy}…` : bench.message}</span>
      <button onClick={() => (bench.busy ? bench.cancel() : bench.say(""))}>
        {bench.busy ? "Stop" : "OK"}
      </button>
    </div>
  );
}

function Workplace({ bench, course, version }: Props & { version: Version }): VNode {
  const { run, typed, steps, grade, warnings } = version;
  const { study } = course;
  const player = usePlayer(run.end);
  const [tab, setTab] = useState("");
  const [target, setTarget] = useState<Target>();
  useLayoutEffect(() => {
    player.seek(0);
    player.setSpeed(1);
    setTab("");
  }, [bench.opened]);

  // Steps are written in whole milliseconds, and none can come after the duration.
  const moment = Math.floor(Math.min(player.now, run.duration) / 1000) * 1000;
  const addStep = async (step: Record<string, unknown>): Promise<void> => {
    if (await bench.edit({ set: [`/timeline/-=${JSON.stringify(step)}`] })) player.seek(moment);
  };
  const watch = async (wanted: number): Promise<void> => {
    if (!(await course.watch(wanted))) return;
    requestAnimationFrame(() => {
      // On a phone the picture is below the lesson.
      document.querySelector(".time")?.scrollIntoView({ block: "nearest" });
      player.setPlaying(true);
    });
  };
  const terminal = useMemo(() => new Terminal(bench), [bench.opened]);

  const attempt = (
    <>
      {grade && (
        <GradeView grade={grade} personalise={(student) => void bench.personalise(student)} />
      )}
      <StepsView
        steps={steps}
        now={moment}
        seek={player.seek}
        edit={(edit) => void bench.edit(edit)}
      />
    </>
  );
  const onward = study && grade?.mark === "passed" && study.number < course.lessons.length && (
    <button class="primary" onClick={() => void course.go(`lesson=${study.number + 1}`)}>
      Next lesson
    </button>
  );
  const first: Tab = study
    ? {
        name: "Lesson",
        content: () => (
          <LessonView
            lesson={study.lesson}
            stage={study.stage}
            setStage={(stage) => void course.setStage(stage)}
            guess={progressIn(course.store, study.lesson).guess}
            setGuess={(guess) => course.note(study.lesson, { guess })}
            task={grade?.task ?? ""}
            attempt={attempt}
            watch={(each) => void watch(each)}
            next={onward || null}
          />
        ),
      }
    : {
        name: "Faults",
        content: () => (
          <>
            <p>{grade?.task ?? run.description}</p>
            <p>
              <VerdictBadge verdict={run.verdict} /> {run.summary}
            </p>
            <Notice title="Warnings" lines={warnings.map(({ cause }) => cause)} />
            {attempt}
          </>
        ),
      };
  const editor: Tab = { name: "JSON", content: () => <Editor bench={bench} work={version} /> };
  const shell: Tab = { name: "Shell", content: () => <TerminalView {...{ terminal, player }} /> };

  return (
    <>
      <Viewer
        key={bench.opened}
        {...{ run, player, tab, setTab }}
        veiled={study?.stage === "Predict" && ["", "Lesson"].includes(tab)}
        tabsBefore={[first]}
        tabsAfter={[editor, shell]}
        pick={(picked) => {
          player.setPlaying(false);
          setTarget(picked);
        }}
      />
      {typed !== undefined && tab !== "JSON" && (
        <p class="notice strip" role="note">
          The JSON that you typed is not simulated yet, so the picture is without it.{" "}
          <button onClick={() => setTab("JSON")}>Show it</button>
        </p>
      )}
      {target && (
        <FaultMenu
          run={run}
          target={target}
          at={moment}
          add={(step) => void addStep(step)}
          close={() => setTarget(undefined)}
        />
      )}
    </>
  );
}

export function App({ bench, course, releases }: Props & { releases: string[] }): VNode {
  const [, setChanges] = useState(0);
  bench.onChange = () => setChanges((count) => count + 1);
  const { version } = bench;
  useLayoutEffect(() => course.noteSolved(), [version]);
  return (
    <>
      {version && (
        <Toolbar {...{ bench, course, version, releases }}>
          <Chooser course={course} name={version.run.name} />
        </Toolbar>
      )}
      {version && <Workplace {...{ bench, course, version }} />}
      {course.store.isFailing && (
        <p class="notice strip" role="note">
          <b>Your work is not being saved.</b> This browser’s storage is full or switched off. Use
          Download or Share before you reload or close the page.
        </p>
      )}
      <Toast bench={bench} />
    </>
  );
}
