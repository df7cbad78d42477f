"""What a Python driver is asked to do, and how it answers."""

import os
import sys
import threading
import time
from collections.abc import Callable, Iterator


def say(*words: object) -> None:
    """Prints a line in one write, since callbacks come on other threads."""
    os.write(sys.stdout.fileno(), (" ".join(map(str, words)).replace("\n", " ") + "\n").encode())


class Job:
    def __init__(self, options: dict[str, str], brokers: str) -> None:
        self.options = options
        self.brokers = brokers
        self.began = time.monotonic()
        self.ended = threading.Event()

    def __getitem__(self, name: str) -> str:
        return self.options[name]

    def await_end(self) -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        self.ended.set()

    def numbers(self, wait: Callable[[float], object] = time.sleep) -> Iterator[int]:
        """Each record's number, when it is due."""
        for index in range(int(self["records"])):
            due = self.began + index / float(self["rate"])
            while (left := due - time.monotonic()) > 0:
                wait(left)
            yield int(self["first"]) + index
