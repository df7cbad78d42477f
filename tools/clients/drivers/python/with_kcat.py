"""kcat."""

import tool
from job import Job


def _command(job: Job) -> list[str]:
    return ["kcat", "-b", job.brokers, "-X", f"client.id={job['name']}"]


def produce(job: Job) -> None:
    tool.produce(job, [*_command(job), "-P", "-t", job["topic"]])


def consume(job: Job) -> None:
    options = ["-u", "-f", r"%s %p %o\n", "-X", "auto.offset.reset=earliest"]
    command = [*_command(job), *options, "-G", job["group"], job["topic"]]
    tool.consume(job, command, r"(?P<number>\d+) (?P<partition>\d+) (?P<offset>\d+)")
