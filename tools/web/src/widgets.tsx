// Small parts that several views use.
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";

import type { Verdict } from "./data";

const verdictSigns: Record<Verdict, string> = {
  "no-loss": "✓",
  "permitted-loss": "▲",
  violation: "✕",
};

export function VerdictBadge({ verdict }: { verdict: Verdict }): VNode {
  return (
    <span class={`badge ${verdict}`}>
      {verdictSigns[verdict]} {verdict}
    </span>
  );
}

export function ThemeButton(): VNode {
  const toggle = (): void => {
    const root = document.documentElement;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  };
  return (
    <button onClick={toggle} title="Light or dark" aria-label="Light or dark">
      ◐
    </button>
  );
}

export function Notice({ title, lines }: { title: string; lines: string[] }): VNode | null {
  if (lines.length === 0) return null;
  return (
    <div class="notice" role="note">
      <b>{title}</b>
      <ul>
        {lines.map((line) => (
          <li>{line}</li>
        ))}
      </ul>
    </div>
  );
}

export function Counts({ counts }: { counts: [label: string, figure: string][] }): VNode {
  return (
    <dl class="counts">
      {counts.map(([label, figure]) => (
        <div>
          <dd>{figure}</dd>
          <dt>{label}</dt>
        </div>
      ))}
    </dl>
  );
}

export interface Entry {
  at: number;
  time: string;
  text: string;
  tone?: string;
}

interface EntriesProps {
  entries: Entry[];
  now: number;
  choose: (place: number) => void;
  /** Keeps the latest entry in view. */
  follows?: boolean;
}

/** Only its panel scrolls, or on a phone the picture would go out of sight. */
function reveal(item: Element): void {
  const panel = item.closest("[role=tabpanel]");
  if (!panel) return;
  const [own, frame] = [item.getBoundingClientRect(), panel.getBoundingClientRect()];
  const top = frame.top + parseFloat(getComputedStyle(item).scrollMarginTop);
  panel.scrollBy(0, own.top < top ? own.top - top : Math.max(own.bottom - frame.bottom, 0));
}

/** Sentences that move the timeline when clicked. Those still to come are faint. */
export function Entries({ entries, now, choose, follows }: EntriesProps): VNode {
  const list = useRef<HTMLOListElement | null>(null);
  const latest = entries.findLast((entry) => entry.at <= now)?.at;
  useEffect(() => {
    const current = follows ? list.current?.querySelector(".current") : null;
    if (current) reveal(current);
  }, [latest, follows]);
  return (
    <ol class="entries" ref={list}>
      {entries.map((entry, place) => (
        <li class={entry.at === latest ? "current" : entry.at > now ? "future" : ""}>
          <button class={entry.tone} onClick={() => choose(place)}>
            <time>{entry.time}</time>
            <span>{entry.text}</span>
          </button>
        </li>
      ))}
    </ol>
  );
}

export interface Tab {
  name: string;
  content: () => ComponentChildren;
}

interface TabsProps {
  tabs: Tab[];
  chosen: string;
  choose: (name: string) => void;
}

export function Tabs({ tabs, chosen, choose }: TabsProps): VNode {
  const shown = tabs.find((tab) => tab.name === chosen) ?? tabs[0];
  return (
    <section class="panel tabs" aria-label="Details">
      <div role="tablist">
        {tabs.map((tab) => (
          <button role="tab" aria-selected={tab === shown} onClick={() => choose(tab.name)}>
            {tab.name}
          </button>
        ))}
      </div>
      <div role="tabpanel" key={shown?.name} aria-label={shown?.name} tabIndex={0}>
        {shown?.content()}
      </div>
    </section>
  );
}
