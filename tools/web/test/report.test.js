import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  assertAccessible,
  downloaded,
  goBack,
  highwater,
  press,
  scrub,
  shows,
  withBrowser,
  work,
} from "./support";

const open = withBrowser();

function written(args, input) {
  const file = join(work, "report.html");
  highwater([...args, "--html", file], input && JSON.stringify(input));
  return file;
}

const replica = (name) => `.replica[aria-label^="${name}"]`;

test("a report steps, plays and scrubs through a zombie leader's loss", async (t) => {
  const page = await open(t, written(["run", "lesson-acks"]));
  await page.keyboard.press("ArrowRight");
  await shows(page, ".caption", "broker-1 is cut off");
  await shows(page, ".node", "isolated");
  await page.keyboard.press("ArrowRight");
  await shows(page, ".decision", "leader 2");
  await shows(page, replica("broker-1"), "still thinks it leads");
  await page.keyboard.press("ArrowLeft");
  await shows(page, ".decision", "leader 1");

  await page.keyboard.press(" ");
  await page.locator(".message").first().waitFor({ state: "attached" });
  await shows(page, ".clock", /^[6-9]\./);
  assert.ok((await scrub(page, 0.9)) > 30);
  await shows(page, ".play", "Play");
  await shows(page, replica("broker-1"), "epoch 1");

  await press(page, /truncates orders-0/);
  await shows(page, replica("broker-1"), "104 records truncated");
  await press(page, "Follow its batch");
  for (const step of [
    "network thread",
    "request queue",
    "I/O thread",
    "page cache",
    "acknowledged",
    "drops its copy",
  ])
    await shows(page, ".entries li", step);
  await shows(page, ".stations .skipped", "Purgatory");
  await press(page, /counts the record as acknowledged/);
  await page.locator(`${replica("broker-1")} .followed`).waitFor();
  await page.keyboard.press("End");
  await page.locator(".followed").waitFor({ state: "detached" });

  await press(page, "Charts", "tab");
  await page.locator(".chart canvas").nth(3).waitFor();
  await press(page, "Light or dark");
  assert.equal(
    await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme),
    "dark",
  );
});

test("a clicked record is followed through purgatory and the followers", async (t) => {
  const page = await open(t, written(["run", "lesson-write-path"]));
  await scrub(page, 0.4);
  await page
    .locator(".log")
    .first()
    .click({ position: { x: 3, y: 5 } });
  await shows(page, "[role=tabpanel]", "The record at offset 0");
  const visited = new Set();
  for (let step = 0; step < 16; step++) {
    for (const station of await page.locator(".stations .here").allTextContents())
      visited.add(station);
    await page.keyboard.press("ArrowRight");
  }
  assert.deepEqual([...visited], await page.locator(".stations li").allTextContents());
});

test("names and notes stay text", async (t) => {
  const text = "</script><!--<script><img src=x onerror=alert`1`> @DATA@ $& \u2028.";
  const scenario = {
    name: text,
    description: text,
    duration: "5s",
    cluster: { racks: [text] },
    topics: [{ name: "orders", replication_factor: 3 }],
    producers: [{ name: text, topic: "orders", rate: 5 }],
    timeline: [{ at: "1s", do: "crash", nodes: 1, note: text }],
  };
  const page = await open(t, written(["run", "-"], scenario));
  assert.equal(await page.locator("h1").textContent(), text);
  await page.keyboard.press("ArrowRight");
  await shows(page, ".caption", "<img src=x");
  for (const tab of ["Outcome", "Record", "Scenario"]) await press(page, tab, "tab");
  assert.equal(await page.locator("img").count(), 0);
});

test("a long run on 1,000 partitions is thinned, says so, and shows the one that is asked for", async (t) => {
  const file = written(["run", "-"], {
    duration: "5m",
    cluster: { brokers: 12, racks: ["a", "b", "c"] },
    topics: [{ name: "orders", partitions: 1000, replication_factor: 3 }],
    producers: [{ name: "checkout", topic: "orders", rate: 400, keys: 100000 }],
    timeline: [{ at: "1m", do: "power_off", nodes: "rack(a)", for: "1m" }],
  });
  assert.ok(statSync(file).size < 20e6);
  const page = await open(t, file);
  await shows(page, ".thinned", "offsets and counts can show up to");
  await page.getByRole("searchbox").fill("orders-777");
  await shows(page, "[aria-label=Partition] option:checked", "orders-777");
  await scrub(page, 0.35);
  await shows(page, ".replica", "out of ISR, down");
});

test("a sweep opens on its worst verdict, and names cells by their values", async (t) => {
  const page = await open(t, written(["sweep", "under-min-isr-read", "--vary", "kafka=3.9,3.6"]));
  await shows(page, ".command", "--kafka 3.6");
  await shows(page, "pre", "There is a violation in kafka=3.6");
  await assertAccessible(page);
});

test("a group has a lane, a loss is marked in the picker, and a moment is saved as an SVG", async (t) => {
  const page = await open(
    t,
    written([
      "run",
      "lesson-groups",
      "--set",
      '/timeline/-={"at": "9s", "do": "power_off", "nodes": "brokers"}',
    ]),
  );
  await shows(page, ".timeline", "billing-0, billing-1 (generation 1)");
  await shows(page, "[aria-label=Partition]", /orders-0 ✕ \d+ lost/);
  await assertAccessible(page);
  await page.keyboard.press("ArrowRight");
  const slide = await open(t, await downloaded(page, "SVG"), "", { root: "svg" });
  await shows(slide, "text", "The controller says");
  assert.match(
    await slide.locator("text", { hasText: "broker-1" }).first().getAttribute("style"),
    /font-size:\s*1\dpx/,
  );
});

test("a sweep's report shows each cell, and the command that replays it", async (t) => {
  const page = await open(
    t,
    written([
      "sweep",
      "lesson-acks",
      "--vary",
      "acks=1,all",
      "--vary",
      "/timeline/0/at=5s..15s/5s",
    ]),
  );
  assert.equal(await page.locator(".grid button").count(), 6);
  assert.equal(await page.locator(".grid .harmed").count(), 3);
  await page.locator(".grid button").last().click();
  await shows(page, ".command", /acks=all.*at=15s/);
  await shows(page, "pre", "records are lost at 5s..15s");
});

test("a check's cell leads to its story and its replay, and Back to the matrix", async (t) => {
  const name = "<img src=x>";
  const page = await open(
    t,
    written(["check", "-"], {
      cluster: { config: { "min.insync.replicas": 2 } },
      topics: [
        { name: "sound", replication_factor: 3 },
        { name: "lonely", replication_factor: 1 },
      ],
      consumers: [{ name: "reader", topic: "sound", config: { "group.id": name } }],
    }),
  );
  await shows(page, ".answer", "1 of 3 topics can lose acknowledged records");
  await shows(page, ".matrix tbody tr:first-child th", "lonely");
  await shows(page, ".matrix th", name);
  await press(page, "✕ loss");
  await shows(page, ".story", /loses power\. \d+ acknowledged records are gone/);
  await press(page, "Watch the replay");
  await shows(page, "h1", "lonely-broker-power-loss");
  await shows(page, ".badge", "permitted-loss");
  await goBack(page);
  await shows(page, ".answer", "1 of 3 topics"); // until then the stories are still the replay's
  await page.locator(".story").waitFor();
  await page.getByRole("searchbox").fill("sound");
  assert.equal(await page.getByRole("button", { name: "✕ loss" }).count(), 0);
});
