// The shell, at the moment that the timeline shows. What it does goes into the scenario.
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

import type { Player } from "../player";
import { clock } from "../words";
import type { Bench } from "./bench";
import type { Desk } from "./protocol";

const mostKept = 50_000;

/** It outlives the tab that shows it. */
export class Terminal {
  screen =
    "The shell acts at the moment that the timeline shows. Try help, or paste lines of Kafka’s tools.\n";
  input = "";
  readonly entered: string[] = [];
  private desk: Desk = {};
  private readonly opened: number;
  /** How things stood before each line that changed anything, and the text that it left. */
  private readonly done: { now: number; desk: Desk; text: string | undefined }[] = [];
  /** While lines are being done: the time after the last of them. */
  private pending: Promise<number> | undefined;

  constructor(private readonly bench: Bench) {
    this.opened = bench.opened;
  }

  prompt(now: number): string {
    return this.desk.producer || this.desk.openFile ? ">" : `${clock(now)}> `;
  }

  /** Lines wait for those before them. Returns the time that it then is, if it is still open. */
  async enter(text: string, from: number): Promise<number | undefined> {
    const mine = (this.pending ?? Promise.resolve(from)).then((now) => this.run(text, now));
    this.pending = mine;
    const now = await mine;
    if (this.pending === mine) this.pending = undefined;
    return this.opened === this.bench.opened ? now : undefined;
  }

  /** It stops at the first line that cannot be done. */
  private async run(text: string, from: number): Promise<number> {
    let now = from;
    for (const line of text.replace(/\\\r?\n/g, "").split(/\r?\n/)) {
      this.print(`${this.prompt(now)}${line.replace(/^>/, "")}\n`);
      const isUndo = line.trim() === "undo" && this.prompt(now) !== ">";
      const after = await (isUndo ? this.undo() : this.command(line, now));
      if (after === undefined) break;
      now = after;
    }
    return now;
  }

  private async command(line: string, now: number): Promise<number | undefined> {
    const reply = await this.bench.command(this.opened, line, now, this.desk);
    this.print(reply?.output ?? `error: ${reply?.diagnostics[0]?.cause ?? this.bench.message}\n`);
    if (reply?.output === undefined) return undefined;
    if (reply.text !== undefined || reply.now !== now)
      this.done.push({ now, desk: this.desk, text: reply.text });
    this.desk = reply.desk ?? {};
    return reply.now;
  }

  private async undo(): Promise<number | undefined> {
    const last = this.done.pop();
    if (
      !last ||
      this.opened !== this.bench.opened ||
      (last.text ?? this.bench.version?.text) !== this.bench.version?.text
    ) {
      this.print(
        "error: the shell has nothing to undo. The Undo button takes back other changes\n",
      );
      return undefined;
    }
    if (last.text !== undefined) await this.bench.undo();
    this.desk = last.desk;
    return last.now;
  }

  private print(text: string): void {
    this.screen = (this.screen + text).slice(-mostKept);
  }
}

export function TerminalView({ terminal, player }: { terminal: Terminal; player: Player }): VNode {
  const [, redraw] = useState({});
  const [back, setBack] = useState(0);
  const screen = useRef<HTMLPreElement | null>(null);
  useLayoutEffect(
    () => screen.current?.scrollTo(0, screen.current.scrollHeight),
    [terminal.screen],
  );
  const setInput = (text: string): void => {
    terminal.input = text;
    redraw({});
  };
  const enter = async (text: string): Promise<void> => {
    terminal.entered.push(text);
    setBack(0);
    setInput("");
    const now = await terminal.enter(text, player.now);
    if (now !== undefined) player.seek(now);
    redraw({});
  };
  const press = (event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }): void => {
    const { value, selectionStart, selectionEnd } = event.currentTarget;
    const further = back + ({ ArrowUp: 1, ArrowDown: -1 }[event.key] ?? NaN);
    if (event.key === "Enter" && !event.shiftKey && !value.endsWith("\\")) {
      void enter(value);
    } else if (event.ctrlKey && event.key === "c" && selectionStart === selectionEnd) {
      void enter("^C");
    } else if (further >= 0 && further <= terminal.entered.length && !value.includes("\n")) {
      setBack(further);
      setInput(terminal.entered[terminal.entered.length - further] ?? "");
    } else {
      return;
    }
    event.preventDefault();
  };
  return (
    <div class="terminal">
      <pre ref={screen} role="log" tabIndex={0} aria-label="The shell's output">
        {terminal.screen}
      </pre>
      <div class="buttons">
        <code>{terminal.prompt(player.now)}</code>
        <textarea
          aria-label="Command"
          rows={2}
          spellcheck={false}
          autocapitalize="off"
          value={terminal.input}
          onInput={(event) => setInput(event.currentTarget.value)}
          onKeyDown={press}
        />
        <button title="Ends a console producer or consumer" onClick={() => void enter("^C")}>
          ^C
        </button>
      </div>
    </div>
  );
}
