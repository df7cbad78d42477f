// A student does the whole course on a phone. SCREENSHOTS=FOLDER keeps a picture of each stage.
import assert from "node:assert/strict";
import { test } from "node:test";

import { readLessons } from "../scripts/lessons";
import { idle, playground, press, shows, withBrowser } from "./support";

const open = withBrowser({ width: 390, height: 844 });

// Each is [second, node or link, fault, for how long], or [setting, value].
const solutions = [
  [
    [1, "broker-1", "Stop", ""],
    [6, "broker-2", "Stop", ""],
  ],
  [[2, "broker-3", "Lag", "5s"]],
  [
    ["acks", "1"],
    [2, "broker-1", "Isolate from servers", "15s"],
  ],
  [[5, "Link broker-1 to broker-3", "Cut", "30s"]],
  [[0, "broker-3", "Stop", "15s"]],
  [
    ["min ISR", "1"],
    [20, "broker-1", "Wipe", "2s"],
  ],
  [
    [1, "controller-2", "Crash", ""],
    [1, "controller-3", "Crash", ""],
    [2, "broker-1", "Crash", ""],
  ],
  [["min ISR", "2"]],
  [1, 2, 3].map((id) => [5, `broker-${id}`, "Power off", "15s"]),
  [
    [1, "broker-1", "Stop", "5s"],
    [20, "broker-2", "Stop", "5s"],
  ],
  [
    [2, "broker-3", "Lag", "5s"],
    [4, "broker-1", "Crash", "15s"],
  ],
  [[13, "billing-0", "Stop", ""]],
  [
    [11, "checkout", "Stop", ""],
    [20, "Cluster east", "Fail over to west", ""],
  ],
  [[9, "refunds", "Pause", "15s"]],
  [
    [5, "broker-2", "Stop", "30s"],
    [50, "broker-1", "Crash", ""],
  ],
];

async function addFault(page, [second, target, fault, length]) {
  for (const key of ["Home", ...Array(second).fill(".")]) await page.keyboard.press(key);
  await shows(page, ".clock", new RegExp(`^${second}.000s`));
  await page.getByRole("button", { name: new RegExp(`^${target}`) }).press("Enter");
  await page.getByLabel("For how long").selectOption({ value: length });
  await press(page, new RegExp(`^${fault}`));
}

/** Nothing sticks out of the window, or out of a box that would hide it. */
async function look(page, name) {
  await idle(page);
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png`, fullPage: true });
  const cutOff = await page.evaluate(() =>
    [
      ...document.querySelectorAll(
        "html, .panel > header, .caption, .clock, .logs .canvas, .figure, .decision",
      ),
    ]
      .filter(
        (each) =>
          each.getBoundingClientRect().right > innerWidth ||
          (each instanceof HTMLElement &&
            each.clientWidth > 0 &&
            (each.scrollWidth > each.clientWidth + 1 ||
              (each.tagName !== "HTML" && each.scrollHeight > each.clientHeight + 4))),
      )
      .map((each) => each.outerHTML.slice(0, 80)),
  );
  assert.deepEqual(cutOff, []);
}

test("every lesson and challenge can be done at 390 px", async (t) => {
  const page = await open(t, playground);
  for (const [place, { title, choices, runs }] of readLessons().entries()) {
    await shows(page, ".lesson h2", title);
    await page
      .locator(".lesson [type=radio]")
      .nth(choices.findIndex(({ right }) => right))
      .check();
    await look(page, `${place + 1}-predict`);
    await press(page, "Next: Run");
    await press(page, `▶ ${runs[0].label}`);
    await shows(page, ".play", "Pause");
    for (let steps = 0; steps < 4; steps++) await press(page, "Next step");
    await press(page, "Next: Explain");
    await shows(page, ".answer", "You were right");
    await look(page, `${place + 1}-explain`);
    await press(page, "Next: Challenge");
    await shows(page, ".grade", "Not solved yet");
    await look(page, `${place + 1}-challenge`);
    for (const move of solutions[place]) {
      await (move.length > 2
        ? addFault(page, move)
        : page.getByLabel(move[0], { exact: true }).selectOption(move[1]));
      await idle(page);
    }
    await shows(page, ".grade", "Solved");
    if (place + 1 < solutions.length) await press(page, "Next lesson");
  }
});

test("the events pass without scrolling the picture away", async (t) => {
  const page = await open(t, playground, "#run=lesson-page-cache");
  await press(page, "Events", "tab");
  await page.getByRole("slider").scrollIntoViewIfNeeded();
  const before = await page.evaluate(() => scrollY);
  await page.keyboard.press("End");
  await page.locator(".entries li:last-child.current").waitFor({ state: "attached" });
  await idle(page);
  assert.ok(Math.abs((await page.evaluate(() => scrollY)) - before) < 60);
});
