import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";

import type { Partition } from "../data";
import { counted, grouped } from "../words";

interface Props {
  partitions: Partition[];
  chosen: Partition;
  veiled: boolean;
  choose: (id: number) => void;
}

const mostWithoutFilter = 20;

export function PartitionPicker({ partitions, chosen, veiled, choose }: Props): VNode {
  const [filter, setFilter] = useState("");
  const options = useMemo(
    () =>
      partitions
        .filter((each) => each === chosen || each.name.includes(filter))
        .map(({ id, name, lost, decisions }) => (
          <option value={id} key={id}>
            {name}
            {lost > 0 && !veiled && ` ✕ ${grouped(lost)} lost`}
            {partitions.length > mostWithoutFilter &&
              ` (${counted(decisions.length - 1, "change")})`}
          </option>
        )),
    [partitions, chosen, veiled, filter],
  );
  const search = (text: string): void => {
    setFilter(text);
    const match =
      partitions.find(({ name }) => name === text) ??
      partitions.find(({ name }) => name.includes(text));
    if (match && text !== "") choose(match.id);
  };
  if (partitions.length === 1) return <h2>{chosen.name}</h2>;
  return (
    <>
      <select
        aria-label="Partition"
        value={chosen.id}
        onChange={(event) => choose(Number(event.currentTarget.value))}
      >
        {options}
      </select>
      {partitions.length > mostWithoutFilter && (
        <input
          type="search"
          aria-label="Find a partition"
          placeholder="Find a partition"
          size={14}
          value={filter}
          onInput={(event) => search(event.currentTarget.value)}
        />
      )}
    </>
  );
}
