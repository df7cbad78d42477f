"""Whether a model agrees with its library, and a verdict with its application."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from . import model, outcomes
from .counts import NAMES, Counts
from .places import CLIENTS
from .real import Outcome
from .trial import Trial

# Twenty records are a second of writing.
SLACK_RECORDS = 20
SLACK_PERCENT = 10


def agrees(real: int, modelled: list[int]) -> bool:
    """Zero takes a seed with zero. Any other count must be near the range of the other seeds."""
    if real == 0:
        return 0 in modelled
    others = [count for count in modelled if count > 0]
    slack = max(SLACK_RECORDS, real * SLACK_PERCENT / 100)
    return bool(others) and min(others) - slack <= real <= max(others) + slack


def spread(counts: list[int]) -> str:
    low, high = min(counts), max(counts)
    return str(low) if low == high else f"{low}-{high}"


@dataclass(frozen=True)
class Comparison:
    trial: Trial
    runs: list[Outcome]
    seeds: list[Counts]

    def real(self, name: str) -> list[int]:
        return [run.application[name] for run in self.runs]

    def modelled(self, name: str) -> list[int]:
        return [seed[name] for seed in self.seeds]

    def differing(self) -> list[str]:
        return [
            name
            for name in NAMES
            if not all(agrees(count, self.modelled(name)) for count in self.real(name))
        ]


def compare(chosen: list[Trial]) -> list[Comparison]:
    real = outcomes.load(outcomes.OF_CASES)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        seeds = pool.map(model.play, chosen)
        return [Comparison(t, real[t.name], each) for t, each in zip(chosen, seeds, strict=True)]


def explained() -> dict[str, dict[str, str]]:
    """The causes of known differences, by trial and count."""
    causes: dict[str, dict[str, str]] = json.loads((CLIENTS / "differences.json").read_text())
    return causes


def miscounts(run: Outcome, names: tuple[str, ...] = NAMES) -> list[str]:
    """A server cannot see a record that fails before it is sent, so it may count fewer failures."""
    verdict, own = run.verdict, run.application
    return [
        f"{name}: {verdict[name]} by the verdict, {own[name]} by the application"
        for name in names
        if (verdict[name] > own[name] if name == "failed" else verdict[name] != own[name])
    ]
