"""The committed outcomes of real runs, by the name of their trial."""

import json
from dataclasses import asdict
from pathlib import Path

from .places import BUILD, CLIENTS
from .real import Outcome, Play, side_by_side
from .trial import Trial

Outcomes = dict[str, list[Outcome]]
OF_CASES = CLIENTS / "outcomes.json"
OF_CHECKS = CLIENTS / "checked.json"


def load(path: Path) -> Outcomes:
    stored = json.loads(path.read_text())
    return {name: [Outcome(**run) for run in runs] for name, runs in stored.items()}


def replace(path: Path, fresh: Outcomes) -> None:
    """Writes a line for each run, so that a change is easy to read."""
    entries = [
        f'  "{name}": [\n' + ",\n".join(f"    {json.dumps(asdict(run))}" for run in runs) + "\n  ]"
        for name, runs in sorted((load(path) | fresh).items())
    ]
    path.write_text("{\n" + ",\n".join(entries) + "\n}\n")


def record(chosen: list[Trial], runs: int, at_once: int) -> bool:
    """Tells whether every run went without trouble."""
    fresh: Outcomes = {trial.name: [] for trial in chosen}
    for run in range(1, runs + 1):
        plays = [Play(trial, BUILD / "runs" / trial.name / str(run)) for trial in chosen]
        for trial, outcome in zip(chosen, side_by_side(plays, at_once), strict=True):
            fresh[trial.name].append(outcome)
        replace(OF_CASES, fresh)
    return not any(outcome.troubles for each in fresh.values() for outcome in each)
