"""The command line."""

import argparse
import os
import re
import sys

from . import agreement, outcomes
from .agreement import spread
from .libraries import CLASSPATH
from .trial import Trial, trials


def _compare(chosen: list[Trial]) -> bool:
    comparisons = agreement.compare(chosen)
    for each in comparisons:
        for name in each.differing():
            real = ", ".join(map(str, each.real(name)))
            print(f"{each.trial.name}: {name}: real {real}; model {spread(each.modelled(name))}")
    agreeing = sum(not each.differing() for each in comparisons)
    print(f"The models agree with the real libraries in {agreeing} of {len(chosen)} trials.")
    return agreeing == len(chosen)


def _verdicts(chosen: list[Trial]) -> bool:
    real = outcomes.load()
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
    parser.add_argument("command", choices=["record", "compare", "verdicts"])
    parser.add_argument("pattern", nargs="?", default="", help="picks trials by name; a regex")
    parser.add_argument("--runs", type=int, default=3, help="real runs of each trial")
    parser.add_argument("--at-once", type=int, default=16, help="real runs side by side")
    arguments = parser.parse_args()
    os.environ["CLASSPATH"] = CLASSPATH
    chosen = [trial for trial in trials() if re.search(arguments.pattern, trial.name)]
    if not chosen:
        parser.error("the pattern matches no trial")
    if arguments.command == "record":
        return outcomes.record(chosen, arguments.runs, arguments.at_once)
    return {"compare": _compare, "verdicts": _verdicts}[arguments.command](chosen)


sys.exit(0 if main() else 1)
