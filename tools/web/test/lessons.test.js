// A figure in a lesson is followed by a mark such as <!--2/records/lost-->: the second run's result
// has it at that pointer. Below /scenario is the scenario, with its defaults filled in.
import assert from "node:assert/strict";
import { test } from "node:test";

import { readTerms } from "../scripts/glossary";
import { readLessons, readPages, runsIn } from "../scripts/lessons";
import { highwater } from "./support";

const figure = /(?<![\w.=/-])(\d[\d,]*(?:\.\d+)?)(ms|s)?(?!\w)(?:<!--(\d)(\/\S+?)-->)?/g;
const milliseconds = { ms: 1, s: 1000 };

function factsOf({ scenario, set }) {
  const args = [scenario, ...set.flatMap((each) => ["--set", each])];
  return {
    ...JSON.parse(highwater(["run", ...args, "--json"])),
    scenario: JSON.parse(highwater(["validate", ...args, "--resolved"])),
  };
}

/** Results and configs have times in milliseconds, and steps have them with a unit. */
function numberAt(facts, pointer) {
  const value = pointer
    .split("/")
    .slice(1)
    .reduce((json, key) => json?.[key], facts);
  const [, digits, unit] =
    /^([\d.]+)(ms|s)?$/.exec(String(value)) ?? assert.fail(`${pointer} is ${value}`);
  return Number(digits) * (milliseconds[unit] ?? 1);
}

function wrongFigures(markdown, facts) {
  const prose = markdown.replace(/```[^]*?```|`.*?`|Kafka\s\d+\.\d+/g, "");
  return [...prose.matchAll(figure)].flatMap(([stated, digits, unit, run, pointer]) => {
    if (!pointer) return [`${stated} has no mark`];
    const found = numberAt(facts[run - 1], pointer) / (milliseconds[unit] ?? 1);
    const rounded = found.toFixed(digits.split(".")[1]?.length ?? 0);
    return rounded === digits.replaceAll(",", "") ? [] : [`${stated} is ${found}`];
  });
}

test("a figure that is wrong or has no mark is noticed", () => {
  const text = "1.3s<!--1/at--> 1.2s<!--1/at--> and 7 records of broker-1";
  assert.deepEqual(wrongFigures(text, [{ at: 1260 }]), [
    "1.2s<!--1/at--> is 1.26",
    "7 has no mark",
  ]);
});

const lessons = readLessons();
test("the course has at least ten lessons", () => assert.ok(lessons.length >= 10));

test("no position of a choice is right more than five times", () => {
  const places = lessons.map(({ choices }) => choices.findIndex(({ right }) => right));
  for (const place of places) assert.ok(places.filter((each) => each === place).length <= 5);
});

test("each word of the glossary is taught, in bold, where the course first uses it", () => {
  const course = readPages()
    .flatMap(({ sections }) => Object.values(sections))
    .join("")
    .replace(/```[^]*?```|<!--.*?-->/g, "");
  const isBold = (at) => course.slice(0, at).split("**").length % 2 === 0;
  const taught = new Set();
  const early = readTerms()
    .map((term) => ({ ...term, at: course.search(term.pattern) }))
    .sort((one, other) => one.at - other.at)
    .filter(
      ({ at, meaning }) => at >= 0 && !(isBold(at) ? taught.add(meaning) : taught.has(meaning)),
    );
  assert.deepEqual(
    early.map(({ at }) => course.slice(at - 30, at + 30)),
    [],
  );
});

readPages().forEach(({ file, sections }, place) => {
  test(`${file} states only what its runs show`, () => {
    const { choices, challenge } = lessons[place];
    assert.equal(choices.filter(({ right }) => right).length, 1);

    const [task, ...rest] = sections.Challenge.trim().split("\n\n");
    const { description } = JSON.parse(highwater(["validate", challenge, "--resolved"]));
    assert.equal(task.replaceAll("\n", " "), description);

    const text = Object.values({ ...sections, Challenge: rest.join("\n") }).join("\n");
    assert.match(sections.Explain, /<!--\d\//);
    assert.deepEqual(wrongFigures(text, runsIn(sections.Run).map(factsOf)), []);
  });
});
