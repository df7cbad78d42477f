// Which lesson or scenario is open, and how the address names it.
import { counted } from "../words";
import { restore, workInBackup } from "./backup";
import type { Bench, Opening } from "./bench";
import type { Drafts, Work } from "./drafts";
import { linkTo, workIn } from "./links";
import { noteProgress, type Progress, progressIn, type Stage } from "./progress";
import type { BuiltIn, Lesson } from "./protocol";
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
  ) {
    bench.onArrive = (place) => this.arrive(place);
  }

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

  /** A scenario, or all the work that was exported from a browser. */
  async openFile(text: string): Promise<void> {
    const work = workInBackup(text);
    if (!work) {
      await this.openText(text);
      return;
    }
    restore(work, this.store, this.drafts);
    await this.visit(this.address, true);
    this.bench.say("Your answers, progress and drafts are back.");
  }

  async fuzz(): Promise<void> {
    const search = await this.bench.fuzz();
    if (!search) return;
    const [runs, caveats] = [counted(search.runs, "run"), `Caveats: ${search.caveats.join("; ")}.`];
    if (search.text === undefined) {
      this.bench.say(
        `No loss in ${runs}, which does not prove that there is none. Press Fuzz again to go on. ${caveats}`,
      );
    } else if ((await this.openText(search.text)) && !this.bench.isChanged) {
      this.bench.say(
        `Found within ${runs}, and shrunk to this. Undo returns, and Fuzz then goes on. ${caveats}`,
      );
    }
  }

  /** Puts a link in the address bar. A reload still returns to where the work is kept. */
  async showLink(work: Work): Promise<void> {
    const state = this.store.isFailing ? null : { address: this.address };
    history.replaceState(state, "", `#${await linkTo(work)}`);
  }

  /** The lesson's words are about its own runs, so this plays one unchanged. */
  async watch(run: number): Promise<boolean> {
    if (!this.study) return false;
    const opened = await this.bench.open({ ...this.openingOf(this.study, run), afresh: true });
    if (opened) this.note(this.study.lesson, { run });
    return opened;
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
    this.bench.history.erase();
    history.replaceState(null, "", "#lesson=1");
    location.reload();
  }

  /** The bench has gone there by itself. */
  private arrive(place: string): void {
    const number = Number(/^lesson=(\d+)$/.exec(place)?.[1]);
    const lesson = this.lessons[number - 1];
    [this.study, this.address] = [undefined, place];
    if (lesson) {
      const run = Number(this.bench.address.split("/")[1] ?? 0);
      const { stage: last } = progressIn(this.store, lesson);
      const fits = last !== "Challenge" && (last !== "Predict" || run === 0);
      const stage = this.bench.address.startsWith("run=") ? "Challenge" : fits ? last : "Run";
      this.study = { lesson, number, stage };
      this.note(lesson, { stage, run });
    }
    this.store.write("address", place);
    history.replaceState(null, "", `#${place}`);
  }

  /** With `anew`, even what is open is read again. */
  private async visit(address: string, anew = false): Promise<boolean> {
    const [kind = "", value = ""] = address.split("=");
    try {
      const opened = await (["run", "scenario", "copy"].includes(kind)
        ? this.openScenario(address, await this.startOf(kind, value))
        : this.openLesson(
            kind === "lesson" && this.lessons[Number(value) - 1] ? Number(value) : 1,
            anew,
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
    if (!(await this.bench.open({ place: address, address, start }))) return false;
    [this.study, this.address] = [undefined, address];
    // Whoever opens a file or a link again might take their own changes for part of it.
    if (address.startsWith("scenario=") && this.bench.isChanged && this.bench.message === "")
      this.bench.say("This has your earlier changes. “Start over” shows it without them.");
    return true;
  }

  private async openLesson(number: number, anew: boolean): Promise<boolean> {
    const lesson = this.lessons[number - 1];
    return (
      !!lesson && this.enter({ lesson, number, stage: progressIn(this.store, lesson).stage }, anew)
    );
  }

  /** Each of a lesson's runs keeps its own changes. */
  private openingOf({ lesson, number, stage }: Study, run: number): Opening {
    const place = `lesson=${number}`;
    const wanted = stage === "Challenge" ? undefined : lesson.runs[run];
    if (!wanted)
      return { place, address: `run=${lesson.challenge}`, start: this.builtIn(lesson.challenge) };
    return {
      place,
      address: run === 0 ? place : `${place}/${run}`,
      start: this.builtIn(wanted.scenario),
      set: wanted.set,
    };
  }

  /** The lesson moves on only once its scenario is there, so the two never disagree. */
  private async enter(study: Study, anew = false): Promise<boolean> {
    const { lesson, stage } = study;
    // The question is about the first run.
    const run = stage === "Predict" ? 0 : progressIn(this.store, lesson).run;
    const opening = this.openingOf(study, run);
    const isOpen =
      this.address === opening.place &&
      this.bench.address === opening.address &&
      this.bench.busy === "";
    if ((anew || !isOpen) && !(await this.bench.open(opening))) return false;
    [this.study, this.address] = [study, opening.place];
    this.note(lesson, { stage, run });
    return true;
  }
}
