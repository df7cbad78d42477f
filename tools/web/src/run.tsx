import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Run } from "./data";
import { usePlayer } from "./player";
import { Viewer } from "./viewer";
import { ThemeButton, VerdictBadge } from "./widgets";

function About({ run }: { run: Run }): VNode {
  return (
    <>
      <p>{run.description}</p>
      <p class="hint">
        Simulated by Highwater, digest {run.digest}. To play it again, save this and give it to{" "}
        <code>highwater run</code>.
      </p>
      <pre>{run.scenario}</pre>
    </>
  );
}

export function RunPage({ run, leave }: { run: Run; leave?: () => void }): VNode {
  const player = usePlayer(run.end);
  const [tab, setTab] = useState(run.stories.length > 0 ? "Outcome" : "Events");
  return (
    <>
      <header class="top">
        {leave && <button onClick={leave}>← Report</button>}
        <h1>{run.name}</h1>
        <span class="hint grows" title={run.description}>
          {run.setting}. {run.description}
        </span>
        <VerdictBadge verdict={run.verdict} />
        <ThemeButton />
      </header>
      <Viewer
        {...{ run, player, tab, setTab }}
        tabsAfter={[{ name: "Scenario", content: () => <About run={run} /> }]}
      />
    </>
  );
}
