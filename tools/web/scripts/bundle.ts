// Usage: bundle.ts viewer OUT | bundle.ts playground OUT ENGINE.js
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

import { gzipAsync } from "@gfx/zopfli";

import type { Cargo } from "../src/playground/protocol";
import { readLessons } from "./lessons";
import { bundle, page } from "./page";

/** The page as a C++ initialiser. The program puts its data in place of the marker. */
async function viewer(): Promise<string> {
  const bytes = Buffer.from(page(await bundle("src/report.tsx"), "@DATA@"));
  return [...bytes].map((byte) => `'\\x${byte.toString(16)}',`).join("\n");
}

async function playground(engine: string): Promise<string> {
  const worker = await bundle("src/playground/worker.ts", {
    alias: { "highwater-engine": resolve(engine) },
  });
  const wasm = readFileSync(engine.replace(/js$/, "wasm"));
  // Zopfli's gzip is 5% smaller than zlib's, and the engine is most of the page.
  const packed = await gzipAsync(wasm, { numiterations: 1 });
  const cargo: Cargo = {
    worker: worker.script,
    engine: Buffer.from(packed).toString("base64"),
    lessons: readLessons(),
  };
  return page(
    await bundle("src/playground/main.tsx"),
    JSON.stringify(cargo).replaceAll("<", "\\u003c"),
  );
}

const [what, out, engine] = process.argv.slice(2);
if (what === "viewer" && out) writeFileSync(out, await viewer());
else if (what === "playground" && out && engine) writeFileSync(out, await playground(engine));
else throw new Error("Usage: bundle.ts viewer OUT | bundle.ts playground OUT ENGINE.js");
