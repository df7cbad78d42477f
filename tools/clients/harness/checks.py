"""What real applications must come through, each of which passes or fails."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from . import outcomes
from .agreement import miscounts
from .libraries import NAMED
from .places import BUILD, CLIENTS
from .real import Outcome, Play, side_by_side
from .trial import Json, Trial

# Takes the outcome and the verdict's JSON, and gives what is wrong. The page quotes its docstring.
Judge = Callable[[Outcome, Json], list[str]]
_COUNTED = ("acked", "lost", "duplicated", "skipped")


@dataclass(frozen=True)
class Check:
    trial: Trial
    judge: Judge
    producer_options: tuple[str, ...] = ()


def _wanting(demands: dict[str, bool]) -> list[str]:
    return [f"expected {demand}" for demand, is_met in demands.items() if not is_met]


def _nothing_lost(outcome: Outcome, result: Json) -> list[str]:
    """Every acknowledged record must be kept and read. kafka-go can drop one whose commit fails."""
    own = outcome.application
    return miscounts(outcome, _COUNTED) + _wanting(
        {
            "no loss": own["lost"] == 0 and result["verdict"] == "no-loss",
            "every record to be read": own["skipped"] == 0,
            "most records to be acknowledged": own["acked"] > own["failed"],
        }
    )


def _loss_counted(outcome: Outcome, _result: Json) -> list[str]:
    """Records must be lost."""
    return miscounts(outcome, _COUNTED) + _wanting({"a loss": outcome.application["lost"] > 0})


def _exactly_once(outcome: Outcome, result: Json) -> list[str]:
    """An application that copies in transactions must write each input exactly once."""
    own = outcome.application
    return _wanting(
        {
            "every input to be written": own["failed"] == 0,
            "an output for each input": own["lost"] == 0,
            "no second output": own["duplicated"] == 0,
            "a verdict of no-loss": result["verdict"] == "no-loss",
            "a verdict of no duplicate": result["records"]["duplicated"] == 0,
        }
    )


def _silent_loss_told(outcome: Outcome, result: Json) -> list[str]:
    """Each `send` spans both. kafkajs must lose records unawares, and the verdict tell of them."""
    lost, verdict = outcome.application["lost"], outcome.verdict
    return _wanting(
        {
            "a loss": lost > 0,
            "the verdict to count those records": verdict["lost"] + verdict["failed"] == lost,
            "a loss, or a caveat that says what a server cannot see": verdict["lost"] > 0
            or any("cannot see" in caveat for caveat in result["caveats"]),
        }
    )


def _trial(scenario: str, library: str, acks: str = "all") -> Trial:
    return Trial(CLIENTS / f"{scenario}.json", NAMED[library], acks)


CHECKS = (
    *(Check(_trial("checks/leader-crash", name), _nothing_lost) for name in NAMED),
    *(Check(_trial("cases/zombie", name, "1"), _loss_counted) for name in ("java", "librdkafka")),
    Check(_trial("checks/coordinator-crash", "java"), _exactly_once),
    Check(_trial("checks/coordinator-crash", "librdkafka"), _exactly_once),
    Check(_trial("checks/moved-partition", "kafkajs"), _silent_loss_told, ("per_send=2",)),
)


def run(chosen: list[Check], at_once: int) -> bool:
    """Keeps each outcome, with what is wrong among its troubles. Tells whether all have passed."""
    plays = [
        Play(check.trial, BUILD / "checks" / check.trial.name, *check.producer_options)
        for check in chosen
    ]
    fresh: outcomes.Outcomes = {}
    for check, play, outcome in zip(chosen, plays, side_by_side(plays, at_once), strict=True):
        troubles = outcome.troubles or check.judge(outcome, play.result)
        print(f"{check.trial.name}:", "; ".join(troubles) or "passed")
        fresh[check.trial.name] = [replace(outcome, troubles=troubles)]
    outcomes.replace(outcomes.OF_CHECKS, fresh)
    return not any(outcome.troubles for (outcome,) in fresh.values())
