import { json } from "@codemirror/lang-json";
import { type Diagnostic as Mark, linter, lintGutter } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { minimalSetup } from "codemirror";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

import type { Diagnostic } from "./protocol";

interface Props {
  /** What has been typed, played or not. */
  draft: string;
  played: string;
  type: (draft: string) => void;
  check: (text: string) => Promise<Diagnostic[]>;
  play: () => void;
}

function markOf(text: Text, { error, line, cause }: Diagnostic): Mark {
  const { from, to, text: content } = text.line(Math.min(Math.max(line, 1), text.lines));
  const indent = content.length - content.trimStart().length;
  return { from: from + indent, to, severity: error ? "error" : "warning", message: cause };
}

export function Editor({ draft, played, type, check, play }: Props): VNode {
  const frame = useRef<HTMLDivElement | null>(null);
  const view = useRef<EditorView | null>(null);
  const [problems, setProblems] = useState<Diagnostic[]>([]);

  useEffect(() => {
    const lint = async ({ state: { doc } }: EditorView): Promise<Mark[]> => {
      const found = await check(doc.toString()).catch(() => []);
      setProblems(found);
      return found.map((each) => markOf(doc, each));
    };
    const editor = new EditorView({
      doc: draft,
      parent: frame.current ?? undefined,
      extensions: [
        minimalSetup,
        json(),
        lineNumbers(),
        lintGutter(),
        linter(lint, { delay: 250 }),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "The scenario's JSON" }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && type(state.doc.toString()),
        ),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    const editor = view.current;
    if (editor && editor.state.doc.toString() !== draft)
      editor.dispatch({ changes: { from: 0, to: editor.state.doc.length, insert: draft } });
  }, [played]);

  return (
    <div class="editor">
      <div ref={frame} />
      <ul class="problems" aria-live="polite">
        {problems.map(({ error, line, cause }) => (
          <li class={error ? "bad" : "hint"}>
            {line > 0 && `Line ${line}: `}
            {cause}
          </li>
        ))}
      </ul>
      <button
        class="primary"
        disabled={draft === played || problems.some(({ error }) => error)}
        onClick={play}
      >
        Simulate this
      </button>
    </div>
  );
}
