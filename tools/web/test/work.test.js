// Nothing that a student has done in the playground is lost.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import {
  downloaded,
  goBack,
  playground,
  press,
  scrub,
  shows,
  typeOver,
  withBrowser,
} from "./support";

const open = withBrowser();

const fiveBrokers = JSON.stringify({
  name: "mine",
  duration: "10s",
  cluster: { brokers: 5 },
  topics: [{ name: "orders", replication_factor: 3 }],
  producers: [{ name: "checkout", topic: "orders", rate: 5 }],
});
const halfTyped = '{"name": "half typed';

const chooser = (page) => page.getByLabel("Lesson or scenario");
const downloadedText = async (page) => readFileSync(await downloaded(page), "utf8");
const gone = (page, selector, hasText) =>
  page.locator(selector, { hasText }).waitFor({ state: "detached" });

async function choose(page, address) {
  await chooser(page).selectOption(address);
  await page.waitForURL((url) => url.hash === `#${address}`);
}

async function chooseOwn(page) {
  await choose(page, await page.locator('[label="Your work"] option').getAttribute("value"));
}

async function crash(page, broker) {
  await press(page, new RegExp(`^${broker}(?! to)`));
  await press(page, /^Crash/);
  await shows(page, ".node.down", broker);
}

async function type(page, text) {
  await press(page, "JSON", "tab");
  await typeOver(page, text);
  await page.locator("button:enabled", { hasText: "Discard" }).waitFor();
}

async function editorShows(page, text) {
  await press(page, "JSON", "tab");
  await shows(page, ".cm-content", text);
}

test("a prediction, an answer and a tick outlast rereading, Back and a reload", async (t) => {
  const page = await open(t, playground, "#lesson=3");
  await page.getByLabel(/Nothing unusual/).check();
  await press(page, "4 Challenge");
  await shows(page, ".grade", "Not solved yet");
  await scrub(page, 0.15);
  await press(page, /^broker-1/);
  await press(page, /^Isolate from servers/);
  await shows(page, ".steps", "isolate broker-1");
  await page.getByLabel(/^acks/).selectOption("1");
  await shows(page, ".grade", "Solved");
  const answer = await downloadedText(page);

  await press(page, "1 Predict");
  assert.ok(await page.getByLabel(/Nothing unusual/).isChecked());
  await press(page, "4 Challenge");
  await shows(page, ".steps", "isolate broker-1");
  await choose(page, "lesson=5");
  await goBack(page);
  await shows(page, ".steps", "isolate broker-1");
  await page.reload();
  await shows(page, ".grade", "Solved");
  assert.equal(await downloadedText(page), answer);
  await press(page, "3 Explain");
  await shows(page, ".answer", "You were right");

  const later = await open(t, playground, "", { beside: page });
  await shows(later, ".answer", "You were right");
  await shows(later, ".chooser option", "acknowledgement means ✓");
});

test("changes outlast choosing and opening other scenarios", async (t) => {
  const page = await open(t, playground, "#run=lesson-acks");
  await crash(page, "broker-3");
  const file = { name: "a.json", mimeType: "text/plain", buffer: Buffer.from(fiveBrokers) };
  await page.getByLabel("Open").setInputFiles(file);
  await crash(page, "broker-5");
  await choose(page, "run=lesson-acks");
  await shows(page, ".steps", "crash broker-3");
  await shows(page, ".chooser option", "lesson-acks (changed)");
  await page.reload();
  await chooseOwn(page);
  await shows(page, ".steps", "crash broker-5");
});

test("a lesson's run plays unchanged, and the student's variant is kept", async (t) => {
  const page = await open(t, playground, "#lesson=3");
  await crash(page, "broker-3");
  await press(page, "2 Run");
  await press(page, "▶ acks=1");
  await shows(page, ".toast", "Your work");
  assert.doesNotMatch(await downloadedText(page), /crash/);
  await chooseOwn(page);
  await shows(page, ".steps", "crash broker-3");
});

test("a click builds on typed JSON, and the open editor follows it", async (t) => {
  const page = await open(t, playground, "#run=lesson-acks");
  await type(page, fiveBrokers);
  await crash(page, "broker-2");
  await shows(page, ".node", "broker-5");
  await shows(page, ".cm-content", '"crash"');
  await page.getByRole("textbox").press("Control+End");
  await page.keyboard.type("// more");
  await press(page, "Simulate this");
  await page.locator("button:disabled", { hasText: "Discard" }).waitFor();
  assert.match(await downloadedText(page), /"crash"[^]*\/\/ more$/);

  await press(page, "Undo");
  await press(page, "Undo");
  await shows(page, ".cm-content", fiveBrokers);
  await press(page, "Undo");
  await shows(page, ".cm-content", "lesson-acks");
  await press(page, "Redo");
  await shows(page, ".cm-content", fiveBrokers);
});

test("JSON with an error outlasts clicks and a reload, and is downloaded and shared", async (t) => {
  const page = await open(t, playground, "#run=lesson-acks");
  await type(page, halfTyped);
  await page.getByLabel(/^acks/).selectOption("all");
  await shows(page, ".toast", "Fix or discard");
  await press(page, /^OK$/);
  assert.equal(await page.getByLabel(/^acks/).inputValue(), "1");
  await press(page, "Faults", "tab");
  await press(page, /^Remove/);
  await shows(page, ".toast", "Simulate or discard");
  await page.reload();
  await shows(page, ".strip", "not simulated yet");
  assert.equal(await downloadedText(page), halfTyped);

  await press(page, "Share");
  await page.waitForURL(/#scenario=/);
  await editorShows(await open(t, playground, new URL(page.url()).hash), halfTyped);
});

test("work that follows Share outlasts a reload", async (t) => {
  const page = await open(t, playground, "#run=lesson-acks");
  await press(page, "Share");
  await page.waitForURL(/#scenario=/);
  await crash(page, "broker-3");
  await page.reload();
  await shows(page, ".steps", "crash broker-3");
});

test("a link that an earlier release shared opens, and keeps its challenge's rules", async (t) => {
  const answer = JSON.parse(fiveBrokers);
  const origin = { ...answer, expect: { lost: { min: 1 } }, challenge: { may_do: ["crash"] } };
  const parts = [answer, origin].map((each) =>
    gzipSync(JSON.stringify(each)).toString("base64url"),
  );
  const page = await open(t, playground, `#scenario=${parts.join(".")}`);
  await crash(page, "broker-4");
  await page.reload();
  await shows(page, ".steps", "crash broker-4");
  await shows(page, ".grade", "Not solved yet");
});

test("two tabs keep each other's work", async (t) => {
  const one = await open(t, playground, "#lesson=3");
  const other = await open(t, playground, "#lesson=3", { beside: one });
  await one.getByLabel(/Nothing unusual/).check();
  await other.locator("input:checked").waitFor();
  for (const page of [one, other]) {
    await press(page, "4 Challenge");
    await shows(page, ".grade", "Not solved yet");
  }
  await crash(one, "broker-2");
  await shows(other, ".chooser option", "challenge-acks (changed)");
  await crash(other, "broker-3");
  await shows(other, ".toast", "Another tab");

  await one.reload();
  await shows(one, ".steps", "crash broker-3");
  await press(one, "3 Explain");
  await shows(one, ".answer", "You were right");
  await chooseOwn(one);
  await shows(one, ".steps", "crash broker-2");
  await shows(one, ".grade", "Not solved yet");
});

test("a draft that no longer plays waits in the editor", async (t) => {
  const page = await open(t, playground, "#run=lesson-acks");
  await crash(page, "broker-3");
  await page.evaluate(() => {
    const key = "highwater/1/draft/run=lesson-acks";
    localStorage[key] = localStorage[key].replace("crash", "retired_action");
    localStorage["highwater/1/draft/run=lesson-isr"] = "{ cut sho";
    localStorage["highwater/1/progress/challenge-acks"] = "null";
  });
  for (let reloads = 0; reloads < 2; reloads++) {
    await page.reload();
    await shows(page, ".toast", "did not play");
    assert.match(await downloadedText(page), /retired_action/);
  }
  await type(page, (await downloadedText(page)).replace("retired_action", "crash"));
  await press(page, "Simulate this");
  await shows(page, ".node.down", "broker-3");
  await choose(page, "run=lesson-isr");
  await choose(page, "lesson=3");
});

test("without storage the page says so, and keeps work while it is open", async (t) => {
  const prepare = `Object.defineProperty(window, "localStorage", {
    get() { throw new DOMException("Denied", "SecurityError"); } })`;
  const page = await open(t, playground, "#run=lesson-acks", { prepare });
  await shows(page, ".strip", "not being saved");
  await crash(page, "broker-3");
  await choose(page, "lesson=2");
  await choose(page, "run=lesson-acks");
  await shows(page, ".steps", "crash broker-3");
});

test("full storage is told of, and catches up once there is room", async (t) => {
  const page = await open(t, playground, "#run=lesson-acks");
  await page.evaluate(() => {
    for (let size = 1 << 23; size >= 1; size >>= 1) {
      try {
        localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size);
      } catch {
        // A smaller piece may fit.
      }
    }
  });
  await crash(page, "broker-3");
  await shows(page, ".strip", "not being saved");
  await page.evaluate(() => localStorage.removeItem("filler"));
  await choose(page, "lesson=2");
  await gone(page, ".strip", "not being saved");
  await page.reload();
  await choose(page, "run=lesson-acks");
  await shows(page, ".steps", "crash broker-3");
});

test("Start over drops one scenario's changes, or all that is Highwater's", async (t) => {
  const page = await open(t, playground, "#run=lesson-acks");
  await crash(page, "broker-3");
  await press(page, "start over");
  await press(page, /^This scenario/);
  await gone(page, ".steps li", "crash");
  await gone(page, ".chooser option", "(changed)");
  await press(page, "Undo");
  await shows(page, ".chooser option", "lesson-acks (changed)");

  await page.evaluate(() => localStorage.setItem("another page's", "kept"));
  await press(page, "start over");
  await Promise.all([page.waitForEvent("load"), press(page, /^Erase everything/)]);
  await shows(page, ".lesson h2", "1. Topics");
  await gone(page, ".chooser option", "(changed)");
  assert.equal(await page.evaluate(() => localStorage.getItem("another page's")), "kept");
});

test("a lecturer's challenge keeps its rules through Download and Open", async (t) => {
  const challenge = {
    ...JSON.parse(fiveBrokers),
    expect: { lost: { min: 1 } },
    challenge: { may_do: ["crash"], most_faults: 1 },
  };
  const page = await open(t, playground);
  const file = {
    name: "a.json",
    mimeType: "text/plain",
    buffer: Buffer.from(JSON.stringify(challenge)),
  };
  await page.getByLabel("Open").setInputFiles(file);
  await crash(page, "broker-4");
  const elsewhere = await open(t, playground);
  await elsewhere.getByLabel("Open").setInputFiles(await downloaded(page));
  await shows(elsewhere, ".grade", "Not solved yet");
  await crash(elsewhere, "broker-5");
  await shows(elsewhere, ".grade", "It has 2 faults");
});

test("all work is exported, and opens in another browser", async (t) => {
  const page = await open(t, playground, "#lesson=3");
  await page.getByLabel(/Nothing unusual/).check();
  await crash(page, "broker-3");
  await press(page, "start over");
  const elsewhere = await open(t, playground, "#lesson=3");
  await crash(elsewhere, "broker-2");
  await elsewhere.getByLabel("Open").setInputFiles(await downloaded(page, /^Export everything/));
  await shows(elsewhere, ".node.down", "broker-3");
  assert.ok(await elsewhere.getByLabel(/Nothing unusual/).isChecked());
  await chooseOwn(elsewhere);
  await shows(elsewhere, ".steps", "crash broker-2");
});
