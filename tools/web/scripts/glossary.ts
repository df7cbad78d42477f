// Reads Kafka's words from the glossary, for the lessons to show on hover or tap.
import { readFileSync } from "node:fs";

export interface Term {
  word: string;
  meaning: string;
  /** It takes a plural too. */
  pattern: RegExp;
}

export function readTerms(): Term[] {
  const page = readFileSync(new URL("../../../docs/glossary.md", import.meta.url), "utf8");
  const rows = [...(page.split(/^## /m)[1] ?? "").matchAll(/^\| (.+) \| (.+) \|$/gm)].slice(1);
  return rows.flatMap(([, words = "", meaning = ""]) =>
    words.split(", ").map((word) => ({
      word,
      meaning: meaning.replace(/[`*]/g, ""),
      pattern: new RegExp(
        `(?<![\\w.-])${word.replaceAll(" ", "\\s+")}(e?s)?(?![\\w-]|\\.\\w)`,
        "i",
      ),
    })),
  );
}

/** Each word's first use. Of two that begin together, the longer counts. */
export function withDefinitions(html: string): string {
  const terms = readTerms().sort((one, other) => other.word.length - one.word.length);
  const any = new RegExp(`<[^>]*>|${terms.map(({ pattern }) => pattern.source).join("|")}`, "gi");
  const defined = new Set<Term>();
  return html.replace(any, (text) => {
    const term = terms.find(({ pattern }) => pattern.exec(text)?.[0] === text);
    if (!term || defined.has(term)) return text;
    defined.add(term);
    return `<dfn tabindex="0" data-meaning="${term.meaning.replaceAll('"', "&quot;")}">${text}</dfn>`;
  });
}
