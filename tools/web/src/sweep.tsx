import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Sweep, SweepCell } from "./data";
import { Notice, ThemeButton, VerdictBadge } from "./widgets";
import { counted, grouped } from "./words";

interface GridProps {
  sweep: Sweep;
  figure: number;
  chosen: SweepCell | undefined;
  choose: (cell: SweepCell) => void;
}

const mostCells = 5000;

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
  const cells = sweep.cells.slice(0, mostCells);
  const rows = [...groupedBy(cells, (cell) => settingsOf(sweep, cell, across))];
  const sizeOf = (cell: SweepCell): number => cell.figures[figure]?.[0] ?? 0;
  const largest = Math.max(...cells.map(sizeOf), 1);
  return (
    <table class="grid">
      <thead>
        <tr>
          <th>{sweep.axes[across]?.key}</th>
          {sweep.axes[across]?.values.slice(0, mostCells).map((value) => (
            <th scope="col">{value}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([title, row]) => (
          <tr>
            <th scope="row">{title}</th>
            {row.map((cell) => (
              <td>
                <button
                  aria-pressed={cell === chosen}
                  class={sizeOf(cell) > 0 ? "harmed" : ""}
                  style={{ "--size": `${(sizeOf(cell) / largest) * 100}%` }}
                  onClick={() => choose(cell)}
                >
                  {cell.verdict === "violation" && "✕ "}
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

/** The first figure that is not zero everywhere, since they come gravest first. */
function tellingFigure({ figures, cells }: Sweep): number {
  const first = figures.findIndex(
    (_, place) => place > 0 && cells.some((cell) => cell.figures[place]?.[0]),
  );
  return Math.max(first, 0);
}

export function SweepPage({ sweep }: { sweep: Sweep }): VNode {
  const [figure, setFigure] = useState(() => tellingFigure(sweep));
  const size = (cell: SweepCell): number => cell.figures[figure]?.[0] ?? 0;
  const [chosen, choose] = useState(() =>
    sweep.cells.reduce((worst, cell) => (size(cell) > size(worst) ? cell : worst)),
  );
  const cut =
    sweep.cells.length > mostCells ? [`The grid shows the first ${grouped(mostCells)} cells.`] : [];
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
        <Notice title="This report is thinned." lines={[...sweep.thinned, ...cut]} />
        <section class="panel tabs">
          <div role="tablist">
            {sweep.figures.map((title, place) => (
              <button role="tab" aria-selected={place === figure} onClick={() => setFigure(place)}>
                {title}
              </button>
            ))}
          </div>
          <div role="tabpanel">
            <Grid {...{ sweep, figure, chosen, choose }} />
          </div>
        </section>
        <CellView sweep={sweep} cell={chosen} />
        {sweep.notes !== "" && <pre class="panel">{sweep.notes.trim()}</pre>}
      </main>
    </>
  );
}
