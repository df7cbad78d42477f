import type { VNode } from "preact";
import { useRef } from "preact/hooks";

import { download } from "../files";
import { backupOf } from "./backup";
import type { Bench } from "./bench";
import type { Course } from "./course";

export function StartOver({ bench, course }: { bench: Bench; course: Course }): VNode {
  const dialog = useRef<HTMLDialogElement | null>(null);
  return (
    <>
      <button onClick={() => dialog.current?.showModal()}>Export or start over</button>
      <dialog class="menu start-over" aria-label="Start over" ref={dialog}>
        <form method="dialog">
          <button disabled={!bench.isChanged} onClick={() => void bench.startOver()}>
            <b>This scenario</b> <span class="hint">Drops your changes. Undo brings them back</span>
          </button>
          <button
            onClick={() =>
              download("highwater-work.json", "application/json", backupOf(course.store))
            }
          >
            <b>Export everything</b> <span class="hint">As one file, which Open brings back</span>
          </button>
          <button onClick={() => course.eraseAll()}>
            <b class="bad">Erase everything</b>{" "}
            <span class="hint">All answers, progress and drafts, for good</span>
          </button>
          <button autofocus>
            <b>Cancel</b>
          </button>
        </form>
      </dialog>
    </>
  );
}
