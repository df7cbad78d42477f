import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";

import type { ClusterIndex, Partition, Run } from "../data";
import { namesClusters } from "../names";
import { counted, grouped } from "../words";

interface Props {
  run: Run;
  chosen: Partition;
  veiled: boolean;
  choose: (id: number) => void;
}

const mostWithoutFilter = 20;

export function PartitionPicker({ run, chosen, veiled, choose }: Props): VNode {
  const { partitions } = run;
  const [filter, setFilter] = useState("");
  const options = useMemo(() => {
    const optionsOn = (cluster: ClusterIndex): VNode[] =>
      partitions
        .filter((each) => each.cluster === cluster)
        .filter((each) => each === chosen || each.name.includes(filter))
        .map(({ id, name, lost, decisions }) => (
          <option value={id} key={id}>
            {name}
            {lost > 0 && !veiled && ` ✕ ${grouped(lost)} lost`}
            {partitions.length > mostWithoutFilter &&
              ` (${counted(decisions.length - 1, "change")})`}
          </option>
        ));
    return namesClusters(run)
      ? run.clusters.map(({ name }, index) => <optgroup label={name}>{optionsOn(index)}</optgroup>)
      : optionsOn(0);
  }, [run, chosen, veiled, filter]);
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
