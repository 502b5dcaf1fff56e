"""The step of a beam search. A beam can find a play, and proves nothing unless it was never narrowed."""

import itertools
from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def narrow(
    states: Iterable[T], width: int, cost: Callable[[T], int], keep: Callable[[T], bool] | None = None
) -> tuple[list[T], bool]:
    """The `width` cheapest states to `keep`, and whether those are all. A dear state is never put to `keep`."""
    best = list(itertools.islice(filter(keep, sorted(states, key=cost)), width + 1))
    return best[:width], len(best) <= width
