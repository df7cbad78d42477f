"""The driver for confluent-kafka and kafka-python. tools/clients/README.md has its interface."""

import importlib
import sys
import threading

from job import Job, say


def main() -> None:
    library, role, *options = sys.argv[1:]
    module = importlib.import_module("with_" + library.replace("-", "_"))
    say("ready")
    job = Job(dict(option.split("=", 1) for option in options), input().split("=")[1])
    threading.Thread(target=job.await_end, daemon=True).start()
    getattr(module, role)(job)


if __name__ == "__main__":
    main()
