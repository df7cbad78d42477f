// What the tests share: the program, and a browser that may neither complain nor use the network.
import axe from "axe-core";
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { launchChromium, launchFirefox } from "../scripts/browsers";

export const root = fileURLToPath(new URL("../../../", import.meta.url));
export const playground = join(root, "build/playground.html");
export const work = mkdtempSync(join(tmpdir(), "highwater-"));
const downloads = mkdtempSync(join(work, "downloads-"));
const isFirefox = process.env.HIGHWATER_BROWSER === "firefox";
after(() => rmSync(work, { recursive: true }));

export function highwater(args, input) {
  const program = process.env.HIGHWATER ?? join(root, "build/highwater");
  const { status, stdout, stderr } = spawnSync(program, args, {
    input,
    encoding: "utf8",
    maxBuffer: 1e9,
  });
  assert.ok(status === 0 || status === 1, `highwater ${args.join(" ")}: ${stderr}`);
  return stdout;
}

/**
 * Returns a function that opens a file from disk for the length of one test. The page has a storage
 * of its own, unless it is a tab `beside` another. `prepare` runs in it before each load.
 */
export function withBrowser(viewport = { width: 1280, height: 720 }) {
  let browser;
  before(async () => (browser = await (isFirefox ? launchFirefox(downloads) : launchChromium())));
  after(() => browser.close());
  return async (test, file, fragment = "", { beside, prepare, root = "main", mayLog } = {}) => {
    const context = beside?.context() ?? (await browser.newContext({ viewport }));
    const page = await context.newPage();
    if (prepare) await page.addInitScript(prepare);
    const troubles = [];
    page.on(
      "console",
      (message) => ["error", "warning"].includes(message.type()) && troubles.push(message.text()),
    );
    page.on("pageerror", (error) => troubles.push(error.stack));
    page.on(
      "dialog",
      (dialog) => troubles.push(`a dialog: ${dialog.message()}`) && dialog.dismiss(),
    );
    page.on("request", (request) => {
      const isOwn =
        request.url().startsWith(pathToFileURL(file).href) || /^(blob|data):/.test(request.url());
      if (!isOwn) troubles.push(`a request for ${request.url()}`);
    });
    test.after(async () => {
      await context.close();
      assert.deepEqual(
        troubles.filter((each) => !mayLog?.test(each)),
        [],
      );
    });
    await page.goto(pathToFileURL(file).href + fragment);
    await page.locator(root).first().waitFor();
    return page;
  };
}

/** Playwright matches a string in any letter case, and would find "Solved" in "Not solved yet". */
function inThisCase(text) {
  return new RegExp(text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replaceAll(" ", "\\s+"));
}

/** Waits until the text, or a match of the pattern, is somewhere in the element. */
export function shows(page, selector, text) {
  const hasText = typeof text === "string" ? inThisCase(text) : text;
  return page.locator(selector).filter({ hasText }).first().waitFor({ state: "attached" });
}

export function press(page, name, role = "button") {
  return page.getByRole(role, { name }).first().click();
}

/** Drags the playhead to that share of the timeline's width. Returns the time that it then shows. */
export async function scrub(page, share) {
  const { x, y, width } = await page.getByRole("slider").boundingBox();
  await page.mouse.move(x + 100, y + 30);
  await page.mouse.down();
  await page.mouse.move(x + width * share, y + 30, { steps: 3 });
  await page.mouse.up();
  return parseFloat(await page.locator(".clock").textContent());
}

/** Firefox saves the file, and tells its driver nothing. */
async function awaitFile(page) {
  for (let tries = 0; tries < 600; tries++) {
    const [name, ...parts] = readdirSync(downloads);
    if (
      name &&
      parts.length === 0 &&
      !name.endsWith(".part") &&
      statSync(join(downloads, name), { throwIfNoEntry: false })?.size > 0
    ) {
      renameSync(join(downloads, name), join(work, name));
      return join(work, name);
    }
    await page.waitForTimeout(50);
  }
  return assert.fail("nothing was downloaded");
}

export async function typeOver(page, text) {
  await page.getByRole("textbox").press("Control+a");
  await page.keyboard.press("Delete");
  await page.keyboard.insertText(text);
}

export const goBack = (page) => page.evaluate(() => history.back());

/** Presses that button, and returns the path of the file. */
export async function downloaded(page, button = "Download") {
  if (isFirefox) return press(page, button).then(() => awaitFile(page));
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  const file = join(work, download.suggestedFilename());
  await download.saveAs(file);
  return file;
}

/** Waits until the engine has nothing to do, and the page has been drawn. */
export async function idle(page) {
  await page.evaluate(
    () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))),
  );
  await page.locator('.top[aria-busy="false"]').waitFor();
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] }),
  );
  assert.deepEqual(
    violations.map(
      ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)} ${nodes[0].failureSummary}`,
    ),
    [],
  );
}
