// A report of several clusters.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { menuFor } from "../src/playground/choices";
import { assertAccessible, highwater, press, shows, withBrowser, work } from "./support";

const open = withBrowser();

function written(...changes) {
  const file = join(work, "clusters.html");
  highwater([
    "run",
    "lesson-mirroring",
    ...changes.flatMap((each) => ["--set", each]),
    "--html",
    file,
  ]);
  return file;
}

const node = (name) => `.node[aria-label^="${name}"]`;

/** The names of the clusters whose frames hold the middle of that node. */
async function framesAround(page, name) {
  const { x, y, width, height } = await page.locator(`${node(name)} rect`).boundingBox();
  const names = [];
  for (const frame of await page.locator(".site").all()) {
    const box = await frame.boundingBox();
    const [left, top] = [x + width / 2 - box.x, y + height / 2 - box.y];
    if (left > 0 && left < box.width && top > 0 && top < box.height)
      names.push(await frame.locator(".name").textContent());
  }
  return names;
}

async function goTo(page, second) {
  for (const key of ["Home", ...Array(second).fill(".")]) await page.keyboard.press(key);
  await shows(page, ".clock", `${second}.000s`);
}

for (const [screen, viewport] of [
  ["desktop", { width: 1280, height: 720 }],
  ["phone", { width: 390, height: 844 }],
]) {
  test(`on a ${screen}, clients move to west, and the mirror stands between the two`, async (t) => {
    const page = await open(t, written("/clusters/1/kafka=3.9"));
    await page.setViewportSize(viewport);
    await shows(page, ".site", /west\s*Kafka 3\.9/);
    await shows(page, ".bar.fault", "east – west cut");
    await goTo(page, 22);
    assert.deepEqual(await framesAround(page, "east/broker-1"), ["east"]);
    assert.deepEqual(await framesAround(page, "west/broker-1"), ["west"]);
    assert.deepEqual(await framesAround(page, "mm2"), []);
    assert.deepEqual(await framesAround(page, "checkout"), ["east"]);
    await shows(page, node("mm2"), /25\d behind\s*oldest 7\.\d+ s/);
    await goTo(page, 23);
    assert.deepEqual(await framesAround(page, "checkout"), ["west"]);
    await goTo(page, 1);
    assert.deepEqual(await framesAround(page, "checkout"), ["east"]);
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });
}

test("a partition's roles are shown on its own cluster's brokers alone", async (t) => {
  const page = await open(t, written());
  const leaders = () =>
    page
      .locator(".node.leads")
      .evaluateAll((all) => all.map((each) => each.getAttribute("aria-label").split(",")[0]));
  assert.deepEqual(await leaders(), ["east/broker-1"]);
  await page.getByLabel("Partition", { exact: true }).selectOption("west/orders-0");
  await page.locator(`${node("west/broker-3")}.leads`).waitFor();
  assert.deepEqual(await leaders(), ["west/broker-3"]);
  const offered = await page.locator('optgroup[label="west"] option').allTextContents();
  assert.ok(offered.includes("west/east.orders-0"));
  assert.deepEqual(
    offered.filter((name) => /^east|heartbeats|\.internal/.test(name)),
    [],
  );
});

test("the outcome has the mirror and the fail-over, as the result has them", async (t) => {
  const page = await open(t, written());
  const { mirrors, failovers } = JSON.parse(highwater(["run", "lesson-mirroring", "--json"]));
  await shows(page, ".crossing", `${mirrors[0].mirrored.toLocaleString("en-US")}mirrored`);
  await shows(page, ".crossing", `${failovers[0].left_behind}left behind`);
  await page.locator(".crossing button").click();
  await shows(page, ".clock", "23.000s");
  await assertAccessible(page);
  await press(page, "Follow its batch");
  await shows(page, ".entries li", "the other cluster acknowledges that copy to mm2");
  await press(page, "Charts", "tab");
  await shows(page, ".chart", "Mirror lag, in records");
});

test("each choice of the playground's menu is a valid step, on what was clicked", async (t) => {
  const page = await open(t, written());
  const run = JSON.parse(await page.locator("#data").textContent());
  const index = (name) => run.nodes.findIndex((each) => each.name === name);
  const stepsOn = (subject, second) =>
    menuFor(run, subject, second * 1e6)[1].map(({ step }) => step);
  const destinations = (subject, second) =>
    stepsOn(subject, second).flatMap((step) => (step.do === "fail_over" ? [step.to] : []));

  const broker = { nodes: [index("west/broker-2")] };
  assert.deepEqual(
    new Set(stepsOn(broker, 5).map(({ nodes }) => nodes)),
    new Set(["west/broker-2"]),
  );
  const client = { nodes: [index("checkout")] };
  assert.deepEqual([destinations(client, 5), destinations(client, 25)], [["west"], ["east"]]);
  const mirror = { nodes: [index("mm2")] };
  assert.deepEqual([destinations(mirror, 5), destinations({ cluster: 1 }, 5)], [[], []]);

  const link = { nodes: [index("east/broker-1"), index("mm2")] };
  const timeline = [broker, client, mirror, link, { cluster: 0 }]
    .flatMap((subject) => stepsOn(subject, 5))
    .map((step) => ({ at: "5s", ...step }));
  assert.match(
    highwater(["validate", "lesson-mirroring", "--set", `/timeline=${JSON.stringify(timeline)}`]),
    /: ok/,
  );
});
