// What the page asks of the engine, with a refusal as an error that a user can read.
import type { Run } from "../data";
import { counted } from "../words";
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

export interface Finding {
  text: string;
  runs: number;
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

export async function edited(engine: Engine, { text, origin }: Work, edit: Edit): Promise<Work> {
  const reply = await engine.ask("edit", { text, origin, ...edit });
  if (reply.text !== undefined) return { text: reply.text, origin };
  throw problemIn(reply.diagnostics.map((each) => ({ ...each, line: 0 })));
}

export async function fuzzed(
  engine: Engine,
  text: string,
  tell: (runs: number) => void,
): Promise<Finding> {
  const deadline = performance.now() + searchTime;
  let runs = 0;
  for (let tree = 0; performance.now() < deadline; tree++) {
    const reply = await engine.ask("fuzz", { text, tree });
    if (reply.runs === undefined) throw problemIn(reply.diagnostics);
    runs += reply.runs;
    if (reply.text !== undefined) return { text: reply.text, runs };
    tell(runs);
  }
  throw new Error(`The fuzzer found no loss in ${counted(runs, "run")}.`);
}
