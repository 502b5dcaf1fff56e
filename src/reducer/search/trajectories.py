"""Exact trajectories for given placements."""

import itertools

from reducer.search.moves import Frame, Step
from reducer.tetris import Placement

Route = tuple[tuple[str, int], ...]
"""Moves with their counts."""


class Router:
    """Finds the trajectories of a play in one frame.

    Tall boards take the same piece to the same column many times, so the last route there is tried first, with its
    longest fall made to fit. It is followed move by move under the rules, and a flood is the way out if it fails.
    """

    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._last: dict[tuple[str, int, int], tuple[Route, int]] = {}

    def place(self, letter: str, filled: int, piece: int) -> Placement | None:
        """The entry of a play that fixes `letter` on the cells `piece`, or None if the rules do not allow that."""
        frame = self._frame
        first = (piece & -piece).bit_length() - 1
        mask, free = piece >> first, frame.everything ^ filled
        fits = frame.fits(letter, free)
        ends = [o for o, form in enumerate(frame.forms[letter]) if form.mask == mask and fits[o] >> first & 3 == 1]
        if not ends:
            return None
        cells = tuple(sorted(frame.cell(first + offset) for offset in (0, *frame.forms[letter][ends[0]].offsets)))
        if frame.rules.movement == "drop":
            reached = frame.exact(letter, fits)
            return Placement(cells) if any(reached[o] >> first & 1 for o in ends) else None
        key = letter, mask, first // frame.stride
        route = _stretched(*self._last[key], first) if key in self._last else None
        if route is None or self._follow(letter, fits, route) not in [(o, first) for o in ends]:
            route = self._find(letter, fits, ends, first)
        if route is None:
            return None
        if frame.rules.movement == "fall":
            route = _joined([step for step in route if step[0] != "D"])
        else:
            self._last[key] = route, first
        return Placement(cells, " ".join(move if count == 1 else f"{move}{count}" for move, count in route))

    def _follow(self, letter: str, fits: list[int], route: Route) -> tuple[int, int] | None:
        """The orientation and position in which `route` ends, or None if a move of it is illegal."""
        frame, o = self._frame, 0
        at = frame.entry(letter, fits)[0].bit_length() - 1
        if at < 0:
            return None
        for move, count in route:
            if move == "D":
                run = (1 << count) - 1
                if fits[o] >> at + 1 & run != run:
                    return None
                at += count
                continue
            for _ in range(count):
                shifts: tuple[int, ...] = (frame.stride,) if move == "R" else (-frame.stride,)
                if move in "CA":
                    _, o, shifts = frame.forms[letter][o].turns[move == "A"]
                for shift in shifts:
                    if at + shift >= 0 and fits[o] & 1 << at + shift:
                        at += shift
                        break
                else:
                    return None
        return o, at

    def _find(self, letter: str, fits: list[int], ends: list[int], at: int) -> Route | None:
        """Flood from the entry, then walk the steps back from the end."""
        trail: list[Step] = []
        self._frame.exact(letter, fits, trail)
        o = next((after for _, _, after, _, added in trail if after in ends and added >> at & 1), None)
        if o is None:
            return None
        route = []
        for move, before, after, shift, added in reversed(trail[1:]):
            if after == o and added >> at & 1:
                # A fall began just above the run of positions that it added.
                count = at + 1 - (~added & (1 << at) - 1).bit_length() if move == "D" else 1
                route.append((move, count))
                o, at = before, at - shift * count
        return _joined(route[::-1])


def _joined(route: list[tuple[str, int]]) -> Route:
    return tuple((move, sum(count for _, count in run)) for move, run in itertools.groupby(route, lambda step: step[0]))


def _stretched(route: Route, old_end: int, new_end: int) -> Route | None:
    count, index = max(((count, i) for i, (move, count) in enumerate(route) if move == "D"), default=(0, 0))
    if not count or count + new_end - old_end < 1:
        return None
    return (*route[:index], ("D", count + new_end - old_end), *route[index + 1 :])
