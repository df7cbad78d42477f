import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

import type { Target } from "../cluster/view";
import { usePlayer } from "../player";
import { Viewer } from "../viewer";
import { Notice, type Tab, VerdictBadge } from "../widgets";
import type { Bench, Version } from "./bench";
import { Chooser } from "./chooser";
import { type Course, useCourse } from "./course";
import { Editor } from "./editor";
import { GradeView, StepsView } from "./faults";
import { LessonView } from "./lesson";
import { FaultMenu } from "./menu";
import type { Lesson, LessonRun, Replies } from "./protocol";
import { Toolbar } from "./toolbar";

interface Props {
  bench: Bench;
  lessons: Lesson[];
  catalogue: Replies["catalogue"];
}

/** Files come in any encoding. Highwater takes a byte-order mark, but a text must be decoded first. */
async function textIn(file: File): Promise<string> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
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

function Workplace({
  bench,
  lessons,
  catalogue,
  course,
  version,
}: Props & { course: Course; version: Version }): VNode {
  const { run, text, steps, grade, warnings } = version;
  const { study } = course;
  const player = usePlayer(run.end);
  const [tab, setTab] = useState("");
  const [target, setTarget] = useState<Target>();
  const [draft, setDraft] = useState(text);
  useLayoutEffect(() => setDraft(text), [text]);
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
  const watch = async (wanted: LessonRun): Promise<void> => {
    if (await course.openRun(wanted)) requestAnimationFrame(() => player.setPlaying(true));
  };
  const leaveLessonIf = async (opened: Promise<boolean>): Promise<void> => {
    if (await opened) course.setStudy(undefined);
  };

  const attempt = (
    <>
      {grade && <GradeView grade={grade} />}
      <StepsView
        steps={steps}
        now={moment}
        seek={player.seek}
        edit={(edit) => void bench.edit(edit)}
      />
    </>
  );
  const lesson = study && lessons[study.lesson];
  const onward = study && grade?.mark === "passed" && study.lesson + 1 < lessons.length && (
    <button class="primary" onClick={() => course.go(`lesson=${study.lesson + 2}`)}>
      Next lesson
    </button>
  );
  const first: Tab = lesson
    ? {
        name: "Lesson",
        content: () => (
          <LessonView
            {...{ lesson, study, attempt }}
            setStudy={course.setStudy}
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
  const editor: Tab = {
    name: "JSON",
    content: () => (
      <Editor
        draft={draft}
        played={text}
        type={setDraft}
        check={(typed) => bench.check(typed)}
        play={() => void bench.rewrite(draft)}
      />
    ),
  };

  return (
    <>
      <Toolbar
        {...{ bench, version }}
        releases={catalogue.releases}
        openFile={(file) => void leaveLessonIf(textIn(file).then((opened) => bench.open(opened)))}
        fuzz={() => void leaveLessonIf(bench.fuzz())}
      >
        <Chooser
          lessons={lessons}
          solved={course.solved}
          scenarios={catalogue.scenarios}
          lesson={study?.lesson}
          name={run.name}
          go={course.go}
        />
      </Toolbar>
      <Viewer
        key={bench.opened}
        {...{ run, player, tab, setTab }}
        veiled={study?.stage === "Predict" && ["", "Lesson"].includes(tab)}
        tabsBefore={[first]}
        tabsAfter={[editor]}
        pick={(picked) => {
          player.setPlaying(false);
          setTarget(picked);
        }}
      />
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

export function App(props: Props): VNode {
  const { bench, lessons, catalogue } = props;
  const [, setChanges] = useState(0);
  bench.onChange = () => setChanges((count) => count + 1);
  const course = useCourse(bench, lessons, catalogue.scenarios);
  return (
    <>
      {bench.version && <Workplace {...props} course={course} version={bench.version} />}
      <Toast bench={bench} />
    </>
  );
}
