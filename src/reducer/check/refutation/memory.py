"""What the checker has itself worked out for one refutation, kept for the next in the same process.

A key holds all that its value depends on, the proof's own steps included. So no ruling depends on what came before.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Generic, TypeVar, cast

from reducer.system.budget import Budget

V = TypeVar("V")
F = TypeVar("F", bound=Callable[..., object])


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
            if key not in self._kept and size <= self._most:
                self._kept[key], self._room = (value, size), self._room - size
            while self._room < 0:
                self._room += self._kept.pop(next(iter(self._kept)))[1]


class Lookups:
    """Something whose answers follow from its arguments alone, and are kept. `size` estimates their bytes."""

    def __init__(self) -> None:
        self.size, self.budget = 0, Budget()

    def table(self, find: F) -> F:
        def charged(*arguments: Hashable) -> object:
            self.budget.check()
            self.size += 400
            return find(*arguments)

        return cast(F, cache(charged))


T = TypeVar("T", bound=Lookups)

_TABLES = Remembered[Lookups](200 * 2**20)


@contextmanager
def tables(kind: Callable[..., T], *arguments: Hashable, budget: Budget) -> Iterator[T]:
    """`kind(*arguments)`, with all that an earlier one of equal arguments has worked out."""
    made = cast(T, _TABLES.take((kind, arguments))) or kind(*arguments)
    made.budget = budget
    yield made
    _TABLES.keep((kind, arguments), made, made.size)
