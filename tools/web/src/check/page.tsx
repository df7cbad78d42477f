import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";

import type { Cause, Check, Run } from "../data";
import { RunPage } from "../run";
import { ThemeButton } from "../widgets";
import { Matrix } from "./matrix";

function CauseView({ cause }: { cause: Cause }): VNode {
  return (
    <li>
      <p>
        <b>{cause.cause}:</b> {cause.subjects}.{cause.losses && ` Loss in ${cause.losses}.`}
        {cause.outages && ` Down in ${cause.outages}.`}
      </p>
      {cause.advice && (
        <details>
          <summary>
            <b>{cause.advice}.</b> {cause.cost}
          </summary>
          <pre class="command">{cause.commands.join("\n")}</pre>
        </details>
      )}
    </li>
  );
}

/** The example in the address, so that Back leads from a replay to the report. */
function useReplay({ examples }: Check): Run | undefined {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => addEventListener("hashchange", () => setHash(location.hash)), []);
  return useMemo(() => {
    const text = examples[Number(/^#replay-(\d+)$/.exec(hash)?.[1])]?.replay;
    return text ? (JSON.parse(text) as Run) : undefined;
  }, [examples, hash]);
}

export function CheckPage({ check }: { check: Check }): VNode {
  const run = useReplay(check);
  const show = (hash: string): void => {
    location.hash = hash;
  };
  return (
    <>
      {run && <RunPage key={run.digest} run={run} leave={() => show("report")} />}
      <main class="check" hidden={run !== undefined}>
        <header class="top">
          <h1>Can Kafka lose our records?</h1>
          <span class="hint grows">{check.name}</span>
          <ThemeButton />
        </header>
        <section class={`panel answer ${check.ok ? "ok" : "loss"}`}>
          <p>{check.headline}</p>
          <span class="hint">{check.setting}</span>
        </section>
        <section class="panel">
          <h2>What each fault does</h2>
          <Matrix check={check} replay={(example) => show(`replay-${example}`)} />
        </section>
        {check.causes.length > 0 && (
          <section class="panel">
            <h2>Why, and what to change</h2>
            <ol>
              {check.causes.map((cause) => (
                <CauseView cause={cause} />
              ))}
            </ol>
            <p>{check.afterAdvice}</p>
          </section>
        )}
        <section class="panel">
          <h2>What this rests on</h2>
          <p>
            Highwater simulated each fault by Kafka's own rules. It says what can happen, and not
            how likely that is.{check.assumptions.length > 0 && " It assumed:"}
          </p>
          <ul>
            {check.assumptions.map((line) => (
              <li>{line}</li>
            ))}
          </ul>
        </section>
      </main>
    </>
  );
}
