import { json } from "@codemirror/lang-json";
import { syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic as Mark, linter, lintGutter } from "@codemirror/lint";
import { type Text, Transaction } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { minimalSetup } from "codemirror";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Bench } from "./bench";
import type { Work } from "./drafts";
import type { Diagnostic } from "./protocol";

function markOf(text: Text, { error, line, cause }: Diagnostic): Mark {
  const { from, to, text: content } = text.line(Math.min(Math.max(line, 1), text.lines));
  const indent = content.length - content.trimStart().length;
  return { from: from + indent, to, severity: error ? "error" : "warning", message: cause };
}

export function Editor({ bench, work }: { bench: Bench; work: Work }): VNode {
  const shown = work.typed ?? work.text;
  const frame = useRef<HTMLDivElement | null>(null);
  const view = useRef<EditorView | null>(null);
  const [problems, setProblems] = useState<Diagnostic[]>([]);

  useLayoutEffect(() => {
    const lint = async ({ state: { doc } }: EditorView): Promise<Mark[]> => {
      const found = await bench.check(doc.toString()).catch(() => []);
      setProblems(found);
      return found.map((each) => markOf(doc, each));
    };
    const editor = new EditorView({
      doc: shown,
      parent: frame.current ?? undefined,
      extensions: [
        minimalSetup,
        json(),
        syntaxHighlighting(classHighlighter),
        lineNumbers(),
        lintGutter(),
        linter(lint, { delay: 250 }),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "The scenario's JSON", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state }) => {
          if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote)))
            bench.type(state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    const editor = view.current;
    if (!editor || editor.state.doc.eq(editor.state.toText(shown))) return;
    editor.dispatch({
      changes: { from: 0, to: editor.state.doc.length, insert: shown },
      annotations: Transaction.remote.of(true),
    });
  }, [shown]);

  return (
    <div class="editor">
      {/* What was typed now would be based on a text that is about to be replaced. */}
      <div ref={frame} inert={bench.busy !== ""} />
      <ul class="problems" aria-live="polite">
        {problems.map(({ error, line, cause }) => (
          <li class={error ? "bad" : "hint"}>
            {line > 0 && `Line ${line}: `}
            {cause}
          </li>
        ))}
      </ul>
      <div class="buttons">
        <button
          class="primary"
          disabled={work.typed === undefined || problems.some(({ error }) => error)}
          onClick={() => void bench.playTyped()}
        >
          Simulate this
        </button>
        <button disabled={work.typed === undefined} onClick={() => void bench.discardTyped()}>
          Discard
        </button>
      </div>
    </div>
  );
}
