"""Finding the invariant: every way to place the stretches of a lot in any number of wells of any height."""

import itertools
from collections.abc import Iterable, Sequence
from functools import cache

from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import Lemma
from reducer.formats.refutation import DeadWindow
from reducer.prove.loops import Looped
from reducer.prove.wells import SOLID, Growth, filled, resting
from reducer.prove.windows import Windows
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

MOST_BUSY, MOST_CASES, MOST_STATES = 6, 300_000, 6_000


class WellStates:
    """The states of all wells, numbered as they are met, and what each piece can make of each.

    `dead` has the windows that ruled out the other placements.
    """

    def __init__(
        self, wells: dict[int, Growth], rules: RuleSet, windows: Windows, margins: Sequence[int], budget: Budget
    ) -> None:
        self.wells, self.budget, self._rules, self._windows, self._margins = wells, budget, rules, windows, margins
        self.listed: list[tuple[int, str]] = []
        self.dead: dict[tuple[str, str], DeadWindow] = {}
        self.number, self.after, self.through = cache(self._number), cache(self._after), cache(self._through)

    def _number(self, gadget: int, state: str) -> int:
        if len(self.listed) == MOST_STATES:
            raise Unproved("the gadget lemma", f"the {self.wells[gadget].name} can be left in too many states")
        self.listed.append((gadget, state))
        return len(self.listed) - 1

    def starts(self, gadget: int) -> list[int]:
        return [self.number(gadget, start) for start in self.wells[gadget].starts]

    def _after(self, number: int, letter: str) -> list[int]:
        gadget, state = self.listed[number]
        growth, found = self.wells[gadget], set()
        for well, lows in growth.samples(state):
            self.budget.check()
            floored = SOLID + well
            for low in lows:
                for piece in resting(self._rules, letter, growth.width, floored[low : low + 5]):
                    if window := self._windows.dead(letter, growth.width, well, low, piece, self._margins):
                        self.dead[letter, window.picture] = window
                    else:
                        found.add(self.number(gadget, growth.state(filled(well, low, piece))))
        return sorted(found)

    def _through(self, number: int, stretch: Looped) -> set[int]:
        """What one whole stretch can make of a well."""
        todo = [(step, number) for step in stretch.first]
        seen = set(todo)
        for step, state in todo:
            if step < stretch.end:
                later = self.after(state, stretch.letters[step])
                new = {(then, after) for then in stretch.after[step] for after in later} - seen
                todo += new
                seen |= new
        return {state for step, state in seen if step == stretch.end}


def find_lemma(states: WellStates, name: str, stretch: Looped, before: Iterable[int]) -> Lemma:
    """The least invariant of a lot whose wells begin in the states `before`. Raises Unproved if a stretch can split.

    Cases are followed depth first, which meets a split long before it has listed them all.
    """
    idle, counted = dict.fromkeys(before), itertools.count()
    busy: list[set[tuple[int, ...]]] = [set() for _ in range(stretch.end + 1)]
    todo: list[tuple[int, tuple[int, ...]]] = []

    def meet(steps: list[int], case: tuple[int, ...]) -> None:
        for step in steps:
            if len(case) > (1 if step == stretch.end else MOST_BUSY):
                raise Unproved("the gadget lemma", f"nothing was found that keeps the pieces of one {name} in one well")
            if case not in busy[step]:
                if next(counted) == MOST_CASES:
                    raise Unproved("the gadget lemma", f"the pieces of one {name} can be placed in too many ways")
                busy[step].add(case)
                todo.append((step, case))

    @cache
    def opened(letter: str) -> list[int]:
        return sorted({after for state in idle for after in states.after(state, letter)})

    meet(stretch.first, ())
    while todo:
        opened.cache_clear()
        while todo:
            states.budget.check()
            step, case = todo.pop()
            if step == stretch.end:
                continue
            letter = stretch.letters[step]
            for index, state in enumerate(case):
                for after in states.after(state, letter):
                    meet(stretch.after[step], tuple(sorted((*case[:index], after, *case[index + 1 :]))))
            for after in opened(letter):
                meet(stretch.after[step], tuple(sorted((*case, after))))
        if new := sorted({state for case in busy[-1] for state in case} - idle.keys()):
            idle.update(dict.fromkeys(new))
            todo = [(step, case) for step, cases in enumerate(busy) for case in cases]
    return Lemma(stretch.counts, tuple(idle), tuple(tuple(sorted(cases)) for cases in busy[:-1]))
