// The picture's own words, which a student meets before the lesson that teaches them.
import type { VNode } from "preact";

const meanings: Record<string, string> = {
  acks: "How many replicas must have a record before the producer is told that it is written",
  "min ISR": "With fewer in-sync replicas than this, acks=all writes are refused",
  Kafka: "The release whose rules are played",
  controller: "The server that appoints leaders, and keeps the list of in-sync replicas",
  leader: "The replica that takes a partition's writes",
  epoch: "A number that rises with each change of leader. It is the colour of the records",
  ISR: "In-sync replicas: the leader, and the followers that it waits for",
  ELR: "Eligible leader replicas: out of the ISR, but known to lack nothing committed",
  "high watermark": "Below it, records are committed: every in-sync replica has them",
  "page cache": "Memory that holds what is not yet on disk. A power cut loses it",
  "last stable offset": "Where the first open transaction begins. read_committed stops there",
  transaction: "Writes that count together or not at all",
  marker: "Ends a transaction in this partition. It takes an offset",
  tombstone: "A record that deletes its key",
  acknowledged: "The producer has been told that the write succeeded",
};

/** Its meaning shows on hover, focus or tap. */
export function Term({ word }: { word: string }): VNode {
  return (
    <dfn tabIndex={0} data-meaning={meanings[word]}>
      {word}
    </dfn>
  );
}
