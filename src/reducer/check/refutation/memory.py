"""What the checker has itself worked out for one refutation, kept for the next in the same process.

A key holds all that its value depends on, the proof's own steps included. So no ruling depends on what came before.
"""

from collections.abc import Hashable
from threading import Lock
from typing import Generic, TypeVar

V = TypeVar("V")


class Remembered(Generic[V]):
    """At most so many bytes of values. Those that were kept first are forgotten first."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, Lock()
        self.cache_clear()

    def cache_clear(self) -> None:
        self._room, self._kept = self._most, dict[Hashable, tuple[V, int]]()

    def take(self, key: Hashable) -> V | None:
        """The value is the caller's alone, until it is kept again."""
        with self._lock:
            value, size = self._kept.pop(key, (None, 0))
            self._room += size
            return value

    def keep(self, key: Hashable, value: V, size: int) -> None:
        with self._lock:
            if key not in self._kept:
                self._kept[key], self._room = (value, size), self._room - size
            while self._room < 0:
                self._room += self._kept.pop(next(iter(self._kept)))[1]
