// The page that `--html` writes, for `run`, `sweep` and `check`.
import "./styles/index.css";

import { render, type VNode } from "preact";

import { CheckPage } from "./check/page";
import type { Check, Run, Sweep } from "./data";
import { RunPage } from "./run";
import { SweepPage } from "./sweep";

function pageFor(data: Run | Sweep | Check): VNode {
  switch (data.kind) {
    case "run":
      return <RunPage run={data} />;
    case "sweep":
      return <SweepPage sweep={data} />;
    case "check":
      return <CheckPage check={data} />;
  }
}

const data = JSON.parse(document.getElementById("data")?.textContent ?? "") as Run | Sweep | Check;
document.title = `${data.name} – Highwater`;
render(pageFor(data), document.body);
