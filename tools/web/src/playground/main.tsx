import "../styles/index.css";
import "../styles/playground.css";

import { render } from "preact";

import { App } from "./app";
import { Bench } from "./bench";
import { unpacked } from "./bytes";
import { Engine } from "./engine";
import type { Cargo } from "./protocol";

async function start(): Promise<void> {
  const cargo = JSON.parse(document.getElementById("data")?.textContent ?? "") as Cargo;
  const engine = new Engine(cargo.worker, await unpacked(cargo.engine));
  const catalogue = await engine.ask("catalogue", {});
  render(
    <App bench={new Bench(engine)} lessons={cargo.lessons} catalogue={catalogue} />,
    document.body,
  );
}

document.title = "Highwater playground";
start().catch((trouble: unknown) => {
  document.body.textContent = `The playground could not start. It needs a browser from 2024 or later. (${String(trouble)})`;
});
