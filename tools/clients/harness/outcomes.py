"""The committed outcomes of the real libraries, and the runs that make them."""

import json
from dataclasses import asdict

from .places import BUILD, CLIENTS
from .real import Outcome, Play, side_by_side
from .trial import Trial, trials

_PATH = CLIENTS / "outcomes.json"


def load() -> dict[str, list[Outcome]]:
    stored = json.loads(_PATH.read_text())
    return {name: [Outcome(**run) for run in runs] for name, runs in stored.items()}


def _save(outcomes: dict[str, list[Outcome]]) -> None:
    """With a line for each run, so that a change is easy to read."""
    entries = [
        f'  "{name}": [\n' + ",\n".join(f"    {json.dumps(asdict(run))}" for run in outcomes[name])
        for name in (trial.name for trial in trials())
        if name in outcomes
    ]
    _PATH.write_text("{\n" + "\n  ],\n".join(entries) + "\n  ]\n}\n")


def record(chosen: list[Trial], runs: int, at_once: int) -> bool:
    """Replaces the outcomes of those trials. Tells whether every run went without trouble."""

    fresh: dict[str, list[Outcome]] = {trial.name: [] for trial in chosen}
    troubles = []
    for run in range(1, runs + 1):
        plays = [Play(trial, BUILD / "runs" / trial.name / str(run)) for trial in chosen]
        for trial, outcome in zip(chosen, side_by_side(plays, at_once), strict=True):
            fresh[trial.name].append(outcome)
            troubles += outcome.troubles
        _save(load() | fresh)
    return not troubles
