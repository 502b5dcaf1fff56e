"""Answers, and the limits on time and memory that turn one into "unknown"."""

import time
from typing import Literal

Answer = Literal["yes", "no", "unknown"]

DEFAULT_TIMEOUT = 600.0
"""Seconds per instance or game."""

_MEMORY_POLL_SECONDS = 0.05

Limit = Literal["time", "memory", "size"]
"""What ran out. More time helps with the first, more memory with the second, and neither with a fixed size."""


class OutOfBudget(Exception):
    """A `limit` was reached. The message is the reason that goes with the answer "unknown", and is only for people."""

    def __init__(self, reason: str = "", limit: Limit = "size") -> None:
        super().__init__(reason)
        self.limit = limit


class Budget:
    """A deadline in seconds from now, and a cap in MB on this process's resident memory. None is no limit."""

    def __init__(self, timeout: float | None = None, memory: float | None = None) -> None:
        self.timeout = timeout
        self.memory = memory
        self._start = time.monotonic()
        self._next_poll = 0.0

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    @property
    def remaining(self) -> float | None:
        return None if self.timeout is None else max(0.0, self.timeout - self.elapsed)

    def check(self) -> None:
        """Raise OutOfBudget past a limit. Cheap enough to call for every state."""
        elapsed = time.monotonic() - self._start
        if self.timeout is not None and elapsed >= self.timeout:
            raise OutOfBudget(f"timeout after {self.timeout:g} s", "time")
        if self.memory is not None and elapsed >= self._next_poll:
            import psutil

            self._next_poll = elapsed + _MEMORY_POLL_SECONDS
            if psutil.Process().memory_info().rss > self.memory * 2**20:
                raise OutOfBudget(f"memory limit of {self.memory:g} MB reached", "memory")
