// The scenario that is being worked on, with its past. The editor, the toolbar and the picture are
// all drawn from `version`, and each change of it is saved. It knows nothing of the page.
import { counted } from "../words";
import { type Drafts, isSameWork, type Work } from "./drafts";
import { Cancelled, type Engine } from "./engine";
import { History, type Step } from "./history";
import type { Desk, Diagnostic, Edit, Replies } from "./protocol";
import { edited, played, problemIn, type Search, searched, type Version } from "./simulator";

export interface Opening {
  /** The lesson or scenario that it belongs to. */
  place: string;
  /** Where changes are kept. */
  address: string;
  /** The scenario before any change of the user's. */
  start: Work;
  /** Applied to `start`, as by `--set`. */
  set?: string[];
  /** An earlier draft is set aside, and not resumed. */
  afresh?: boolean;
}

export class Bench {
  version: Version | undefined;
  address = "";
  /** Counts the scenarios opened. */
  opened = 0;
  /** What the engine is doing, if anything. */
  busy = "";
  message = "";
  onChange: () => void = () => undefined;
  /** Undo or Redo has led to another scenario. */
  onArrive: (place: string) => void = () => undefined;
  readonly history = new History();
  private place = "";
  private start: Work = { text: "", origin: "" };
  /** Saves playing a step again. */
  private readonly versions = new WeakMap<Step, Version>();
  /** How many trees the fuzzer has tried on each text. */
  private readonly trees = new Map<string, number>();
  /** The last step was typing, so the next key belongs to it. */
  private isTyping = false;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly engine: Engine,
    private readonly drafts: Drafts,
  ) {}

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
  open({ place, address, start: given, set = [], afresh = false }: Opening): Promise<boolean> {
    return this.work(async () => {
      const start = set.length > 0 ? (await edited(this.engine, given, { set })).work : given;
      const draft = afresh ? undefined : this.drafts.resume(address);
      const version = await (draft ? this.restored(draft, start) : played(this.engine, start));
      if (afresh && this.drafts.setAside(address))
        this.message = "Your changes to this lesson’s scenario are kept, under “Your work”.";
      const isNew =
        this.version &&
        (place !== this.place || address !== this.address || !isSameWork(version, this.version));
      if (isNew) this.history.leave(this.present());
      [this.place, this.address, this.start, this.version] = [place, address, start, version];
      this.isTyping = false;
      this.opened++;
    });
  }

  /** It builds on what has been typed. */
  edit(edit: Edit): Promise<boolean> {
    return this.change(async (version) => {
      if (version.typed !== undefined && edit.remove !== undefined)
        throw new Error("Simulate or discard the JSON that you typed first. Its steps may differ.");
      const { work, notes } = await edited(this.engine, await this.latest(version), edit);
      const next = await played(this.engine, work);
      if (notes.length > 0) this.message = `Kafka ${next.run.kafka}: ${notes.join(" ")}`;
      return next;
    });
  }

  /** Starts the challenge again, as it is set for that student. */
  personalise(student: string): Promise<boolean> {
    return this.change(async ({ origin }) => {
      const { text, diagnostics } = await this.engine.ask("personalise", { origin, student });
      if (text === undefined) throw problemIn(diagnostics);
      return played(this.engine, { text, origin });
    });
  }

  /** One line for the shell, at that moment of the run. It is dropped if another has been opened. */
  async command(
    opened: number,
    line: string,
    now: number,
    desk: Desk,
  ): Promise<Replies["shell"] | undefined> {
    let reply: Replies["shell"] | undefined;
    await this.work(async () => {
      if (!this.version || opened !== this.opened) return;
      const work = await this.latest(this.version);
      reply = await this.engine.ask("shell", { ...work, line, now, desk });
      if (reply.text !== undefined)
        this.advance(await played(this.engine, { ...work, text: reply.text }));
    });
    return reply;
  }

  /** What to download. An answer to a lecturer's own challenge carries that with it. */
  async file({ text, typed, origin, grade }: Version): Promise<string> {
    return grade
      ? (await this.engine.ask("handIn", { text: typed ?? text, origin })).text
      : (typed ?? text);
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
    return this.work(() => this.travel("past"));
  }

  redo(): Promise<boolean> {
    return this.work(() => this.travel("future"));
  }

  /** It changes nothing here: a finding is another scenario. Each search goes on from the last. */
  async fuzz(): Promise<Search | undefined> {
    let search: Search | undefined;
    await this.work(async () => {
      if (!this.version) return;
      const { text } = await this.latest(this.version);
      search = await searched(this.engine, text, this.trees.get(text) ?? 0, (trees, runs) => {
        this.trees.set(text, trees);
        this.busy = `Fuzzing: ${counted(runs, "run")}`;
        this.onChange();
      });
    });
    return search;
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
    this.history.leave(continuesTyping && this.isTyping ? undefined : this.present());
    this.keep(next);
  }

  private present(): Step | undefined {
    if (!this.version) return undefined;
    const { text, origin, typed } = this.version;
    const step = {
      place: this.place,
      address: this.address,
      start: this.start,
      work: { text, origin, typed },
    };
    this.versions.set(step, this.version);
    return step;
  }

  private async travel(direction: "past" | "future"): Promise<void> {
    const [step, present] = [this.history.next(direction), this.present()];
    if (!step || !present) return;
    const version = this.versions.get(step) ?? (await this.restored(step.work, step.start));
    this.history.travel(direction, present);
    [this.place, this.address, this.start] = [step.place, step.address, step.start];
    // A draft that is otherwise than it was left is another tab's, and will be set aside.
    const draft = this.drafts.find(step.address);
    if (draft && isSameWork(draft, step.work)) this.drafts.resume(step.address);
    this.keep(version);
    if (step.place === present.place && step.address === present.address) return;
    this.opened++;
    this.onArrive(step.place);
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
