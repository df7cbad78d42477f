"""Plays a trial with `run` and the library's model."""

import json
import subprocess

from . import counts
from .counts import Counts
from .places import BUILD, HIGHWATER
from .trial import Trial

SEEDS = 20


def play(trial: Trial) -> list[Counts]:
    """Gives the counts of each seed, and leaves the scenario under build/."""
    scenario = trial.modelled()
    path = BUILD / "models" / f"{trial.name}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(scenario, indent=2))

    def play_seed(seed: int) -> Counts:
        command = [HIGHWATER, "run", str(path), "--json", "--seed", str(seed)]
        played = subprocess.run(command, capture_output=True, text=True, check=False)
        if not played.stdout:
            raise RuntimeError(f"{path}, seed {seed}: {played.stderr}")
        return counts.of_verdict(json.loads(played.stdout), scenario)

    return [play_seed(seed) for seed in range(1, SEEDS + 1)]
