"""Writes results/clients.md."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from . import agreement, outcomes
from .agreement import SLACK_PERCENT, SLACK_RECORDS, Comparison, miscounts, spread
from .checks import CHECKS
from .counts import NAMES
from .model import SEEDS

_COUNTS = ("Acknowledged", "Failed", "Lost", "Duplicated", "Skipped", "Read twice")

_OPENING = """\
# Real clients, and their models

Written by `tools/dev clients`. It asks whether real applications work against
[`serve`](../docs/serve.md), whether its verdict on them is right, and whether the
[models of their libraries](../docs/client-libraries.md) fare as they do.
The cluster is Highwater's on both sides, so this says nothing about
[its agreement with Kafka](conformance.md).

The clients are Java's 4.4.0 with its console tools, librdkafka 2.16 in confluent-kafka, Debian's
kcat, sarama 1.62.0, franz-go 1.22.5, kafka-go 0.4.51, kafkajs 2.2.4 and kafka-python 3.0.13."""

_METHOD = f"""\
## Method

A small application writes numbered records at a steady rate, without waiting for earlier ones.
Another reads them in a group, from the earliest offset. But for that and `acks`, they have their
library's defaults. In the end kcat reads the log, and the counts come from that and from what
the applications were told.

A *trial* is one scenario of `tools/clients/cases`, with one library and one `acks`. The real
library plays it with `serve`, and the model with `run` and {SEEDS} seeds. A real run is played
again if the scenario's own expectations fail, as they do when a client starts too late.

They *agree* if all six counts of every real run do. A real count of zero needs a seed with zero.
Any other must be within {SLACK_RECORDS} records or {SLACK_PERCENT}%, whichever is more, of the
range of the seeds that are not zero. The rule was fixed before the first run. The models come from
the libraries' source and were corrected on these trials, so other faults may find them further off:
of the 51 trials that were added afterwards, 44 agreed at first.

A verdict is *right* if it has the application's own counts. It may have fewer failures, since a
server cannot see a record that is never sent."""


def _table(heads: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in (heads, *rows)]
    lines.insert(1, "|---" * (lines[0].count("|") - 1) + "|")
    return "\n".join(lines)


def _checks() -> Iterator[str]:
    checked = outcomes.load(outcomes.OF_CHECKS)
    passed = sum(not checked[check.trial.name][0].troubles for check in CHECKS)
    yield (
        f"## Checks\n\n{passed} of {len(CHECKS)} pass. The counts are the application's own. In the"
        " first two kinds, the verdict must have its acknowledged, lost, duplicated and skipped."
    )
    for path, checks in groupby(CHECKS, lambda check: check.trial.path):
        rows = []
        for check in checks:
            trial, (run,) = check.trial, checked[check.trial.name]
            counts = [run.application[name] for name in NAMES]
            passes = f"**no**: {'; '.join(run.troubles)}" if run.troubles else "yes"
            rows.append([trial.library.name, trial.acks, passes, *counts, run.verdict["lost"]])
        yield f"**{path.stem}.** {trial.scenario['description']} {check.judge.__doc__}"
        yield _table(["Client", "`acks`", "Passes", *_COUNTS, "Lost, by the verdict"], rows)


def _verdicts(comparisons: list[Comparison]) -> Iterator[str]:
    runs = [(each.trial.name, run) for each in comparisons for run in each.runs]
    checked = outcomes.load(outcomes.OF_CHECKS)
    runs += [(name, run) for name, (run,) in checked.items() if name.startswith("leader-crash/")]
    wrong = [(name, "; ".join(miscounts(run))) for name, run in runs if miscounts(run)]
    troubled = [(name, "; ".join(run.troubles)) for name, run in runs if run.troubles]
    yield (
        f"## Verdicts\n\nThe trials and the leader-crash checks have {len(runs)} real runs."
        f" The verdict is right in {len(runs) - len(wrong)}."
        f" {len(runs) - len(troubled)} went as planned, and replay to the same digest."
    )
    if wrong or troubled:
        yield _table(["Trial", "What is wrong"], wrong + troubled)


def _row(comparison: Comparison) -> list[str]:
    differing = comparison.differing()
    row = [comparison.trial.library.name, comparison.trial.acks, "**no**" if differing else "yes"]
    for name in NAMES:
        real, model = spread(comparison.real(name)), spread(comparison.modelled(name))
        cell = real if real == model else f"{real} / {model}"
        row.append(f"**{cell}**" if name in differing else cell)
    return row


def _models(comparisons: list[Comparison]) -> Iterator[str]:
    agreeing = sum(not each.differing() for each in comparisons)
    yield (
        f"## Models\n\nThey agree in {agreeing} of {len(comparisons)} trials."
        " Where the two sides are not the same, a cell has *real / model*."
    )
    for path, group in groupby(comparisons, lambda each: each.trial.path):
        played = list(group)
        yield f"**{path.stem}.** {played[0].trial.scenario['description']}"
        yield _table(["Library", "`acks`", "Agrees", *_COUNTS], map(_row, played))
    if explained := agreement.explained():
        rows = [(trial, *cause) for trial in explained for cause in explained[trial].items()]
        yield "### Why some differ"
        yield _table(["Trial", "Count", "Cause"], rows)


def text(comparisons: list[Comparison]) -> str:
    parts = [_OPENING, _METHOD, *_checks(), *_verdicts(comparisons), *_models(comparisons)]
    return "\n\n".join(parts)
