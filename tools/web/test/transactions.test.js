// Markers, aborted records and compaction, as a report shows them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { assertAccessible, highwater, press, withBrowser, work } from "./support";

const open = withBrowser();

// The page at the moment when a follower is told to stop.
async function replayAt(t, at, topic, producer) {
  const file = join(work, "transactions.html");
  const scenario = {
    duration: "30s",
    cluster: { punctual: true, config: { "log.cleaner.backoff.ms": 1000 } },
    topics: [{ name: "orders", assignment: [[1, 2, 3]], ...topic }],
    producers: [{ name: "checkout", topic: "orders", rate: 1, ...producer }],
    timeline: [{ at, do: "stop", nodes: 3 }],
  };
  highwater(["run", "-", "--html", file], JSON.stringify(scenario));
  const page = await open(t, file);
  await press(page, "Events", "tab");
  await page.locator(".entries button", { hasText: "is told to stop" }).first().click();
  return page;
}

const patches = (page, kind) => page.locator(`.replica[aria-label^="broker-1"] .patch.${kind}`);

test("a log shows which transactions are committed, aborted and open", async (t) => {
  const page = await replayAt(
    t,
    "7500ms",
    {},
    { transaction: { records: 3, abort_every: 2 }, config: { "transactional.id": "checkout" } },
  );
  await patches(page, "open").waitFor({ state: "attached" });
  for (const kind of ["commit", "abort", "aborted", "open"])
    assert.equal(await patches(page, kind).count(), 1, kind);
  await assertAccessible(page);
});

test("a log shows what the cleaner has removed, and its tombstones", async (t) => {
  const page = await replayAt(
    t,
    "12s",
    { config: { "cleanup.policy": "compact", "segment.ms": 3000 } },
    { keys: 2, tombstone_every: 4 },
  );
  await patches(page, "removed").first().waitFor({ state: "attached" });
  assert.ok((await patches(page, "tombstone").count()) > 0);
  await assertAccessible(page);
});
