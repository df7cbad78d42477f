// The scenario that is being worked on, with its past. It knows nothing of the page.
import type { Run } from "../data";
import { counted } from "../words";
import { Cancelled, type Engine } from "./engine";
import type { Diagnostic, Edit, Grade, TimelineStep } from "./protocol";

export interface Version {
  text: string;
  /** The text as it was opened. */
  origin: string;
  run: Run;
  steps: TimelineStep[];
  warnings: Diagnostic[];
  grade: Grade | undefined;
}

const searchTime = 20_000;

function problemIn(diagnostics: Diagnostic[]): Error {
  const errors = diagnostics.filter(({ error }) => error).slice(0, 3);
  return new Error(
    errors.map(({ line, cause }) => (line > 0 ? `Line ${line}: ${cause}` : cause)).join(". "),
  );
}

export class Bench {
  private versions: Version[] = [];
  /** Counts the scenarios opened. */
  opened = 0;
  /** What the engine is doing, if anything. */
  busy = "";
  message = "";
  onChange: () => void = () => undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly engine: Engine) {}

  get version(): Version | undefined {
    return this.versions.at(-1);
  }

  get canUndo(): boolean {
    return this.versions.length > 1;
  }

  undo(): void {
    if (this.canUndo) this.versions.pop();
    this.say("");
  }

  say(message: string): void {
    this.message = message;
    this.onChange();
  }

  cancel(): void {
    this.engine.restart();
  }

  /** Each of these four says whether it worked. If not, nothing has changed but the message. */
  open(text: string, set: string[] = [], origin = text): Promise<boolean> {
    return this.work(async () => {
      await this.play(set.length > 0 ? await this.edited(text, origin, { set }) : text, origin);
      this.versions = this.versions.slice(-1);
      this.opened++;
    });
  }

  edit(edit: Edit): Promise<boolean> {
    return this.work(async () => {
      if (this.version)
        await this.play(
          await this.edited(this.version.text, this.version.origin, edit),
          this.version.origin,
        );
    });
  }

  rewrite(text: string): Promise<boolean> {
    return this.work(() => this.play(text, this.version?.origin ?? text));
  }

  fuzz(): Promise<boolean> {
    return this.work(async () => {
      const [text, deadline] = [this.version?.text ?? "", performance.now() + searchTime];
      let runs = 0;
      for (let tree = 0; performance.now() < deadline; tree++) {
        const reply = await this.engine.ask("fuzz", { text, tree });
        if (reply.runs === undefined) throw problemIn(reply.diagnostics);
        runs += reply.runs;
        if (reply.text !== undefined) {
          await this.play(reply.text, reply.text);
          this.opened++;
          this.message = `Found within ${counted(runs, "run")}, and shrunk to this. Undo goes back.`;
          return;
        }
        this.busy = `Fuzzing: ${counted(runs, "run")}`;
        this.onChange();
      }
      throw new Error(`The fuzzer found no loss in ${counted(runs, "run")}.`);
    });
  }

  /** Only reads it. */
  async check(text: string): Promise<Diagnostic[]> {
    return (await this.engine.ask("check", { text })).diagnostics;
  }

  private async edited(text: string, origin: string, edit: Edit): Promise<string> {
    const reply = await this.engine.ask("edit", { text, origin, ...edit });
    if (reply.text !== undefined) return reply.text;
    throw problemIn(reply.diagnostics.map((each) => ({ ...each, line: 0 })));
  }

  private async play(text: string, origin: string): Promise<void> {
    const {
      diagnostics,
      replay,
      steps = [],
      challenge,
    } = await this.engine.ask("play", { text, origin });
    if (replay === undefined) throw problemIn(diagnostics);
    const run = JSON.parse(replay) as Run;
    this.versions = [
      ...this.versions.slice(-30),
      { text, origin, run, steps, warnings: diagnostics, grade: challenge },
    ];
  }

  /** One at a time, so that a quick second click builds on the first. */
  private work(task: () => Promise<void>): Promise<boolean> {
    const done = this.queue.then(async () => {
      this.busy = "Simulating";
      this.say("");
      try {
        await task();
        return true;
      } catch (trouble) {
        this.message = trouble instanceof Cancelled ? "Stopped." : (trouble as Error).message;
        return false;
      } finally {
        this.busy = "";
        this.onChange();
      }
    });
    this.queue = done;
    return done;
  }
}
