import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Target } from "../cluster/view";
import type { Run } from "../data";
import { clock } from "../words";
import { type Choice, menuFor, type Step } from "./choices";

interface Props {
  run: Run;
  target: Target;
  at: number;
  add: (step: Step) => void;
  close: () => void;
}

const lengths = ["2s", "5s", "15s", "30s"];

export function FaultMenu({ run, target, at, add, close }: Props): VNode {
  const dialog = useRef<HTMLDialogElement | null>(null);
  const [length, setLength] = useState("15s");
  const [title, choices] = menuFor(run, target, at);

  useLayoutEffect(() => {
    const menu = dialog.current;
    if (!menu) return;
    menu.showModal();
    menu.style.left = `${Math.max(Math.min(target.x, innerWidth - menu.offsetWidth - 8), 0)}px`;
    menu.style.top = `${Math.max(Math.min(target.y, innerHeight - menu.offsetHeight - 8), 0)}px`;
  }, [target]);

  const choose = ({ step, instant }: Choice): void => {
    close();
    add({ at: clock(at), ...step, ...(instant || length === "" ? {} : { for: length }) });
  };
  return (
    <dialog
      class="menu"
      aria-label="Faults"
      ref={dialog}
      onClose={close}
      onClick={(event) => event.target === dialog.current && close()}
    >
      <div>
        <p>
          <b>{title}</b> at {clock(at)}, for{" "}
          <select
            aria-label="For how long"
            value={length}
            onChange={(event) => setLength(event.currentTarget.value)}
          >
            {lengths.map((each) => (
              <option>{each}</option>
            ))}
            <option value="">good</option>
          </select>
        </p>
        {choices.map((choice) => (
          <button onClick={() => choose(choice)}>
            <b>{choice.title}</b> <span class="hint">{choice.meaning}</span>
          </button>
        ))}
      </div>
    </dialog>
  );
}
