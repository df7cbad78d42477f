// Which lesson or scenario is open, and how the address names it.
import { counted } from "../words";
import type { Bench } from "./bench";
import type { Drafts, Work } from "./drafts";
import { linkTo, workIn } from "./links";
import { noteProgress, type Progress, progressIn, type Stage } from "./progress";
import type { BuiltIn, Lesson, LessonRun } from "./protocol";
import type { Store } from "./storage";

/** Where this tab is in the course. */
export interface Study {
  lesson: Lesson;
  number: number;
  stage: Stage;
}

export class Course {
  study: Study | undefined;
  /** "lesson=3", "run=zombie-leader", a link's "scenario=…", or "copy=…" for a draft set aside. */
  address = "";

  constructor(
    readonly lessons: Lesson[],
    readonly scenarios: BuiltIn[],
    private readonly bench: Bench,
    readonly drafts: Drafts,
    readonly store: Store,
  ) {}

  /** Opens what the browser's address names, or else where the user last was. */
  async follow(): Promise<void> {
    const { address: behindLink } = (history.state ?? {}) as { address?: string };
    const wanted =
      behindLink ?? (location.hash.slice(1) || this.store.read("address") || "lesson=1");
    if (!(await this.visit(wanted)) && !this.bench.version) {
      const complaint = this.bench.message;
      await this.visit("lesson=1");
      this.bench.say(complaint);
    }
    // The address bar must name what is open, or a reload would lead elsewhere.
    if (wanted !== this.address || behindLink !== undefined || location.hash === "")
      history.replaceState(null, "", `#${this.address}`);
  }

  async go(address: string): Promise<boolean> {
    const opened = await this.visit(address);
    if (opened && location.hash !== `#${address}`) history.pushState(null, "", `#${address}`);
    return opened;
  }

  /** A text gets an address too, so that reloading and Back find it. */
  async openText(text: string): Promise<boolean> {
    return this.go(await linkTo({ text, origin: text }));
  }

  async fuzz(): Promise<void> {
    const finding = await this.bench.fuzz();
    if (finding && (await this.openText(finding.text)) && !this.bench.isChanged)
      this.bench.say(
        `Found within ${counted(finding.runs, "run")}, and shrunk to this. The browser’s Back returns.`,
      );
  }

  /** Puts a link in the address bar. A reload still returns to where the work is kept. */
  async showLink(work: Work): Promise<void> {
    const state = this.store.isFailing ? null : { address: this.address };
    history.replaceState(state, "", `#${await linkTo(work)}`);
  }

  /** The lesson's words are about its own runs, so this plays one unchanged. */
  watch({ scenario, set }: LessonRun): Promise<boolean> {
    const start = this.builtIn(scenario);
    return this.bench.open({ address: this.address, start, set, afresh: true });
  }

  async setStage(stage: Stage): Promise<void> {
    if (this.study) await this.enter({ ...this.study, stage });
  }

  note(lesson: Lesson, change: Partial<Progress>): void {
    noteProgress(this.store, lesson, change);
    this.bench.onChange();
  }

  /** Ticks the lesson whose challenge is open and solved. */
  noteSolved(): void {
    const lesson = this.lessons.find(({ challenge }) => this.bench.address === `run=${challenge}`);
    const isSolved = lesson && this.bench.version?.grade?.mark === "passed";
    if (isSolved && !progressIn(this.store, lesson).solved) this.note(lesson, { solved: true });
  }

  eraseAll(): void {
    this.store.erase();
    history.replaceState(null, "", "#lesson=1");
    location.reload();
  }

  private async visit(address: string): Promise<boolean> {
    const [kind = "", value = ""] = address.split("=");
    try {
      const opened = await (["run", "scenario", "copy"].includes(kind)
        ? this.openScenario(address, await this.startOf(kind, value))
        : this.openLesson(
            kind === "lesson" && this.lessons[Number(value) - 1] ? Number(value) : 1,
          ));
      if (opened) this.store.write("address", this.address);
      this.bench.onChange();
      return opened;
    } catch (trouble) {
      this.bench.say((trouble as Error).message);
      return false;
    }
  }

  private async startOf(kind: string, value: string): Promise<Work> {
    if (kind === "run") return this.builtIn(value);
    if (kind === "scenario") return workIn(value);
    const origin = this.drafts.find(`copy=${value}`)?.origin;
    if (origin === undefined) throw new Error("That draft is not in this browser.");
    return { text: origin, origin };
  }

  private builtIn(name: string): Work {
    const text = this.scenarios.find((each) => each.name === name)?.text;
    if (text === undefined) throw new Error(`There is no scenario named ${name}.`);
    return { text, origin: text };
  }

  private async openScenario(address: string, start: Work): Promise<boolean> {
    if (!(await this.bench.open({ address, start }))) return false;
    [this.study, this.address] = [undefined, address];
    // Whoever opens a file or a link again might take their own changes for part of it.
    if (address.startsWith("scenario=") && this.bench.isChanged && this.bench.message === "")
      this.bench.say("This has your earlier changes. “Start over” shows it without them.");
    return true;
  }

  private async openLesson(number: number): Promise<boolean> {
    const lesson = this.lessons[number - 1];
    return !!lesson && this.enter({ lesson, number, stage: progressIn(this.store, lesson).stage });
  }

  /** The lesson moves on only once its scenario is there, so the two never disagree. */
  private async enter(study: Study): Promise<boolean> {
    const { lesson, number, stage } = study;
    const isChallenge = stage === "Challenge";
    const address = isChallenge ? `run=${lesson.challenge}` : `lesson=${number}`;
    const { scenario = lesson.challenge, set = [] } = (!isChallenge && lesson.runs[0]) || {};
    const isOpen = this.bench.address === address && this.bench.busy === "";
    if (!isOpen && !(await this.bench.open({ address, start: this.builtIn(scenario), set })))
      return false;
    [this.study, this.address] = [study, `lesson=${number}`];
    this.note(lesson, { stage });
    return true;
  }
}
