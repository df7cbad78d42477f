// What the page and the engine say to each other: the shapes that src/teach/playground reads and writes.

export interface LessonRun {
  label: string;
  scenario: string;
  set: string[];
}

/** Its texts are HTML, made from the project's own pages. */
export interface Lesson {
  title: string;
  introduction: string;
  question: string;
  choices: { html: string; right: boolean }[];
  watch: string;
  runs: LessonRun[];
  explanation: string;
  hint: string;
  challenge: string;
}

/** What the bundler puts into the page. */
export interface Cargo {
  worker: string;
  /** WebAssembly, gzipped, in base 64. */
  engine: string;
  lessons: Lesson[];
}

export interface Diagnostic {
  error: boolean;
  /** Zero if it has none. */
  line: number;
  field: string;
  cause: string;
}

export interface BuiltIn {
  name: string;
  folder: string;
  text: string;
}

export interface TimelineStep {
  index: number;
  at: number | null;
  step: Record<string, unknown>;
}

export interface Grade {
  /** Empty unless it has been set for one. */
  student: string;
  needsName: boolean;
  task: string;
  rules: string[];
  mark: "passed" | "failed" | "disallowed";
  reasons: string[];
}

export interface Edit {
  /** As `--set` takes them. */
  set?: string[];
  /** A step's index. */
  remove?: number;
  forgetFrom?: number;
}

/** What the shell holds between lines. */
export interface Desk {
  files?: Record<string, string>;
  producer?: string;
  openFile?: string;
  endOfFile?: string;
}

export interface Requests {
  catalogue: object;
  /** `origin` is the text as it was opened, which may be a challenge. */
  play: { text: string; origin: string };
  check: { text: string };
  edit: { text: string; origin: string } & Edit;
  fuzz: { text: string; tree: number };
  personalise: { origin: string; student: string };
  handIn: { text: string; origin: string };
  shell: { text: string; origin: string; line: string; now: number; desk: Desk };
}

export interface Replies {
  catalogue: { scenarios: BuiltIn[]; releases: string[] };
  play: { diagnostics: Diagnostic[]; replay?: string; steps?: TimelineStep[]; challenge?: Grade };
  check: { diagnostics: Diagnostic[] };
  edit: { diagnostics: Diagnostic[]; text?: string; notes?: string[] };
  fuzz: { diagnostics: Diagnostic[]; runs?: number; text?: string; caveats?: string[] };
  personalise: { diagnostics: Diagnostic[]; text?: string };
  handIn: { text: string };
  /** It has a text only if the line has changed the scenario. */
  shell: { diagnostics: Diagnostic[]; output?: string; text?: string; now?: number; desk?: Desk };
}
