import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Sweep, SweepCell, Verdict } from "./data";
import { Notice, ThemeButton, VerdictBadge } from "./widgets";
import { counted } from "./words";

interface GridProps {
  sweep: Sweep;
  figure: number;
  chosen: SweepCell | undefined;
  choose: (cell: SweepCell) => void;
}

const gravity: Record<Verdict, number> = { "no-loss": 0, "permitted-loss": 1, violation: 2 };
const signs: Record<Verdict, string> = { "no-loss": "", "permitted-loss": "▲ ", violation: "✕ " };

function groupedBy(cells: SweepCell[], key: (cell: SweepCell) => string): Map<string, SweepCell[]> {
  const groups = new Map<string, SweepCell[]>();
  for (const cell of cells) groups.set(key(cell), [...(groups.get(key(cell)) ?? []), cell]);
  return groups;
}

function settingsOf({ axes }: Sweep, { indices }: SweepCell, except = -1): string {
  return axes
    .flatMap(({ key, values }, axis) =>
      axis === except ? [] : [`${key}=${values[indices[axis] ?? 0] ?? ""}`],
    )
    .join(", ");
}

/** One figure of every cell. Time runs across if it varies, and otherwise the last axis does. */
function Grid({ sweep, figure, chosen, choose }: GridProps): VNode {
  const moment = sweep.axes.findIndex((axis) => axis.moment);
  const across = moment >= 0 ? moment : sweep.axes.length - 1;
  const { cells } = sweep;
  const rows = [...groupedBy(cells, (cell) => settingsOf(sweep, cell, across))];
  const sizeOf = (cell: SweepCell): number => cell.figures[figure]?.[0] ?? 0;
  const largest = Math.max(...cells.map(sizeOf), 1);
  return (
    <table class="grid">
      <thead>
        <tr>
          <th scope="col">{sweep.axes[across]?.key ?? "Run"}</th>
          {sweep.axes[across]?.values.slice(0, cells.length).map((value) => (
            <th scope="col">{value}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([title, row]) => (
          <tr>
            <th scope="row">{title || sweep.figures[figure]}</th>
            {row.map((cell) => (
              <td>
                <button
                  aria-pressed={cell === chosen}
                  class={sizeOf(cell) > 0 ? "harmed" : ""}
                  style={{ "--size": `${(sizeOf(cell) / largest) * 100}%` }}
                  onClick={() => choose(cell)}
                >
                  {signs[cell.verdict]}
                  {cell.figures[figure]?.[1]}
                </button>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function CellView({ sweep, cell }: { sweep: Sweep; cell: SweepCell }): VNode {
  return (
    <section class="panel">
      <p>
        <VerdictBadge verdict={cell.verdict} /> <b>{settingsOf(sweep, cell)}</b>
      </p>
      <dl class="counts">
        {cell.figures.map(([, text], place) => (
          <div>
            <dd>{text}</dd>
            <dt>{sweep.figures[place]}</dt>
          </div>
        ))}
      </dl>
      <p class="hint">To replay its worst run; add --html FILE to watch it:</p>
      <pre class="command">{cell.command}</pre>
    </section>
  );
}

/** By its verdict, and then by its figures, which come gravest first. */
function worstOf(cells: SweepCell[]): SweepCell {
  const ranks = ({ verdict, figures }: SweepCell): number[] => [
    gravity[verdict],
    ...figures.map(([size]) => size),
  ];
  return cells.reduce((worst, cell) => {
    const lead = ranks(cell).map((rank, place) => rank - (ranks(worst)[place] ?? 0));
    return (lead.find((each) => each !== 0) ?? 0) > 0 ? cell : worst;
  });
}

/** The records that it lost, or else its gravest figure. */
function tellingFigure({ figures }: SweepCell): number {
  return figures[1]?.[0]
    ? 1
    : Math.max(
        figures.findIndex(([size]) => size > 0),
        0,
      );
}

export function SweepPage({ sweep }: { sweep: Sweep }): VNode {
  const [chosen, choose] = useState(() => worstOf(sweep.cells));
  const [figure, setFigure] = useState(() => tellingFigure(chosen));
  return (
    <>
      <header class="top">
        <h1>{sweep.name}</h1>
        <span class="hint grows">
          A sweep of {counted(sweep.runs, "run")}. Each figure is the worst of its cell's runs.
        </span>
        <ThemeButton />
      </header>
      <main class="sweep">
        <Notice title="This report is thinned." lines={sweep.thinned} />
        <section class="panel tabs">
          <div role="tablist">
            {sweep.figures.map((title, place) => (
              <button role="tab" aria-selected={place === figure} onClick={() => setFigure(place)}>
                {title}
              </button>
            ))}
          </div>
          <div role="tabpanel" aria-label={sweep.figures[figure]}>
            <Grid {...{ sweep, figure, chosen, choose }} />
            <p class="legend">
              <span>✕ Kafka’s promise is broken</span>
              <span>▲ a loss that the settings permit</span>
              <span>The red bar is the figure, against the largest</span>
              <span>The outlined cell is told below</span>
            </p>
          </div>
        </section>
        <CellView sweep={sweep} cell={chosen} />
        {sweep.notes !== "" && <pre class="panel">{sweep.notes.trim()}</pre>}
      </main>
    </>
  );
}
