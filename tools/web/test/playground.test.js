import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";

import { downloaded, highwater, playground, press, scrub, shows, withChromium } from "./support";

const open = withChromium();

test("it is under 5 MB", () => assert.ok(statSync(playground).size < 5e6));

test("every built-in scenario has the digest that it has natively", async (t) => {
  const page = await open(t, playground);
  const digests = await page.evaluate(async () => {
    const cargo = JSON.parse(document.getElementById("data").textContent);
    const bytes = Uint8Array.from(atob(cargo.engine), (letter) => letter.charCodeAt(0));
    const unzipped = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    const worker = new Worker(URL.createObjectURL(new Blob([cargo.worker])));
    worker.postMessage(await new Response(unzipped).arrayBuffer());
    const ask = (request) =>
      new Promise((resolve) => {
        worker.onmessage = ({ data }) => resolve(JSON.parse(data));
        worker.postMessage(JSON.stringify(request));
      });
    const found = {};
    for (const { name, text } of (await ask({ do: "catalogue" })).scenarios) {
      const { replay, failure } = await ask({ do: "play", text, origin: "{}" });
      const { digest, verdict, records } = JSON.parse(replay ?? "{}");
      found[name] = failure ?? { digest, verdict, records };
    }
    return found;
  });
  const names = [...highwater(["list"]).matchAll(/^ {2}(\S+)/gm)].map(([, name]) => name);
  const native = names.map((name) => {
    const { digest, verdict, records } = JSON.parse(highwater(["run", name, "--json"]));
    return [name, { digest, verdict, records }];
  });
  assert.ok(names.length > 100);
  assert.deepEqual(digests, Object.fromEntries(native));
});

test("a student finishes a lesson, and the answer passes `grade` too", async (t) => {
  const page = await open(t, playground);
  await page.getByLabel("Lesson or scenario").selectOption("lesson=3");
  await page.getByLabel(/Nothing unusual/).check();
  await press(page, "Next: Run");
  await press(page, "▶ acks=1");
  await shows(page, ".play", "Pause");
  await press(page, "Next: Explain");
  await shows(page, ".answer", "You were right");
  await press(page, "Next: Challenge");
  await shows(page, ".grade", "Not solved yet");

  await scrub(page, 0.15);
  await press(page, /^broker-1/);
  await press(page, /^Isolate from servers/);
  await shows(page, ".steps", "isolate broker-1");
  await shows(page, ".grade", "lost: expected at least 1, found 0");
  await page.getByLabel("min ISR").selectOption("1");
  await shows(page, ".grade", "Against the rules");
  await press(page, "Undo");
  await page.getByLabel(/^acks/).selectOption("1");
  await shows(page, ".grade", "Solved");
  assert.match(highwater(["grade", "challenge-acks", await downloaded(page)]), /,passed,/);

  await press(page, "Next lesson");
  await shows(page, ".lesson h2", "4. The high watermark");
  assert.ok(await page.getByRole("button", { name: "Undo" }).isDisabled());
  await shows(page, ".chooser option", "acknowledgement means ✓");
});

test("a leader is crashed by a click, and the run can be rewound, changed and shared", async (t) => {
  const page = await open(t, playground, "#run=acks-all");
  await press(page, /^Forget all/);
  await shows(page, "[role=tabpanel]", "No faults yet");
  const at = await scrub(page, 0.2);
  await press(page, /★ leader/);
  await press(page, /^Crash/);
  await shows(page, ".node.down", "broker-1");
  await page.keyboard.press("End");
  await shows(page, ".decision", "leader 2");
  assert.ok((await scrub(page, 0.1)) < at);
  await shows(page, ".decision", "leader 1");

  await page.locator('.link[aria-label="broker-2 to broker-3"] .grip').click({ force: true });
  await press(page, /^Cut/);
  await shows(page, ".link.broken", "cut");
  await page.getByLabel(/^Kafka/).selectOption({ index: 20 });
  await shows(page, ".node", "zookeeper-1");

  await press(page, "Share");
  await page.waitForURL(/#scenario=/);
  const shared = await open(t, playground, new URL(page.url()).hash);
  await shows(shared, ".steps", "crash broker-1");
  const mine = readFileSync(await downloaded(page), "utf8");
  assert.equal(readFileSync(await downloaded(shared), "utf8"), mine);
  await press(shared, /^Remove crash/);
  await shared.locator(".steps li", { hasText: "crash" }).waitFor({ state: "detached" });
});

test("errors show in place, and a change that is refused loses nothing", async (t) => {
  const page = await open(t, playground, "#run=lesson-page-cache");
  await press(page, "JSON", "tab");
  const editor = page.getByRole("textbox");
  await editor.fill('{\n"timeline": [\n{"at": "1s", "do": "crsh", "nodes": 1}]}');
  await shows(page, ".problems", 'Line 3: unknown action "crsh"; did you mean "crash"?');
  await shows(page, ".cm-lintRange-error", "crsh");
  assert.ok(await page.getByRole("button", { name: "Simulate this" }).isDisabled());
  await editor.fill('{"cluster": {"brokers": 5}}');
  await press(page, "Simulate this");
  await shows(page, ".node", "broker-5");
  await shows(page, ".logs", "There are no partitions");

  await page
    .getByLabel("Open")
    .setInputFiles({ name: "a.json", mimeType: "text/plain", buffer: Buffer.from("{\n[") });
  await shows(page, ".toast", "Line 2");
  await shows(page, ".node", "broker-5");
});

test("a damaged link says so, and opens the first lesson", async (t) => {
  const page = await open(t, playground, "#scenario=H4sIAAAA");
  await shows(page, ".toast", "This link is damaged");
  await shows(page, ".lesson h2", "1. Topics");
});

test("the fuzzer finds a loss that the program replays", async (t) => {
  const page = await open(t, playground, "#run=lesson-high-watermark");
  await press(page, "Fuzz");
  await shows(page, ".toast", "Found within");
  const { records } = JSON.parse(highwater(["run", await downloaded(page), "--json"]));
  assert.ok(records.lost > 0);
  await shows(page, "[role=tabpanel]", `${records.lost} of`);
});
