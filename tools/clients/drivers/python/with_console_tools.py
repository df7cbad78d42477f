"""kafka-console-producer.sh and kafka-console-consumer.sh, by the classes behind them."""

import tool
from job import Job


def _command(job: Job, main_class: str) -> list[str]:
    java = ["java", "-XX:TieredStopAtLevel=1", f"org.apache.kafka.tools.{main_class}"]
    cluster = ["--bootstrap-server", job.brokers, "--command-property", f"client.id={job['name']}"]
    return [*java, *cluster, "--topic", job["topic"]]


def produce(job: Job) -> None:
    # Only with --sync does its exit status tell of a failure. Each record then lingers by itself.
    tool.produce(job, [*_command(job, "ConsoleProducer"), "--sync", "--timeout", "0"])


def consume(job: Job) -> None:
    command = _command(job, "consumer.ConsoleConsumer")
    command += ["--group", job["group"], "--from-beginning"]
    for field in "partition", "offset":
        command += ["--formatter-property", f"print.{field}=true"]
    pattern = r"Partition:(?P<partition>\d+)\tOffset:(?P<offset>\d+)\t(?P<number>\d+)"
    tool.consume(job, command, pattern)
