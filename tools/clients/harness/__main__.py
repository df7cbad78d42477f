"""The command line."""

import argparse
import os
import re
import sys

from . import agreement, checks, outcomes, page
from .libraries import CLASSPATH
from .trial import Trial, trials


def _compare(chosen: list[Trial]) -> bool:
    """Fails for a difference that has no known cause, and for a cause whose difference has gone."""
    comparisons = agreement.compare(chosen)
    explained = agreement.explained()
    faults = []
    for each in comparisons:
        known = explained.get(each.trial.name, {}).keys()
        for name in sorted(each.differing() ^ known):
            real = ", ".join(map(str, each.real(name)))
            fault = f"{name}: real {real}; model {agreement.spread(each.modelled(name))}"
            faults.append(f"{each.trial.name}: {fault}" + "; no longer differs" * (name in known))
        faults += [f"{each.trial.name}: {fault}" for run in each.runs for fault in run.troubles]
    agreeing = sum(not each.differing() for each in comparisons)
    print(*faults, f"The models agree in {agreeing} of {len(chosen)} trials.", sep="\n")
    return not faults


def _verdicts(chosen: list[Trial]) -> bool:
    real = outcomes.load(outcomes.OF_CASES)
    faults = [
        f"{trial.name}/{number}: {fault}"
        for trial in chosen
        for number, run in enumerate(real[trial.name], 1)
        for fault in run.troubles + agreement.miscounts(run)
    ]
    print("\n".join(faults) or "Every verdict has the application's own counts.")
    return not faults


def main() -> bool:
    parser = argparse.ArgumentParser(prog="tools/clients/run")
    parser.add_argument("command", choices=["compare", "verdicts", "record", "check", "page"])
    parser.add_argument("pattern", nargs="?", default="", help="picks trials by name; a regex")
    parser.add_argument("--runs", type=int, default=1, help="real runs of each trial")
    parser.add_argument("--at-once", type=int, default=8, help="real runs side by side")
    arguments = parser.parse_args()
    os.environ["CLASSPATH"] = CLASSPATH
    chosen = [trial for trial in trials() if re.search(arguments.pattern, trial.name)]
    to_check = [check for check in checks.CHECKS if re.search(arguments.pattern, check.trial.name)]
    if not (to_check if arguments.command == "check" else chosen):
        parser.error("the pattern matches nothing")
    match arguments.command:
        case "compare":
            return _compare(chosen)
        case "verdicts":
            return _verdicts(chosen)
        case "record":
            return outcomes.record(chosen, arguments.runs, arguments.at_once)
        case "check":
            return checks.run(to_check, arguments.at_once)
        case _:
            print(page.text(agreement.compare(chosen)))
            return True


sys.exit(0 if main() else 1)
