"""A command-line tool in the place of a library."""

import re
import subprocess
import threading

from job import Job, say


def produce(job: Job, command: list[str]) -> None:
    """A tool names no record that has failed, so one failure counts against them all."""
    numbers = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as tool:
        for number in job.numbers():
            # kcat reads a kilobyte at a time, and would hold short lines back.
            print(f"{number:0200}", file=tool.stdin, flush=True)
            numbers.append(number)
    for number in numbers:
        if tool.returncode == 0:
            say("acked", number)
        else:
            say("failed", number, "exit status", tool.returncode)


def consume(job: Job, command: list[str], pattern: str) -> None:
    """`pattern` finds the number, the partition and the offset in a line of the tool's."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as tool:

        def end() -> None:
            job.ended.wait()
            tool.terminate()

        threading.Thread(target=end, daemon=True).start()
        for line in tool.stdout or ():
            if found := re.search(pattern, line):
                say("read", int(found["number"]), found["partition"], found["offset"])
    if not job.ended.is_set():
        raise SystemExit(f"{command[0]} ended by itself, with status {tool.returncode}")
