// Reads the course's pages, which serve both as documentation and as the playground's lessons.
import { marked } from "marked";
import { readdirSync, readFileSync } from "node:fs";

import type { Lesson, LessonRun } from "../src/playground/protocol";
import { withDefinitions } from "./glossary";

const folder = new URL("../../../docs/course/", import.meta.url);

export interface LessonPage {
  file: string;
  title: string;
  /** Markdown, by heading. What stands before the first has the empty one. */
  sections: Record<string, string | undefined>;
}

export function readPages(): LessonPage[] {
  const files = readdirSync(folder).filter((file) => /^\d+-.*\.md$/.test(file));
  return files.sort().map((file) => {
    const [, title = "", body = ""] =
      /^# (.*)\n([^]*)/.exec(readFileSync(new URL(file, folder), "utf8")) ?? [];
    const [introduction = "", ...parts] = body.split(/^## /m);
    const sections = parts.map((part) => [
      part.slice(0, part.indexOf("\n")),
      part.slice(part.indexOf("\n")),
    ]);
    return {
      file,
      title,
      sections: Object.fromEntries([["", introduction], ...sections]) as Record<string, string>,
    };
  });
}

/** Each line of the form `highwater run NAME [--set KEY=VALUE]...  # label`. */
export function runsIn(markdown: string): LessonRun[] {
  return [...markdown.matchAll(/^highwater run (\S+)(.*?)\s*# (.*)$/gm)].map(
    ([, scenario = "", flags = "", label = ""]) => ({
      scenario,
      label,
      set: [...flags.matchAll(/--set (\S+)/g)].map(([, setting = ""]) => setting),
    }),
  );
}

/** Without commands, which become buttons, and without the marks that the tests read. */
function html(markdown: string): string {
  return marked.parse(markdown.replace(/```sh[^]*?```|<!--.*?-->/g, ""), { async: false });
}

function prose(markdown: string): string {
  return withDefinitions(html(markdown));
}

function lessonOf({ file, title, sections }: LessonPage): Lesson {
  const section = (heading: string): string => {
    const text = sections[heading];
    if (text === undefined) throw new Error(`docs/course/${file} has no section "${heading}"`);
    return text;
  };
  const [question = "", ...choices] = section("Predict").split(/^- /m);
  return {
    title,
    introduction: prose(section("")),
    question: prose(question),
    choices: choices.map((choice) => ({
      html: html(choice).replace(/<\/?p>/g, ""),
      right: choice.includes("<!--right-->"),
    })),
    watch: prose(section("Run")),
    runs: runsIn(section("Run")),
    explanation: prose(section("Explain")),
    // Its first paragraph is the task, which the engine gives as it is set for the student.
    hint: prose(
      section("Challenge")
        .trim()
        .replace(/^[^]*?\n\n/, ""),
    ),
    challenge: /^highwater shell (\S+)/m.exec(section("Challenge"))?.[1] ?? "",
  };
}

export function readLessons(): Lesson[] {
  return readPages().map(lessonOf);
}
