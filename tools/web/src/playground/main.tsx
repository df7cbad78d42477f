import "../styles/index.css";
import "../styles/playground.css";

import { render } from "preact";

import { App } from "./app";
import { Bench } from "./bench";
import { unpacked } from "./bytes";
import { Course } from "./course";
import { Drafts } from "./drafts";
import { Engine } from "./engine";
import type { Cargo } from "./protocol";
import { Store } from "./storage";

async function start(): Promise<void> {
  const cargo = JSON.parse(document.getElementById("data")?.textContent ?? "") as Cargo;
  const engine = new Engine(cargo.worker, await unpacked(cargo.engine));
  const { scenarios, releases } = await engine.ask("catalogue", {});
  const store = new Store();
  const drafts = new Drafts(store);
  const bench = new Bench(engine, drafts);
  const course = new Course(cargo.lessons, scenarios, bench, drafts, store);
  render(<App {...{ bench, course, releases }} />, document.body);
  addEventListener("popstate", () => void course.follow());
  // Another tab has solved a challenge, or saved a draft.
  addEventListener("storage", () => bench.onChange());
  await course.follow();
}

document.title = "Highwater playground";
start().catch((trouble: unknown) => {
  document.body.textContent = `The playground could not start. It needs a browser from 2024 or later. (${String(trouble)})`;
});
