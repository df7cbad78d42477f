"""What real applications must come through, each of which passes or fails."""

from collections.abc import Callable
from dataclasses import dataclass

from .agreement import miscounts
from .libraries import NAMED
from .places import BUILD, CLIENTS
from .real import Outcome, Play, side_by_side
from .trial import Json, Trial

# Takes the outcome and the verdict's JSON, and gives what is wrong.
Judge = Callable[[Outcome, Json], list[str]]


@dataclass(frozen=True)
class Check:
    trial: Trial
    judge: Judge
    producer_options: tuple[str, ...] = ()


@dataclass(frozen=True)
class Checked:
    trial: Trial
    outcome: Outcome
    faults: list[str]


def _wanting(demands: dict[str, bool]) -> list[str]:
    return [f"expected {demand}" for demand, is_met in demands.items() if not is_met]


def _nothing_lost(outcome: Outcome, result: Json) -> list[str]:
    own = outcome.application
    return miscounts(outcome, ("acked", "lost", "duplicated", "skipped")) + _wanting(
        {
            "no loss": own["lost"] == 0 and result["verdict"] == "no-loss",
            "every record to be read": own["skipped"] == 0,
            "most records to be acknowledged": own["acked"] > own["failed"],
        }
    )


def _loss_counted(outcome: Outcome, _result: Json) -> list[str]:
    return miscounts(outcome, ("acked", "lost")) + _wanting(
        {"a loss": outcome.application["lost"] > 0}
    )


def _exactly_once(outcome: Outcome, result: Json) -> list[str]:
    own = outcome.application
    return _wanting(
        {
            "every input to be written": own["failed"] == 0,
            "an output for each input": own["lost"] == 0,
            "no second output": own["duplicated"] == 0,
            "a verdict of no-loss": result["verdict"] == "no-loss",
        }
    )


def _silent_loss_told(outcome: Outcome, result: Json) -> list[str]:
    """No server can know what a client tells its application, but it sees what is left undone."""
    lost, verdict = outcome.application["lost"], outcome.verdict
    return _wanting(
        {
            "a loss": lost > 0,
            "the verdict to count those records": verdict["lost"] + verdict["failed"] == lost,
            "a loss or a caveat in the verdict": verdict["lost"] > 0 or bool(result["caveats"]),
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


def run(chosen: list[Check], at_once: int) -> list[Checked]:
    plays = [
        Play(check.trial, BUILD / "checks" / check.trial.name, *check.producer_options)
        for check in chosen
    ]
    return [
        Checked(check.trial, outcome, outcome.troubles or check.judge(outcome, play.result))
        for check, play, outcome in zip(chosen, plays, side_by_side(plays, at_once), strict=True)
    ]
