// What the page asks of the engine, with a refusal as an error that a user can read.
import type { Run } from "../data";
import type { Work } from "./drafts";
import type { Engine } from "./engine";
import type { Diagnostic, Edit, Grade, TimelineStep } from "./protocol";

/** A user's work, and what came of simulating its `text`. */
export interface Version extends Work {
  run: Run;
  steps: TimelineStep[];
  warnings: Diagnostic[];
  grade: Grade | undefined;
}

export interface Search {
  /** The scenario that it found, if any. */
  text: string | undefined;
  runs: number;
  caveats: string[];
}

const searchTime = 20_000;

export function problemIn(diagnostics: Diagnostic[]): Error {
  const errors = diagnostics.filter(({ error }) => error).slice(0, 3);
  return new Error(
    errors.map(({ line, cause }) => (line > 0 ? `Line ${line}: ${cause}` : cause)).join(". "),
  );
}

export async function played(engine: Engine, { text, origin, typed }: Work): Promise<Version> {
  const { diagnostics, replay, steps = [], challenge } = await engine.ask("play", { text, origin });
  if (replay === undefined) throw problemIn(diagnostics);
  const run = JSON.parse(replay) as Run;
  return { text, origin, typed, run, steps, warnings: diagnostics, grade: challenge };
}

/** The notes say what else has changed. */
export async function edited(
  engine: Engine,
  { text, origin }: Work,
  edit: Edit,
): Promise<{ work: Work; notes: string[] }> {
  const reply = await engine.ask("edit", { text, origin, ...edit });
  if (reply.text !== undefined)
    return { work: { text: reply.text, origin }, notes: reply.notes ?? [] };
  throw problemIn(reply.diagnostics.map((each) => ({ ...each, line: 0 })));
}

export async function searched(
  engine: Engine,
  text: string,
  firstTree: number,
  tell: (trees: number, runs: number) => void,
): Promise<Search> {
  const deadline = performance.now() + searchTime;
  const search: Search = { text: undefined, runs: 0, caveats: [] };
  for (let tree = firstTree; search.text === undefined && performance.now() < deadline; tree++) {
    const reply = await engine.ask("fuzz", { text, tree });
    if (reply.runs === undefined) throw problemIn(reply.diagnostics);
    search.text = reply.text;
    search.runs += reply.runs;
    search.caveats = [...new Set([...search.caveats, ...(reply.caveats ?? [])])];
    tell(tree + 1, search.runs);
  }
  return search;
}
