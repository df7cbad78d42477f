import type { Partition, Run, Sentence } from "../data";

/** The run's moments. Where one changes many partitions, it tells of the chosen one. */
export function sentencesOf({ moments }: Run, partition: Partition | undefined): Sentence[] {
  const changes = (partition?.decisions ?? [])
    .filter(([, { text }]) => text !== "")
    .map(([at, { text }]) => ({ at, text: `${partition?.name ?? ""}: ${text}` }));
  const changedAt = new Set(changes.map(({ at }) => at));
  const own = moments.filter((moment) => moment.partition === partition?.id);
  const toldAt = new Set(own.map(({ at }) => at));
  return [
    ...moments.filter((moment) => moment.partition === null || !changedAt.has(moment.at)),
    ...own.filter(({ at }) => changedAt.has(at)),
    ...changes.filter(({ at }) => !toldAt.has(at)),
  ].sort((one, other) => one.at - other.at);
}
