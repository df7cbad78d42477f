"""Plays a trial with `serve` and the real library."""

import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path

from . import counts
from .child import Child
from .counts import Books, Counts
from .libraries import GROUP
from .places import HIGHWATER
from .trial import Json, Trial, seconds

# How long after the scenario's end a client may take to finish, or to catch up.
_PATIENCE = 120
_ATTEMPTS = 3
_MISSED = "an expectation of the scenario failed"


@dataclass(frozen=True)
class Outcome:
    application: Counts
    verdict: Counts
    errors: dict[str, int]
    # What makes the run itself worthless, such as a driver that died or a replay that differs.
    troubles: list[str]


@dataclass(frozen=True)
class _Job:
    role: str
    begins: float
    options: dict[str, object]


def _jobs(trial: Trial) -> Iterator[_Job]:
    scenario = trial.scenario
    for client in scenario.get("consumers", []):
        yield _Job("consume", 0, {"name": client["name"], "topic": client["topic"], "group": GROUP})
    for client in scenario.get("processors", []):
        name = client["name"]
        topics = {"topic": client["input"], "to": client["output"]}
        yield _Job("copy", 0, {"name": name, "group": name, "transactional_id": name} | topics)
    first = 0
    for client in scenario["producers"]:
        options = {key: client[key] for key in ("name", "topic", "rate", "records")}
        if trial.acks != trial.library.default_acks:
            options["acks"] = trial.acks.replace("all", "-1")
        yield _Job("produce", seconds(client["from"]), options | {"first": first})
        first += client["records"]


def _read_log(bootstrap_line: str, topic: str) -> list[int]:
    """By a reader of its own, which sees only what is committed."""
    command = ["kcat", "-C", "-e", "-q", "-m", "30", "-X", bootstrap_line, "-t", topic]
    return list(map(int, subprocess.check_output(command, timeout=_PATIENCE).split()))


class Play:
    """Leaves the scenario, the recording, the result and each driver's output in `folder`."""

    def __init__(self, trial: Trial, folder: Path, *producer_options: str) -> None:
        self._trial = trial
        self._folder = folder
        self._producer_options = producer_options
        self._drivers: list[tuple[_Job, Child]] = []
        self._troubles: list[str] = []
        self._final_log: list[int] = []
        self.result: Json = {}

    def run(self) -> Outcome:
        """On a busy machine a client can start too late for its fault, and gets another chance."""
        for _ in range(_ATTEMPTS):
            outcome = self._attempt()
            if outcome.troubles != [_MISSED]:
                break
        return outcome

    def _attempt(self) -> Outcome:
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True)
        self._troubles, self._final_log, self.result = [], [], {}
        try:
            self._play()
        except (OSError, RuntimeError, subprocess.SubprocessError) as error:
            self._troubles.append(f"it broke off: {error}")
        print(f"Played {self._folder}.", *self._troubles, file=sys.stderr)
        books = self._books()
        return Outcome(
            self._counts(),
            counts.of_verdict(self.result, self._trial.scenario),
            dict(Counter(books.failed.values())),
            self._troubles,
        )

    def _play(self) -> None:
        with ExitStack() as children:
            self._drivers = [(job, self._start(job, children)) for job in _jobs(self._trial)]
            for _, driver in self._drivers:
                driver.first_line()
            server = self._serve(children)
            self._follow_timeline(server)
            self._finish(server)
        self.result = json.loads((self._folder / "result.json").read_text())
        self._check_result()

    def _start(self, job: _Job, children: ExitStack) -> Child:
        library = self._trial.library
        command = [*library.driver, library.name, job.role]
        command += [f"{name}={value}" for name, value in job.options.items()]
        command += self._producer_options if job.role == "produce" else ()
        log = self._folder / f"{job.options['name']}.log"
        return children.enter_context(closing(Child(command, log)))

    def _serve(self, children: ExitStack) -> Child:
        (self._folder / "served.json").write_text(json.dumps(self._trial.served(), indent=2))
        command = [HIGHWATER, "serve", "served.json", "--port", "0"]
        command += ["--result", "result.json", "--record", "recording.json"]
        return children.enter_context(closing(Child(command, self._folder / "serve.log")))

    def _follow_timeline(self, server: Child) -> None:
        bootstrap_line = server.first_line()
        server.epoch = time.monotonic()

        def sleep_until(moment: float) -> None:
            time.sleep(max(0, server.epoch + moment - time.monotonic()))

        for job, driver in sorted(self._drivers, key=lambda each: each[0].begins):
            sleep_until(job.begins)
            driver.epoch = server.epoch
            driver.tell(bootstrap_line)
        sleep_until(seconds(self._trial.scenario["duration"]) + 1)

    def _finish(self, server: Child) -> None:
        self._end_drivers("produce")
        self._final_log = _read_log(server.first_line(), self._trial.scenario["topics"][0]["name"])
        self._await_readers()
        self._end_drivers("consume", "copy")
        for processor in self._trial.scenario.get("processors", []):
            self._final_log = _read_log(server.first_line(), processor["output"])
        (self._folder / "final-log.txt").write_text("".join(f"{n}\n" for n in self._final_log))
        server.tell("quit")
        if server.finish(_PATIENCE) not in (0, 1):
            raise RuntimeError(f"serve failed: see {self._folder}")

    def _await_readers(self) -> None:
        """A reader that has skipped records never has them all, so it is waited for in vain."""
        deadline = time.monotonic() + _PATIENCE / 4
        while self._counts()["skipped"] and time.monotonic() < deadline:
            time.sleep(1)
        # Lets it commit, and a processor end its transaction.
        time.sleep(2)

    def _end_drivers(self, *roles: str) -> None:
        for job, driver in self._drivers:
            if job.role in roles and (status := driver.finish(_PATIENCE)) != 0:
                ending = "did not end" if status is None else f"ended with status {status}"
                self._troubles.append(f"{job.options['name']} {ending}")

    def _books(self) -> Books:
        return Books.of([line for _, driver in self._drivers for line in driver.lines])

    def _counts(self) -> Counts:
        has_reader = any(job.role != "produce" for job in _jobs(self._trial))
        return self._books().counts(self._final_log, has_reader)

    def _check_result(self) -> None:
        books = self._books()
        offered = sum(producer["records"] for producer in self._trial.scenario["producers"])
        if unanswered := offered - len(books.acked | books.failed.keys()):
            self._troubles.append(f"{unanswered} records were neither acknowledged nor failed")
        if self.result["verdict"] == "violation" or not self.result["settled"]:
            self._troubles.append("the verdict is a violation, or the cluster did not settle")
        elif not self.result["ok"]:
            self._troubles.append(_MISSED)
        command = [HIGHWATER, "run", str(self._folder / "recording.json"), "--json"]
        replay = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout
        if not replay or json.loads(replay)["digest"] != self.result["digest"]:
            self._troubles.append("the recording replays to another digest")


def side_by_side(plays: list[Play], at_once: int) -> list[Outcome]:
    """Real runs mostly wait. Starting is what takes a processor, so they start apart."""
    with ThreadPoolExecutor(at_once) as pool:
        futures = []
        for play in plays:
            futures.append(pool.submit(play.run))
            time.sleep(2)
        return [future.result() for future in futures]
