import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";

import {
  assertAccessible,
  idle,
  downloaded,
  highwater,
  playground,
  press,
  root,
  scrub,
  shows,
  typeOver,
  withBrowser,
} from "./support";

const open = withBrowser();

test("it is under 3 MB", () => assert.ok(statSync(playground).size < 3e6));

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
  await shows(page, ".grade", "acknowledged records lost had to be at least 1, and not 0");
  await page.getByLabel("min ISR").selectOption("1");
  await shows(page, ".grade", "Against the rules");
  await page.getByLabel("min ISR").selectOption("2");
  await shows(page, ".grade", "Not solved yet");
  await page.getByLabel(/^acks/).selectOption("1");
  await shows(page, ".grade", "Solved");
  assert.match(highwater(["grade", "challenge-acks", await downloaded(page)]), /,passed,/);

  await press(page, "Next lesson");
  await shows(page, ".lesson h2", "4. The high watermark");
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

  await page.locator('.link[aria-label="Link broker-2 to broker-3"] .grip').click({ force: true });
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
  await typeOver(page, '{\n"timeline": [\n{"at": "1s", "do": "crsh", "nodes": 1}]}');
  await shows(page, ".problems", 'Line 3: unknown action "crsh"; did you mean "crash"?');
  await shows(page, ".cm-lintRange-error", "crsh");
  assert.ok(await page.getByRole("button", { name: "Simulate this" }).isDisabled());
  await typeOver(page, '{"cluster": {"brokers": 5}}');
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
  const page = await open(t, playground, "#scenario=H4sIAAAA", { mayLog: /ReadableStream/ });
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
  await shows(page, ".toast", "were left out");
});

test("a wrong prediction stands beside the answer, and Predict shows the first run", async (t) => {
  const page = await open(t, playground, "#lesson=3");
  await page.getByLabel(/^Errors, until/).check();
  await press(page, "3 Explain");
  await shows(page, ".answer", /Not quite You chose: Errors[^]*What happens: Nothing unusual/);
  await press(page, "▶ acks=all");
  await shows(page, ".node", "acks=all");
  await press(page, "1 Predict");
  await shows(page, ".node", "acks=1");
  const term = page.locator(".lesson dfn", { hasText: "in-sync replica" });
  await term.click();
  assert.match(
    await term.evaluate((each) => getComputedStyle(each, "::after").content),
    /data-meaning|waits for/,
  );
});

test("a change drops the description, and another release says what it brings", async (t) => {
  const page = await open(t, playground, "#run=lesson-elections");
  assert.match(readFileSync(await downloaded(page), "utf8"), /"description"/);
  await page.getByLabel("Kafka", { exact: true }).selectOption("2.7");
  await shows(page, ".toast", /ZooKeeper.*crash at 5s now hits a broker.*acks is now 1/);
  assert.doesNotMatch(readFileSync(await downloaded(page), "utf8"), /"description"/);
});

test("after a menu the arrows move the time, and a link is cut by keyboard", async (t) => {
  const page = await open(t, playground, "#run=lesson-acks");
  await page.getByLabel("acks", { exact: true }).focus();
  await page.keyboard.press("ArrowRight");
  await shows(page, ".clock", "5.000s");
  assert.equal(await page.getByLabel("acks", { exact: true }).inputValue(), "1");
  await page.getByRole("button", { name: "Link broker-2 to broker-3" }).focus();
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: /^Cut/ }).focus();
  await page.keyboard.press("Enter");
  await shows(page, ".steps", "cut from broker-2 to broker-3");
});

test("Kafka's quickstart runs in the Shell tab, and goes into the scenario", async (t) => {
  const page = await open(t, playground, "#run=lesson-acks");
  await press(page, "Shell", "tab");
  await page
    .getByLabel("Command")
    .fill(readFileSync(`${root}tests/inputs/shell/quickstart`, "utf8").trim());
  await page.getByLabel("Command").press("Enter");
  await shows(
    page,
    ".terminal",
    /from-beginning.*\nThis is my first event\nThis is my second event/,
  );
  await shows(page, ".node", "console-consumer-1");
  assert.match(readFileSync(await downloaded(page), "utf8"), /This is my second event/);
});

test("the Shell tab's back and undo leave a challenge's own steps", async (t) => {
  const page = await open(t, playground, "#run=challenge-min-isr");
  await press(page, "Shell", "tab");
  await page
    .getByLabel("Command")
    .fill("wait 6s\ncrash 1\nback to 5s\npause 1\nwait 2s\nundo\nsteps");
  await page.getByLabel("Command").press("Enter");
  await shows(
    page,
    ".terminal",
    /5\.001s> steps\n.*"stop".*\n.*"stop".*\n.*"expect".*\n.*"pause".*\n5\.001s>/,
  );
});

test("a student's variant is graded as theirs alone", async (t) => {
  const page = await open(t, playground, "#run=challenge-unclean-election");
  await page.getByText("Get your own variant").click();
  await page.getByLabel("Your name").fill("student 7");
  await press(page, "Start my variant");
  await shows(page, ".grade", "Set for student 7");
  await page.getByLabel("min ISR").selectOption("2");
  await shows(page, ".grade", "Solved");
  const grade = ["grade", "challenge-unclean-election", await downloaded(page), "--student"];
  assert.match(highwater([...grade, "Student  7"]), /,passed,/);
  assert.match(highwater([...grade, "student 8"]), /,disallowed,/);
});

test("a click breaks the broker of the right cluster, and moves a client", async (t) => {
  const page = await open(t, playground, "#run=lesson-mirroring");
  await scrub(page, 0.2);
  await press(page, /^west\/broker-1/);
  await press(page, /^Crash/);
  await shows(page, ".steps", "crash west/broker-1");
  await press(page, /^checkout/);
  await press(page, /^Fail over to west/);
  await shows(page, ".steps", "fail_over checkout to west");
  await idle(page);
  await assertAccessible(page);
  const { failovers } = JSON.parse(highwater(["run", await downloaded(page), "--json"]));
  assert.deepEqual(failovers[0].clients, ["checkout"]);
});

test("every tab is accessible, in light and in dark", async (t) => {
  const page = await open(t, playground, "#lesson=12");
  for (const tab of ["Lesson", "Outcome", "Events", "Record", "Charts", "Shell", "JSON"]) {
    await press(page, tab, "tab");
    await assertAccessible(page);
  }
  await press(page, "Light or dark");
  await assertAccessible(page);
  assert.notEqual(
    await page.locator(".cm-editor").evaluate((each) => getComputedStyle(each).backgroundColor),
    "rgb(255, 255, 255)",
  );
  await press(page, "Lesson", "tab");
  await press(page, "4 Challenge");
  await idle(page);
  await press(page, /^broker-1/);
  await assertAccessible(page);
});
