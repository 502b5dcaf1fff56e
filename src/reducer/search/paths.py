"""Depth-first search through layers, for engines whose states form a graph with one step for each piece or segment."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

T = TypeVar("T")


def find_path(
    start: T,
    is_goal: Callable[[int, T], bool],
    successors: Callable[[int, T], Iterable[T]],
    key: Callable[[T], Hashable] = lambda state: state,
    lost: defaultdict[int, set[Any]] | None = None,
    first: int = 0,
) -> list[T] | None:
    """The states from `start`, which lies in the layer `first`, to a goal; None if there is no such path.

    `is_goal` and `successors` are given a state's layer. States of one layer with one `key` must fare alike.
    `lost[n]` collects the keys that lead nowhere from layer n, and may hold those of an earlier call.
    """
    lost = defaultdict(set) if lost is None else lost
    path, options = list[T](), [iter([start])]
    while options:
        layer = first + len(path)
        for state in options[-1]:
            if key(state) not in lost[layer]:
                path.append(state)
                if is_goal(layer, state):
                    return path
                options.append(iter(successors(layer, state)))
                break
        else:
            options.pop()
            if path:
                lost[layer - 1].add(key(path.pop()))
    return None
