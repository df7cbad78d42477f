"""A process that talks in lines."""

import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO


class Child:
    """Both its outputs are kept in `log`, each line with its seconds since `epoch`."""

    def __init__(self, command: Sequence[str], log: Path) -> None:
        self.lines: list[str] = []
        self.epoch = time.monotonic()
        self._log = log
        self._heard: list[tuple[float, str]] = []
        self._spoke = threading.Event()
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=pipe, text=True, cwd=log.parent
        )
        self._listeners = [
            threading.Thread(target=self._listen, args=(stream,), daemon=True)
            for stream in (self._process.stdout, self._process.stderr)
        ]
        for listener in self._listeners:
            listener.start()

    def _listen(self, stream: IO[str]) -> None:
        for line in stream:
            if stream is self._process.stdout:
                self._heard.append((time.monotonic(), line))
                self.lines.append(line.strip())
                self._spoke.set()
            else:
                self._heard.append((time.monotonic(), "# " + line))
        if stream is self._process.stdout:
            self._spoke.set()

    def first_line(self) -> str:
        if not self._spoke.wait(300) or not self.lines:
            raise RuntimeError(f"it did not start: see {self._log}")
        return self.lines[0]

    def tell(self, line: str) -> None:
        print(line, file=self._process.stdin, flush=True)

    def finish(self, patience: float) -> int | None:
        """Ends its input, and gives its exit status if it ends in time."""
        assert self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
            for listener in self._listeners:
                listener.join(patience)
        return self._process.returncode

    def close(self) -> None:
        # A driver that has started a tool gets the chance to end it.
        self.finish(2)
        self._process.kill()
        self.finish(5)
        self._log.write_text("".join(f"{at - self.epoch:.3f} {line}" for at, line in self._heard))
