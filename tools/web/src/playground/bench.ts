// The scenario that is being worked on, with its past. The editor, the toolbar and the picture are
// all drawn from `version`, and each change of it is saved. It knows nothing of the page.
import { counted } from "../words";
import type { Drafts, Work } from "./drafts";
import { Cancelled, type Engine } from "./engine";
import type { Diagnostic, Edit } from "./protocol";
import { edited, type Finding, fuzzed, played, problemIn, type Version } from "./simulator";

export interface Opening {
  /** Where changes are kept. */
  address: string;
  /** The scenario before any change of the user's. */
  start: Work;
  /** Applied to `start`, as by `--set`. */
  set?: string[];
  /** An earlier draft is set aside, and not resumed. */
  afresh?: boolean;
}

const mostUndone = 30;

export class Bench {
  version: Version | undefined;
  address = "";
  /** Counts the scenarios opened. */
  opened = 0;
  /** What the engine is doing, if anything. */
  busy = "";
  message = "";
  onChange: () => void = () => undefined;
  private start: Work = { text: "", origin: "" };
  private past: Version[] = [];
  private future: Version[] = [];
  /** The last step was typing, so the next key belongs to it. */
  private isTyping = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly engine: Engine,
    private readonly drafts: Drafts,
  ) {}

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  get isChanged(): boolean {
    return this.version?.text !== this.start.text || this.version.typed !== this.start.typed;
  }

  say(message: string): void {
    this.message = message;
    this.onChange();
  }

  cancel(): void {
    this.engine.restart();
  }

  /** Says whether it worked. If not, nothing has changed but the message. */
  open({ address, start: given, set = [], afresh = false }: Opening): Promise<boolean> {
    return this.work(async () => {
      const start = set.length > 0 ? await edited(this.engine, given, { set }) : given;
      const draft = afresh ? undefined : this.drafts.resume(address);
      this.version = await (draft ? this.restored(draft, start) : played(this.engine, start));
      if (afresh && this.drafts.setAside(address))
        this.message = "Your changes to this lesson’s scenario are kept, under “Your work”.";
      [this.address, this.start, this.past, this.future] = [address, start, [], []];
      this.isTyping = false;
      this.opened++;
    });
  }

  /** It builds on what has been typed. */
  edit(edit: Edit): Promise<boolean> {
    return this.change(async (version) => {
      if (version.typed !== undefined && edit.remove !== undefined)
        throw new Error("Simulate or discard the JSON that you typed first. Its steps may differ.");
      return played(this.engine, await edited(this.engine, await this.latest(version), edit));
    });
  }

  type(typed: string): void {
    if (!this.version) return;
    this.advance({ ...this.version, typed: typed === this.version.text ? undefined : typed }, true);
    this.isTyping = true;
    this.onChange();
  }

  playTyped(): Promise<boolean> {
    return this.work(async () => {
      if (this.version?.typed === undefined) return;
      this.advance(await played(this.engine, await this.latest(this.version)), true);
    });
  }

  discardTyped(): Promise<boolean> {
    return this.change((version) => ({ ...version, typed: undefined }));
  }

  startOver(): Promise<boolean> {
    return this.change(() => played(this.engine, this.start));
  }

  undo(): Promise<boolean> {
    return this.work(() => this.travel(this.past, this.future));
  }

  redo(): Promise<boolean> {
    return this.work(() => this.travel(this.future, this.past));
  }

  /** It changes nothing here: a finding is another scenario. */
  async fuzz(): Promise<Finding | undefined> {
    let finding: Finding | undefined;
    await this.work(async () => {
      if (!this.version) return;
      finding = await fuzzed(this.engine, (await this.latest(this.version)).text, (runs) => {
        this.busy = `Fuzzing: ${counted(runs, "run")}`;
        this.onChange();
      });
    });
    return finding;
  }

  /** Only reads it. */
  async check(text: string): Promise<Diagnostic[]> {
    return (await this.engine.ask("check", { text })).diagnostics;
  }

  /** What has been typed, if it is a scenario, or else what was last simulated. */
  private async latest({ text, origin, typed }: Work): Promise<Work> {
    const diagnostics = typed === undefined ? [] : await this.check(typed);
    if (!diagnostics.some(({ error }) => error)) return { text: typed ?? text, origin };
    throw new Error(
      `Fix or discard the JSON that you typed first. ${problemIn(diagnostics).message}`,
    );
  }

  /** A draft that does not play, or is stopped, goes to the editor as if it had just been typed. */
  private async restored({ text, typed }: Work, start: Work): Promise<Version> {
    try {
      return await played(this.engine, { text, typed, origin: start.origin });
    } catch (trouble) {
      const unplayed = { ...start, typed: typed ?? text };
      const version = await played(this.engine, unplayed).catch(() =>
        played(this.engine, { ...unplayed, text: "{}" }),
      );
      this.message = `Your saved version did not play, and waits in the JSON tab. ${told(trouble)}`;
      return version;
    }
  }

  private change(next: (version: Version) => Version | Promise<Version>): Promise<boolean> {
    return this.work(async () => {
      if (this.version) this.advance(await next(this.version));
    });
  }

  /** A spell of typing and its simulation are one step for Undo. */
  private advance(next: Version, continuesTyping = false): void {
    if (this.version && !(continuesTyping && this.isTyping))
      this.past = [...this.past, this.version].slice(-mostUndone);
    this.future = [];
    this.keep(next);
  }

  private travel(from: Version[], to: Version[]): void {
    const next = from.pop();
    if (!next || !this.version) return;
    to.push(this.version);
    this.keep(next);
  }

  private keep(version: Version): void {
    this.version = version;
    this.isTyping = false;
    const { text, origin, typed, run } = version;
    const work = this.isChanged ? { text, origin, typed } : undefined;
    if (this.drafts.save(this.address, run.name, work))
      this.message = "Another tab has changed this too. Its version is kept, under “Your work”.";
  }

  /** One at a time, so that a quick second click builds on the first. */
  private work(task: () => Promise<void> | void): Promise<boolean> {
    const done = this.queue.then(async () => {
      this.busy = "Simulating";
      this.say("");
      try {
        await task();
        return true;
      } catch (trouble) {
        this.message = told(trouble);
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

function told(trouble: unknown): string {
  return trouble instanceof Cancelled ? "Stopped." : (trouble as Error).message;
}
