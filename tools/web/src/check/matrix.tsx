import type { VNode } from "preact";
import { useState } from "preact/hooks";

import type { Check, CheckCell, CheckRow } from "../data";
import { counted } from "../words";

interface Props {
  check: Check;
  replay: (example: number) => void;
}

/** Rows of one kind with the same outcomes share a line. */
interface Line {
  rows: CheckRow[];
  first: CheckRow;
}

const cellWords = { ok: "✓ ok", unavailable: "▲ down", loss: "✕ loss", untried: "n/a" };
const mostNames = 3;

function wordOf({ outcome, accepted, behind }: CheckCell): string {
  if (behind !== undefined) return behind > 0 ? `${behind.toLocaleString("en")} lost` : "can lose";
  return accepted ? "accepted" : cellWords[outcome];
}

function badness({ cells }: CheckRow): number {
  const count = (outcome: string): number =>
    cells.filter((each) => each.outcome === outcome).length;
  return count("loss") * 100 + count("unavailable");
}

function linesOf(rows: CheckRow[]): Line[] {
  const lines = new Map<string, Line>();
  for (const row of rows) {
    const key = JSON.stringify([
      row.kind,
      row.cells.map((each) => [each.example, each.accepted, each.detail]),
    ]);
    const line = lines.get(key) ?? { rows: [], first: row };
    line.rows.push(row);
    lines.set(key, line);
  }
  return [...lines.values()].sort((one, other) => badness(other.first) - badness(one.first));
}

function Names({ line: { rows, first } }: { line: Line }): VNode {
  const names = rows.map((row) => row.name).join(", ");
  if (rows.length > mostNames) {
    return (
      <details>
        <summary>{counted(rows.length, first.kind)}</summary>
        {names}
      </details>
    );
  }
  return (
    <>
      {names} {first.kind === "group" && <span class="hint">(group)</span>}
    </>
  );
}

interface StoryProps extends Props {
  line: Line;
  column: number;
  cell: CheckCell;
}

function CellStory({ check, replay, line, column, cell }: StoryProps): VNode {
  const { example: place } = cell;
  const example = check.examples[place ?? -1];
  const partitions = line.rows.reduce((sum, row) => sum + (row.cells[column]?.partitions ?? 0), 0);
  return (
    <div class="story" role="status">
      <p>
        <b>{check.hazards[column]?.name}:</b> {check.hazards[column]?.meaning}.
        {partitions > 0 && ` This harms ${counted(partitions, "partition")}.`}
        {cell.accepted && " The loss is accepted."}
        {cell.detail
          ? ` ${cell.detail}`
          : line.first.kind !== "quorum" && ` Writes stalled for up to ${cell.stall}.`}
      </p>
      {example && <p>For example, {example.story}</p>}
      {example?.replay && place !== undefined && (
        <button class="primary" onClick={() => replay(place)}>
          Watch the replay
        </button>
      )}
      {example?.replay === null && (
        <p class="hint">This page had no room for the replay. check --out DIR saves it.</p>
      )}
    </div>
  );
}

export function Matrix({ check, replay }: Props): VNode {
  const [filter, setFilter] = useState("");
  const [chosen, choose] = useState<[CheckRow, number]>();
  const lines = linesOf(check.rows.filter((row) => row.name.includes(filter)));
  const lineOf = (line: Line): VNode => {
    const column = chosen?.[0] === line.first ? chosen[1] : -1;
    const cell = line.first.cells[column];
    return (
      <>
        <tr>
          <th scope="row">
            <Names line={line} />
          </th>
          {line.first.cells.map((each, place) => (
            <td>
              <button
                class={each.accepted ? "accepted" : each.outcome}
                disabled={each.outcome === "untried"}
                aria-pressed={place === column}
                onClick={() => choose(place === column ? undefined : [line.first, place])}
              >
                {wordOf(each)}
              </button>
            </td>
          ))}
        </tr>
        {cell && (
          <tr>
            <td colSpan={check.hazards.length + 1}>
              <CellStory {...{ check, replay, line, column, cell }} />
            </td>
          </tr>
        )}
      </>
    );
  };
  return (
    <>
      <p class="hint">
        <b>Loss:</b> acknowledged records are gone. <b>Down:</b> writes or reads fail for as long as
        the fault lasts. Choose a cell for its story.{" "}
        <input
          type="search"
          placeholder="Find a topic or group"
          aria-label="Find a topic or group"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </p>
      <table class="matrix">
        <thead>
          <tr>
            <td />
            {check.hazards.map(({ name, meaning }) => (
              <th scope="col" title={meaning}>
                {name.replaceAll("-", " ")}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{lines.map(lineOf)}</tbody>
      </table>
    </>
  );
}
