"""Finding the argument that groups give a win: a deal of the queue, and for each role a way to play its share."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import Complete, Outline, PlannedMove, Role
from reducer.prove.deals import Hand, deals
from reducer.prove.descents import Descent, descents, serves_taller
from reducer.prove.loops import FEW, Grain, Looped, grains, readings
from reducer.prove.wells import SOLID, WIDEST, Growth, area, filled
from reducer.prove.windows import Windows
from reducer.schemes import Affine, Part, Scheme
from reducer.schemes.lots import Lot, lots
from reducer.schemes.sizes import least
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

_MARGINS = (2, 7, 15)
_MOST_DEALS, _MOST_POSITIONS = 20, 4_000

_Turn = tuple[int, str]
"""A step, and a state of the gadget."""


def find_complete(scheme: Scheme, rules: RuleSet, windows: Callable[[str], Windows], budget: Budget) -> Complete:
    """Raises Unproved."""
    multiple, faults = scheme.target_multiple, []
    block = next(section.parts for section in scheme.queue if section.copies is None)

    @cache
    def role(grain: Grain, cutoff: int, queue: tuple[Lot, ...], hand: Hand, last: bool) -> Role | Unproved:
        gadget, copies, shares = hand
        dealt = gadget, str(copies), tuple(map(str, shares))
        if set(shares) == {Affine()}:
            return Role(*dealt, Outline((), ()), (), ())
        try:
            growth = Growth(scheme.gadgets[gadget], multiple, cutoff, grain(block))
            stretch = Looped(grain(_parts(queue, shares)), multiple)
            tests = windows("".join(sorted(set(stretch.letters))))
            moves = _Player(scheme, rules, growth, stretch, tests, last, budget).moves()
        except Unproved as fault:
            return fault
        return Role(*dealt, growth.outline, stretch.counts, moves)

    for grain, whole in itertools.product(grains(scheme), readings(scheme)):
        growths = [Growth(each, multiple, 1, grain(block)) for each in scheme.gadgets if each.width <= WIDEST]
        cutoff = max((len(unit) for growth in growths for unit, _ in growth.runs), default=1) + 10
        queue = tuple(lots(scheme, whole))
        for deal in itertools.islice(deals(scheme, queue, budget), _MOST_DEALS):
            roles = []
            for number, hand in enumerate(deal, 1):
                if isinstance(found := role(grain, cutoff, queue, hand, number == len(deal)), Unproved):
                    faults.append(found)
                    break
                roles.append(found)
            else:
                return Complete(whole, cutoff, tuple(roles))
    reason = "no way was found to deal each gadget as many cells as it has gaps"
    raise faults[0] if faults else Unproved("the deal", reason)


def _parts(queue: Sequence[Lot], shares: Sequence[Affine]) -> list[Part]:
    parts: list[Part] = []
    for lot, share in zip(queue, shares, strict=True):
        if share.constant and share.one <= 16:
            parts += lot.parts * int(share.one)
        elif len(lot.parts) == 1 and lot.parts[0].times.constant:
            parts.append(Part(lot.parts[0].items, share * lot.parts[0].times.one))
        else:
            raise Unproved("the deal", f"one gadget would take {share} of {lot.name}, which has several parts")
    return parts


class _Choice(NamedTuple):
    """A descent, the state that it leaves, and whether it serves every taller well too."""

    descent: Descent
    state: str
    general: bool


class _Player:
    """A game against the scheme's counts, which decide when a loop ends and how tall a long run is.

    The player takes the first placement that is not known to lose. A turn with none is lost, and those that led to it
    choose again. In the gadget that `clears`, full rows go.
    """

    def __init__(
        self,
        scheme: Scheme,
        rules: RuleSet,
        growth: Growth,
        stretch: Looped,
        windows: Windows,
        clears: bool,
        budget: Budget,
    ) -> None:
        self._growth, self._stretch, self._windows, self._budget = growth, stretch, windows, budget
        self._clears, self._fours = clears, scheme.objective == "tetrises"
        self._tallest = 2 * max(map(len, growth.starts)) + 2 * FEW
        self._lost: set[_Turn] = set()
        sky = int(min(least(scheme.headroom, scheme.target_multiple), 8))
        self._descents = cache(lambda letter, well: descents(rules, letter, growth.width, well, sky))
        self._choice = cache(self._judge)

    def moves(self) -> tuple[PlannedMove, ...]:
        starts = [(step, state) for step in self._stretch.first for state in self._growth.starts]
        plan: dict[_Turn, list[tuple[str, _Choice]]] = {}
        led_from: dict[_Turn, list[_Turn]] = {}
        todo = list(starts)
        while todo:
            self._budget.check()
            if (turn := todo.pop()) in plan or turn in self._lost:
                continue
            if (answers := self._answers(*turn)) is not None:
                plan[turn] = answers
                for later in self._following(turn[0], answers):
                    led_from.setdefault(later, []).append(turn)
                    todo.append(later)
            else:
                self._lost.add(turn)
                todo += [earlier for earlier in led_from.get(turn, ()) if plan.pop(earlier, None)]
            if not self._lost.isdisjoint(starts) or len(plan) + len(self._lost) > 2 * _MOST_POSITIONS:
                step = max(self._lost, default=(0, ""))[0]
                place = f"in the {self._growth.name} for the {self._stretch.letters[step]} at step {step}"
                raise Unproved("the plays", f"no place was found {place}")
        todo, seen, moves = starts, set(starts), []
        for turn in todo:
            for well, (descent, _, _) in plan[turn]:
                x, _, orientation = descent.path[0]
                moves.append(PlannedMove(turn[0], self._growth.picture(well), x, orientation, descent.moves))
            todo += [later for later in self._following(turn[0], plan[turn]) if later not in seen]
            seen.update(self._following(turn[0], plan[turn]))
        return tuple(sorted(set(moves), key=lambda move: (move.step, len(move.rows), move.rows)))

    def _following(self, step: int, answers: list[tuple[str, _Choice]]) -> list[_Turn]:
        return list(dict.fromkeys((then, each.state) for _, each in answers for then in self._stretch.after[step]))

    def _answers(self, step: int, well: str) -> list[tuple[str, _Choice]] | None:
        """A choice for the well and for each taller one, until one serves them all."""
        answers = []
        fewest, most = self._stretch.left(step)
        while step < self._stretch.end and area(well) <= 4 * most:
            taller = self._growth.taller(well)
            if len(taller) > 1 or len(well) > self._tallest:
                return None
            if area(well) >= 4 * fewest:
                if not (choice := next(self._choices(step, well), None)):
                    return None
                answers.append((well, choice))
                if choice.general:
                    break
            if not taller:
                break
            (well,) = taller
        return answers

    def _choices(self, step: int, well: str) -> Iterator[_Choice]:
        letter = self._stretch.letters[step]
        for index in range(len(self._descents(letter, well))):
            choice = self._choice(letter, well, index)
            if choice and self._lost.isdisjoint((then, choice.state) for then in self._stretch.after[step]):
                yield choice

    def _judge(self, letter: str, well: str, index: int) -> _Choice | None:
        growth, descent = self._growth, self._descents(letter, well)[index]
        after = filled(well, descent.low, descent.piece)
        if self._clears:
            after = after.replace(SOLID, "")
        elif self._windows.dead(letter, growth.width, well, descent.low, descent.piece, _MARGINS):
            return None
        if self._fours and len(well) - len(after) not in (0, 4):
            return None
        return _Choice(descent, growth.state(after), serves_taller(growth, well, descent))
