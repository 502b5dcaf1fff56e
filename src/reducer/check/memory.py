"""The checker's own results, kept so that each is worked out once.

A key holds all that its value depends on, the proof's own steps included. So no ruling depends on what came before.
"""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property
from types import MethodType
from typing import Any, TypeVar, cast

from reducer.check.ruling import Rejected
from reducer.system.budget import Budget

F = TypeVar("F", bound=Callable[..., object])
T = TypeVar("T")

MOST_BYTES = 232 * 2**20


def tabled(method: F) -> F:
    """A method whose answers are kept for as long as its object lives."""
    return cast(F, cached_property(lambda self: cache(MethodType(method, self))))


class Memory:
    """What is kept from one certificate for the next. `size` estimates its bytes."""

    def __init__(self) -> None:
        self.size, self.budget, self.dead_windows = 0, Budget(), set[Hashable]()

    @tabled
    def kept(self, kind: Callable[..., T], *arguments: Hashable) -> T:
        """The one `kind(self, *arguments)`, with all that it has worked out so far."""
        return kind(self, *arguments)


def remembered(method: F) -> F:
    """As `tabled`, for an object that is kept in its `memory`, which is charged for each answer."""

    def charged(self: Any, *arguments: Hashable) -> object:
        self.memory.budget.check()
        self.memory.size += 400
        return method(self, *arguments)

    return cast(F, tabled(charged))


IDLE: dict[str, Memory] = {}


@contextmanager
def remembering(budget: Budget) -> Iterator[Memory]:
    """The memory of this process, which no other thread has meanwhile. It is dropped if too large, or out of budget."""
    memory = IDLE.pop("memory", None) or Memory()
    memory.budget = budget
    try:
        yield memory
    except Rejected:
        _put_back(memory)
        raise
    _put_back(memory)


def _put_back(memory: Memory) -> None:
    if memory.size <= MOST_BYTES:
        IDLE["memory"] = memory
