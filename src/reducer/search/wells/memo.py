"""What the search on wells remembers from game to game, and which dead windows one game rests on.

Each remembered answer keeps its grounds: those of the answers that were asked for while it was found. So the dead
windows behind a no can be listed afterwards, and they are the same whatever was searched before.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Protocol, TypeVar, TypeVarTuple

from reducer.system.budget import Budget

Grounds = Hashable
"""A dead window, a frozenset of grounds, or None."""


class Memo:
    """`used` collects the grounds of the answers given, and `budget` is checked before a new one is worked out."""

    def __init__(self) -> None:
        self.memo, self.budget = self, Budget()
        self.answers = defaultdict[Hashable, dict[Hashable, tuple[Any, Grounds]]](dict)
        self.used: set[Grounds] = set()
        self._sets: dict[Grounds, Grounds] = {}

    def used_as_one(self) -> Grounds:
        """Equal sets are one object, since most answers rest on the same few."""
        if len(self.used) < 2:
            return next(iter(self.used), None)
        return self._sets.setdefault(used := frozenset(self.used), used)


class _HasMemo(Protocol):
    memo: Memo


Owner = TypeVar("Owner", bound=_HasMemo)
T = TypeVar("T")
Asked = TypeVarTuple("Asked")


def remembered(find: Callable[[Owner, *Asked], T]) -> Callable[[Owner, *Asked], T]:
    """What rests on a window and outlives one game must be kept in this way, or a refutation may lack the window."""

    def recall(owner: Owner, *question: *Asked) -> T:
        memo, key = owner.memo, (owner, *question)
        answer: tuple[T, Grounds] | None = memo.answers[find].get(key)
        if answer is None:
            memo.budget.check()
            asking, memo.used = memo.used, set()
            try:
                answer = memo.answers[find][key] = find(*key), memo.used_as_one()
            finally:
                memo.used = asking
        if answer[1]:
            memo.used.add(answer[1])
        return answer[0]

    return recall


def all_grounds(used: Iterable[Grounds]) -> set[Grounds]:
    """These, with all that lie inside them."""
    found, new = set[Grounds](), set(used)
    while new:
        found |= new
        new = set().union(*(grounds for grounds in new if isinstance(grounds, frozenset))) - found
    return found
