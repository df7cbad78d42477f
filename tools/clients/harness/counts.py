"""What became of the records, by a verdict or by the application's own books."""

import re
from collections import Counter
from dataclasses import dataclass, field

from .trial import Json

Counts = dict[str, int]
NAMES = ("acked", "failed", "lost", "duplicated", "skipped", "reprocessed")


def of_verdict(result: Json, scenario: Json) -> Counts:
    """Counts the scenario's producers and consumers alone, and so not the final log's reader."""

    def total(role: str, name: str) -> int:
        wanted = {client["name"] for client in scenario.get(role, [])}
        return sum(row[name] for row in result.get(role, []) if row["name"] in wanted)

    counts = {name: total("producers", name) for name in NAMES[:4]}
    # An application cannot tell these from the lost.
    counts["lost"] += result.get("records", {}).get("deleted", 0)
    return counts | {name: total("consumers", name) for name in NAMES[4:]}


@dataclass
class Books:
    acked: set[int] = field(default_factory=set)
    failed: dict[int, str] = field(default_factory=dict)
    # By number, partition and offset.
    reads: Counter[tuple[int, ...]] = field(default_factory=Counter)

    @classmethod
    def of(cls, lines: list[str]) -> "Books":
        books = cls()
        for line in lines:
            match line.split():
                case ["acked", number]:
                    books.acked.add(int(number))
                case ["failed", number, *error]:
                    books.failed[int(number)] = re.sub(r" 127\.0\.0\.1\S*", "", " ".join(error))
                case ["read", *place]:
                    books.reads[tuple(map(int, place))] += 1
        return books

    def counts(self, final_log: list[int], has_reader: bool) -> Counts:
        kept = set(final_log)
        return {
            "acked": len(self.acked),
            "failed": len(self.failed),
            "lost": len(self.acked - kept),
            "duplicated": len(final_log) - len(kept),
            "skipped": len(kept - {number for number, *_ in self.reads}) if has_reader else 0,
            "reprocessed": self.reads.total() - len(self.reads),
        }
