// Whatever a student does, the editor, the download and the picture agree, and Undo takes it back.
import assert from "node:assert/strict";
import { test } from "node:test";

import { highwater, idle, playground, withBrowser } from "./support";

const open = withBrowser();
let seed = Number(process.env.HIGHWATER_SEED ?? 1);

function below(limit) {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return Math.floor((seed / 2 ** 32) * limit);
}

const oneOf = (items) => items[below(items.length)];

// Downloads stay in the page, since 1,000 real ones would take minutes.
const prepare = `HTMLAnchorElement.prototype.click = () => {};
  const urlOf = URL.createObjectURL;
  URL.createObjectURL = (blob) => (blob.type === "application/json" && window.downloaded(blob.text()), urlOf(blob));`;

function tap(page, selector, text, share = 0) {
  return page.evaluate(
    ([selector, text, share]) => {
      const all = [...document.querySelectorAll(selector)].filter(
        (each) => !each.disabled && each.textContent.startsWith(text),
      );
      const target = all[Math.floor(share * all.length)];
      target?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
      return target !== undefined;
    },
    [selector, text, share],
  );
}

const tapAny = (page, selector) => tap(page, selector, "", below(1000) / 1000);

async function chooseAny(page, label, values) {
  const menu = page.getByLabel(label, { exact: true });
  if (await menu.isEnabled())
    await menu.selectOption(
      oneOf(values ?? (await menu.locator("option:enabled").allTextContents())),
    );
}

const edits = [
  (text) => text.replace(/"rate": \d+/, `"rate": ${1 + below(9)}`),
  (text) => `${text}// note ${below(100)}\n`,
  (text) => text.slice(0, -5),
];

const actions = {
  async fault(page) {
    await tapAny(page, ".cluster svg [role=button]");
    await page.locator(".menu[open]").waitFor();
    await tapAny(page, ".menu[open] button");
  },
  setting: (page) => chooseAny(page, oneOf(["acks", "min ISR"])),
  release: (page) => chooseAny(page, "Kafka", ["4.4", "3.9", "2.7"]),
  choose: (page) =>
    chooseAny(page, "Lesson or scenario", [
      "lesson=1",
      "lesson=3",
      "lesson=9",
      "run=lesson-acks",
      "run=challenge-acks",
    ]),
  async panel(page) {
    await tap(page, "[role=tab]", "");
    await tapAny(page, ".lesson button, .steps button, .steps + button");
  },
  key: (page) => page.keyboard.press(oneOf(["ArrowRight", "ArrowLeft", "End", "Home", ".", "+"])),
  async type(page, { editor }) {
    await page.getByRole("textbox").fill(oneOf(edits)(editor));
    await page.getByRole("textbox").blur();
  },
  typed: (page) => tapAny(page, ".editor button"),
  reload: (page) => page.reload(),
  back: (page) =>
    page.evaluate(() => navigation.canGoBack && navigation.back().finished.then(() => true)),
};

async function stateOf(page) {
  await idle(page);
  await tap(page, "[role=tab]", "JSON");
  return page.evaluate(async () => {
    const download = await new Promise((resolve) => {
      window.downloaded = resolve;
      [...document.querySelectorAll("button")]
        .find((each) => each.textContent === "Download")
        .click();
    });
    return {
      download,
      editor: document.querySelector(".cm-content").cmTile.view.state.doc.toString(),
      isSimulated: document.querySelector(".editor button:last-child").disabled,
      digest: document.querySelector("main").dataset.digest,
      place: document.querySelector(".chooser").value,
    };
  });
}

const digests = new Map();

function assertAgreement({ editor, download, isSimulated, digest }, story) {
  assert.equal(download, editor, story);
  if (!isSimulated) return;
  if (!digests.has(download))
    digests.set(download, JSON.parse(highwater(["run", "-", "--json"], download)).digest);
  assert.equal(digest, digests.get(download), story);
}

test("500 random clicks, keys, edits, reloads and Backs", async (t) => {
  const page = await open(t, playground, "", { prepare });
  const done = [];
  let [state, undone] = [await stateOf(page), 0];
  while (done.length < 500) {
    done.push(oneOf([...Object.keys(actions), "fault", "panel", "typed"]));
    const [before, story] = [state, `after ${done.length}: ${done.slice(-5).join(", ")}`];
    await actions[done.at(-1)](page, before);
    state = await stateOf(page);
    assertAgreement(state, story);
    if (["reload", "key"].includes(done.at(-1))) assert.deepEqual(state, before, story);
    if (JSON.stringify(state) === JSON.stringify(before)) continue;
    await tap(page, "button", "Undo");
    assert.deepEqual(await stateOf(page), before, `Undo ${story}`);
    await tap(page, "button", "Redo");
    assert.deepEqual(await stateOf(page), state, `Redo ${story}`);
    undone++;
  }
  assert.ok(undone > 150, `only ${undone} of them changed anything`);
});
