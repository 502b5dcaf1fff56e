"""Depth-first search through layers, for engines whose states form a graph with one step for each piece or segment."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def find_path(
    start: T,
    length: int,
    successors: Callable[[int, T], Iterable[T]],
    key: Callable[[T], Hashable] = lambda state: state,
    lost: defaultdict[int, set[Hashable]] | None = None,
) -> list[T] | None:
    """The states after each of `length` steps, or None if there is no such path.

    `successors` is given the number of steps made. States with one `key` after as many steps must fare alike.
    `lost[n]` collects the keys that lead nowhere after n steps, and may hold those of an earlier call.
    """
    path, lost = [start], defaultdict(set) if lost is None else lost
    options: list[Iterator[T]] = []
    while 0 < len(path) <= length:
        if len(options) < len(path):
            options.append(iter(successors(len(options), path[-1])))
        for state in options[-1]:
            if key(state) not in lost[len(path)]:
                path.append(state)
                break
        else:
            options.pop()
            lost[len(options)].add(key(path.pop()))
    return path[1:] if path else None
