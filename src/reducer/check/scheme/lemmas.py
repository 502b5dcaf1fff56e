"""The gadget lemma: in a winning play, each stretch of a lot goes whole into one well."""

from collections.abc import Iterator, Sequence

from reducer.check.board import Board, Cells
from reducer.check.granted import fitting
from reducer.check.memory import tabled
from reducer.check.refutation.windows import check_window
from reducer.check.ruling import Rejected
from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import Lemma, Sound
from reducer.check.scheme.heights import Heights, WellRows, fill, read_rows, spell_rows
from reducer.check.scheme.lock import SIDE, framed
from reducer.check.scheme.stretches import Steps
from reducer.schemes import Scheme
from reducer.schemes.lots import Lot
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

GadgetState = tuple[int, WellRows]
"""A gadget's index, and a state of one of its copies."""


class Invariant:
    """The proof's states by their numbers, and what a piece of a winning play can make of each."""

    def __init__(self, scheme: Scheme, rules: RuleSet, prefix: Sequence[Lot], sound: Sound, budget: Budget) -> None:
        self._rules, self._margins, self._budget = rules, sound.margins, budget
        if sound.cutoff <= (sight := max((1, *sound.margins))):
            raise Unproved("the cut-off", f"{sound.cutoff} rows are too few, as a placement is judged by {sight} more")
        self.heights = {
            index: Heights(scheme, scheme.gadgets[index], outline, sound.cutoff)
            for index, outline in zip(sound.wells, sound.outlines, strict=True)
        }
        if any(gadget not in self.heights for gadget, _ in sound.states):
            raise Unproved("the gadget lemma", "a state belongs to no well")
        self.states = [(gadget, read_rows(rows, self.heights[gadget].width)) for gadget, rows in sound.states]
        self._numbers = {state: number for number, state in enumerate(self.states)}
        letters = {letter for lot in prefix for letter in lot.letters}
        for index, window in enumerate(sound.windows):
            try:
                check_window(window, rules, letters, budget)
            except Rejected as fault:
                raise Unproved("the windows", f"in number {index}, {fault}") from None
        self._dead = {(window.letter, window.picture) for window in sound.windows}
        self.starts = {self._number((index, well)) for index, each in self.heights.items() for well in each.starts}

    def _number(self, state: GadgetState) -> int:
        if state not in self._numbers:
            raise Unproved("the gadget lemma", f"it lacks a state of the {self.describe(state)}")
        return self._numbers[state]

    def describe(self, state: GadgetState) -> str:
        return f"{self.heights[state[0]].name}, {spell_rows(state[1])}"

    @tabled
    def after(self, number: int, letter: str) -> set[int]:
        gadget = self.states[number][0]
        alive = (fill(well, piece) for well, piece, dead in self.placements(number, letter) if dead is None)
        return {self._number((gadget, self.heights[gadget].state(well))) for well in alive}

    def placements(self, number: int, letter: str) -> Iterator[tuple[WellRows, Cells, str | None]]:
        """Each way for the piece to rest in a sample of the state, with the dead window that it makes, if any."""
        gadget, state = self.states[number]
        for well, lows in self.heights[gadget].samples(state):
            self._budget.check()
            board = Board.drawn(well[::-1])
            frame = framed(well, board.width)
            resting = fitting(board, self._rules, letter).resting().pieces()
            for low, piece in sorted((board.bottom(each), board.cells(each)) for each in resting):
                if low in lows:
                    yield well, piece, self._dead_window(frame, letter, piece, low + 1)

    def _dead_window(self, frame: list[str], letter: str, piece: Cells, low: int) -> str | None:
        rows = list(frame)
        for x, y in piece:
            rows[y + 1] = rows[y + 1][: x + SIDE] + "*" + rows[y + 1][x + SIDE + 1 :]
        for margin in self._margins:
            window = "".join(row + " " for row in reversed(rows[max(low - margin, 0) : low + 4 + margin]))
            if (letter, window) in self._dead:
                return window
        return None

    def check(self, lot: Lot, steps: Steps, lemma: Lemma, before: set[int]) -> None:
        """If every well is in a state of `before` when the lot begins, then all are idle after each stretch."""
        idle = set(lemma.idle)
        busy = [{tuple(sorted(case)) for case in cases} for cases in lemma.busy]
        if len(busy) != steps.end:
            raise Unproved("the gadget lemma", f"it has {len(busy)} steps, but the {lot.name} has {steps.end}")
        if max(idle.union(*(case for cases in busy for case in cases)), default=0) >= len(self.states):
            raise Unproved("the gadget lemma", f"for {lot.name}, it names a state that is not listed")
        if missing := before - idle:
            state = self.describe(self.states[min(missing)])
            raise Unproved("the gadget lemma", f"for {lot.name}, a well may begin as {state}, not idle")

        def expect(following: list[int], case: tuple[int, ...]) -> None:
            for step in following:
                if step == steps.end and len(case) > 1:
                    raise Unproved("the gadget lemma", f"for {lot.name}, a stretch may end in {len(case)} wells")
                if not (idle.issuperset(case) if step == steps.end else case in busy[step]):
                    where = "the idle states" if step == steps.end else f"step {step}"
                    raise Unproved("the gadget lemma", f"for {lot.name}, the case {list(case)} is left out of {where}")

        expect(steps.first, ())
        for step, (letter, cases) in enumerate(zip(steps.letters, busy, strict=True)):
            opened = {after for number in idle for after in self.after(number, letter)} if cases else set()
            for case in cases:
                self._budget.check()
                for after in opened:
                    expect(steps.next[step], tuple(sorted((*case, after))))
                for index, number in enumerate(case):
                    for after in self.after(number, letter):
                        expect(steps.next[step], tuple(sorted((*case[:index], after, *case[index + 1 :]))))

    def through(self, number: int, steps: Steps) -> set[int]:
        """The states in which one whole stretch can leave a well."""
        todo = [(step, number) for step in steps.first]
        seen = set(todo)
        for step, state in todo:
            for after in self.after(state, steps.letters[step]) if step < steps.end else ():
                new = {(following, after) for following in steps.next[step]} - seen
                todo += new
                seen |= new
        return {state for step, state in seen if step == steps.end}
