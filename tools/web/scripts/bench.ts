// Prints the playground's part of results/speed.md.
import { statSync } from "node:fs";
import type { Page } from "playwright-core";

import { launchChromium } from "./browsers";
import { readLessons } from "./lessons";

const playground = new URL("../../../build/playground.html", import.meta.url);
const rounds = 5;

function median(values: number[]): number {
  return values.toSorted((one, other) => one - other)[values.length >> 1] ?? NaN;
}

// As text, since the page has none of the helpers that tsx compiles functions against.
const timedCrash = `new Promise((resolve) => {
  const began = performance.now();
  [...document.querySelectorAll(".menu button")].find((each) => each.textContent.startsWith("Crash")).click();
  const look = () => document.querySelector('.node.down[aria-label*="broker-2"]')
    ? setTimeout(() => resolve(performance.now() - began)) : requestAnimationFrame(look);
  look();
})`;

async function millisecondsFor(page: Page, lesson: number): Promise<number[]> {
  await page.goto("about:blank");
  await page.goto(`${playground.href}#lesson=${lesson}`);
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    await page
      .getByRole("button", { name: /^\S*broker-2/ })
      .first()
      .click();
    await page.locator(".menu[open]").waitFor();
    times.push(await page.evaluate<number>(timedCrash));
    await page.getByRole("button", { name: "Undo" }).click();
  }
  return times;
}

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
const times: number[][] = [];
for (let lesson = 1; lesson <= readLessons().length; lesson++)
  times.push(await millisecondsFor(page, lesson));
const medians = times.map(median);
const cells = [median(medians), Math.max(...medians), Math.max(...times.flat())];
console.log(`
## The playground

From the click that crashes a broker until the new run is painted, in headless Chromium
${browser.version()}. Each of the ${times.length} lessons is opened afresh and clicked ${rounds} times.

| Median lesson | Slowest lesson | Slowest single click | The file |
|---|---|---|---|
| ${cells.map((time) => `${time.toFixed(0)} ms`).join(" | ")} | ${(statSync(playground).size / 1e6).toFixed(2)} MB |`);
await browser.close();
