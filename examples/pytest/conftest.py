"""The `cluster` fixture: three simulated brokers, with a replication factor of 3 and min ISR 2."""

import json
import os
from subprocess import PIPE, Popen

import pytest


class Cluster:
    def __init__(self, process, result_file):
        self._process = process
        self._result_file = result_file
        self.bootstrap_servers = process.stdout.readline().strip().split("=")[1]

    def do(self, command):
        """Returns once the command has taken effect."""
        # Commands run in order, so the table that `status` prints shows that this one has run.
        print(command, "status", sep="\n", file=self._process.stdin, flush=True)
        assert any(line.split()[:1] == ["Node"] for line in self._process.stdout)

    def result(self):
        """Ends the cluster, which first recovers from every fault, and gives its verdict."""
        story, _ = self._process.communicate("quit\n", timeout=120)
        print(story)
        assert self._process.returncode == 0, "a command was refused, or Kafka broke its promise"
        return json.loads(self._result_file.read_text())


@pytest.fixture
def cluster(tmp_path):
    result_file = tmp_path / "result.json"
    command = [os.getenv("HIGHWATER", "highwater"), "serve", "--port", "0", "--result", result_file]
    # A dead leader is replaced after one second, instead of nine.
    command += ["--set", "broker.session.timeout.ms=1000"]
    command += ["--set", "broker.heartbeat.interval.ms=200"]
    with Popen(command, stdin=PIPE, stdout=PIPE, text=True) as process:
        try:
            yield Cluster(process, result_file)
        finally:
            process.kill()
