import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";

import type { Chart, Run } from "../data";
import { useSize } from "../hooks";
import type { Player } from "../player";
import { countUpTo } from "../tracks";
import { grouped, second } from "../words";

// Each can be read on both backgrounds, and has a dash of its own.
const strokes = [
  { stroke: "#2b83d6", dash: [], width: 4 },
  { stroke: "#d97b00", dash: [7, 4], width: 2.5 },
  { stroke: "#12a078", dash: [2, 3], width: 2.5 },
  { stroke: "#d6478e", dash: [10, 3, 2, 3], width: 2.5 },
];
const ink = "#7d8794";

function optionsOf(chart: Chart, width: number): uPlot.Options {
  const axis = { stroke: ink, grid: { stroke: `${ink}30` }, ticks: { show: false } };
  const short = new Intl.NumberFormat("en-US", { notation: "compact" });
  return {
    width,
    height: 104,
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false }, y: { range: (_plot, _least, most) => [0, most * 1.1 || 1] } },
    axes: [
      { ...axis, size: 22, values: (_plot, ticks) => ticks.map((tick) => `${tick}s`) },
      {
        ...axis,
        size: 42,
        space: 22,
        values: (_plot, ticks) => ticks.map((tick) => short.format(tick)),
      },
    ],
    series: [
      {},
      ...chart.lines.map((_, place) => ({ ...strokes[place], points: { show: false } })),
    ],
  };
}

function ChartView({
  chart,
  times,
  player,
}: {
  chart: Chart;
  times: number[];
  player: Player;
}): VNode {
  const [frame, { width }] = useSize();
  const plot = useRef<uPlot | null>(null);
  const last = times.at(-1) ?? 1;

  useEffect(() => {
    if (!frame.current || width === 0) return undefined;
    const data = [times.map((at) => at / second), ...chart.lines.map(({ values }) => values)];
    const drawn = new uPlot(optionsOf(chart, width), data as uPlot.AlignedData, frame.current);
    plot.current = drawn;
    return () => drawn.destroy();
  }, [chart, times, width]);

  const seek = (event: MouseEvent): void => {
    const area = plot.current?.over.getBoundingClientRect();
    if (area) player.seek(((event.clientX - area.left) / area.width) * last);
  };
  const sample = countUpTo(times.length, (place) => times[place] ?? 0, player.now) - 1;
  return (
    <figure class="chart">
      <figcaption>{chart.title}</figcaption>
      <div
        ref={frame}
        onClick={seek}
        style={{ "--now": `${Math.min(player.now / last, 1) * 100}%` }}
      />
      <p class="legend">
        {chart.lines.map(({ label, values }, place) => {
          const value = values[sample] ?? null;
          return (
            <span>
              <svg width={22} height={8}>
                <path
                  d="M0 4h22"
                  stroke={strokes[place]?.stroke}
                  stroke-width={3}
                  stroke-dasharray={strokes[place]?.dash.join()}
                />
              </svg>{" "}
              {label} <b>{value === null ? "–" : grouped(value)}</b>
            </span>
          );
        })}
      </p>
    </figure>
  );
}

export function ChartsView({ run, player }: { run: Run; player: Player }): VNode {
  return (
    <>
      {run.metrics.charts.map((chart) => (
        <ChartView key={chart.title} chart={chart} times={run.metrics.at} player={player} />
      ))}
    </>
  );
}
