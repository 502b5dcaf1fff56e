"""Finding the invariant: every way to place the stretches of a lot in any number of wells of any height."""

from collections.abc import Iterable, Sequence

from reducer.check.scheme.format import Lemma
from reducer.prove.patterns import Pattern, Stuck
from reducer.prove.wells import Shape, resting, stamped
from reducer.prove.windows import Windows
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

MOST_BUSY, MOST_CASES, MOST_STATES = 6, 300_000, 6_000

Busy = tuple[int, ...]


class States:
    """The states of all wells, numbered as they are met, and what each piece can make of each."""

    def __init__(
        self, shapes: dict[int, Shape], rules: RuleSet, windows: Windows, margins: Sequence[int], budget: Budget
    ) -> None:
        self.shapes, self.rules, self.windows, self.margins, self.budget = shapes, rules, windows, margins, budget
        self.listed: list[tuple[int, str]] = []
        self._numbers: dict[tuple[int, str], int] = {}
        self._steps: dict[tuple[int, str], list[int]] = {}

    def number(self, gadget: int, state: str) -> int:
        if (gadget, state) not in self._numbers:
            if len(self.listed) == MOST_STATES:
                raise Stuck("the gadget lemma", f"the {self.shapes[gadget].name} can be left in too many states")
            self._numbers[gadget, state] = len(self.listed)
            self.listed.append((gadget, state))
        return self._numbers[gadget, state]

    def step(self, number: int, letter: str) -> list[int]:
        if (number, letter) not in self._steps:
            gadget, state = self.listed[number]
            shape, found = self.shapes[gadget], dict[int, None]()
            for well, rows in shape.places(state):
                self.budget.check()
                floored = "\0" + well
                for y in rows:
                    for stamp in resting(self.rules, letter, shape.width, floored[y : y + 5]):
                        if not self.windows.kill(letter, shape.width, well, y, stamp, self.margins):
                            found[self.number(gadget, shape.shrunk(stamped(well, y, stamp)))] = None
            self._steps[number, letter] = list(found)
        return self._steps[number, letter]

    def through(self, number: int, pattern: Pattern) -> set[int]:
        """What one whole stretch can make of a well."""
        todo = [(step, number) for step in pattern.first]
        seen = set(todo)
        for step, state in todo:
            if step < pattern.end:
                later = self.step(state, pattern.letters[step])
                new = {(then, after) for then in pattern.after[step] for after in later} - seen
                todo += new
                seen |= new
        return {state for step, state in seen if step == pattern.end}


def find_lemma(states: States, name: str, pattern: Pattern, before: Iterable[int]) -> Lemma:
    """The least invariant of a lot whose wells begin in the states `before`. Raises Stuck if a stretch can split."""
    idle: dict[int, None] = {}
    waiting = list(before)
    for state in waiting:
        if state not in idle:
            idle[state] = None
            waiting += sorted(states.through(state, pattern))
    opened = {
        letter: sorted({after for state in idle for after in states.step(state, letter)})
        for letter in dict.fromkeys(pattern.letters)
    }
    busy: list[set[Busy]] = [set() for _ in range(pattern.end + 1)]
    todo: list[tuple[int, Busy]] = [(step, ()) for step in pattern.first]
    for step in pattern.first:
        busy[step].add(())
    for step, wells in todo:
        states.budget.check()
        if len(wells) > (1 if step == pattern.end else MOST_BUSY):
            raise Stuck("the gadget lemma", f"nothing was found that keeps the pieces of one {name} in one well")
        if len(todo) > MOST_CASES:
            raise Stuck("the gadget lemma", f"the pieces of one {name} can be placed in too many ways")
        if step == pattern.end:
            continue
        letter = pattern.letters[step]
        later = [(*wells, after) for after in opened[letter]]
        for index, state in enumerate(wells):
            later += [(*wells[:index], after, *wells[index + 1 :]) for after in states.step(state, letter)]
        for case in (tuple(sorted(case)) for case in later):
            for then in pattern.after[step]:
                if case not in busy[then]:
                    busy[then].add(case)
                    todo.append((then, case))
    return Lemma(pattern.counts, tuple(idle), tuple(tuple(sorted(cases)) for cases in busy[:-1]))
