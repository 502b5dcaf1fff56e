"""Finding the argument that groups give a win: a deal of the queue, and for each role a way to play its share."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache

from reducer.check.scheme.format import Complete, Move, Outline, Role
from reducer.prove.loads import gaps
from reducer.prove.patterns import FEW, Grain, Pattern, Stuck, grains
from reducer.prove.routes import Route, routes, stretches
from reducer.prove.sound import readings
from reducer.prove.wells import WIDEST, Shape, area, stamped
from reducer.prove.windows import Windows
from reducer.schemes import Affine, Part, Scheme
from reducer.schemes.lots import Lot, lots
from reducer.schemes.scheme import length
from reducer.schemes.sizes import is_natural, least
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

_MARGINS = (2, 7, 15)
_MOST_DEALS, _MOST_POSITIONS = 20, 4_000
_ZERO, _ONE, _S = Affine(), Affine(1), Affine(s=1)

Hand = tuple[int, Affine, tuple[Affine, ...]]
"""A gadget, how many of its copies play this role, and their shares."""

Node = tuple[int, str]
"""A step, and a state of the gadget."""


def find_complete(scheme: Scheme, rules: RuleSet, budget: Budget) -> Complete:
    """Raises Stuck."""
    *first, last = grains(scheme)
    for grain in first:
        with contextlib.suppress(Stuck):
            return _find(scheme, rules, grain, budget)
    return _find(scheme, rules, last, budget)


def _find(scheme: Scheme, rules: RuleSet, grain: Grain, budget: Budget) -> Complete:
    block = grain(next(section.parts for section in scheme.queue if section.copies is None))
    narrow = [each for each in scheme.gadgets if each.width <= WIDEST]
    units = [unit for each in narrow for unit in Shape(each, scheme.target_multiple, 1, block).units]
    cutoff = max(map(len, units), default=1) + 10
    faults = []
    for whole in readings(scheme):
        queue = lots(scheme, whole)

        @cache
        def role(hand: Hand, last: bool, queue: tuple[Lot, ...] = tuple(queue)) -> Role | Stuck:
            if set(hand[2]) == {_ZERO}:
                return Role(hand[0], str(hand[1]), tuple(map(str, hand[2])), Outline((), ()), (), ())
            try:
                shape = Shape(scheme.gadgets[hand[0]], scheme.target_multiple, cutoff, block)
                pattern = Pattern(grain(_parts(queue, hand[2])), scheme.target_multiple)
                moves = _Player(scheme, rules, shape, pattern, last, budget).moves()
            except Stuck as fault:
                return fault
            return Role(hand[0], str(hand[1]), tuple(map(str, hand[2])), shape.outline, pattern.counts, moves)

        for deal in itertools.islice(_deals(scheme, queue, budget), _MOST_DEALS):
            roles = []
            for number, hand in enumerate(deal, 1):
                if isinstance(found := role(hand, number == len(deal)), Stuck):
                    faults.append(found)
                    break
                roles.append(found)
            else:
                return Complete(whole, cutoff, tuple(roles))
    raise (
        faults[0] if faults else Stuck("the deal", "no way was found to deal each gadget as many cells as it has gaps")
    )


def _hosts(scheme: Scheme) -> Iterator[dict[int, Affine]]:
    """Ways to choose the s copies that take the groups: of one gadget, or all those of a few."""
    yield from ({index: _S} for index in range(len(scheme.gadgets)))
    for count in (2, 3, 4):
        for some in itertools.combinations(enumerate(scheme.gadgets[:FEW]), count):
            if sum((gadget.copies for _, gadget in some), _ZERO) == _S:
                yield {index: gadget.copies for index, gadget in some}


def _deals(scheme: Scheme, queue: Sequence[Lot], budget: Budget) -> Iterator[list[Hand]]:
    """Some s copies take the groups, and one copy of a gadget takes whatever is left, last."""
    multiple, gadgets, survival = scheme.target_multiple, scheme.gadgets, scheme.objective == "pieces"
    sizes = [length(lot.parts) * 4 for lot in queue]
    sizes = [Affine(size.one, size.s, size.T + Fraction(size.a, 3)) for size in sizes]

    def times(x: Affine, y: Affine) -> Affine | None:
        return y * x.one if x.constant else x * y.one if y.constant else None

    def shares(room: Affine, copies: Affine, host: bool, left: list[Affine]) -> Iterator[tuple[Affine, ...]]:
        """Small shares of the lots from here on, but for a final one that fills the room."""
        budget.check()
        if not left or least(room, multiple) < 0:
            yield from [()] * (not left and room == _ZERO)
            return
        lot, size = queue[-len(left)], sizes[-len(left)]
        options = [Affine(3 * host)] if lot.numbered else [Affine(count) for count in range(5)]
        if not lot.numbered and size.constant and size.one:
            options.insert(0, room * Fraction(1, size.one))
        for share in dict.fromkeys(options):
            taken, cells = times(share, copies), times(share, size)
            if taken and cells and is_natural(share, multiple) and is_natural(left[0] - taken, multiple):
                yield from ((share, *rest) for rest in shares(room - cells, copies, host, left[1:]))

    def hands(seats: list[tuple[int, Affine, bool]], left: list[Affine], last: int) -> Iterator[list[Hand]]:
        if not seats:
            cells = [times(share, size) or _ZERO for share, size in zip(left, sizes, strict=True)]
            if sum(cells, _ZERO) == gaps(gadgets[last]) or (survival and set(left) == {_ZERO}):
                yield [(last, _ONE, tuple(left))]
            return
        gadget, copies, host = seats[0]
        nothing = [(_ZERO,) * len(left)] * (survival and not host)
        for own in itertools.chain(shares(gaps(gadgets[gadget]), copies, host, left), nothing):
            fewer = [count - (times(share, copies) or _ZERO) for count, share in zip(left, own, strict=True)]
            yield from ([(gadget, copies, own), *others] for others in hands(seats[1:], fewer, last))

    for hosts, last in itertools.product(_hosts(scheme), range(len(gadgets))):
        others = [each.copies - hosts.get(index, _ZERO) - _ONE * (index == last) for index, each in enumerate(gadgets)]
        if all(is_natural(count, multiple) for count in others) and all(
            "." in row for part in gadgets[last].parts for row in part.items
        ):
            seats = [(index, count, True) for index, count in hosts.items()]
            seats += [(index, count, False) for index, count in enumerate(others) if count != _ZERO]
            for deal in hands(seats, [lot.times for lot in queue], last):
                opens = next((index for index, share in enumerate(deal[-1][2]) if share != _ZERO), len(queue))
                if all(share == _ZERO for hand in deal[:-1] for share in hand[2][opens + 1 :]):
                    yield deal


def _parts(queue: Sequence[Lot], shares: Sequence[Affine]) -> list[Part]:
    parts: list[Part] = []
    for lot, share in zip(queue, shares, strict=True):
        if share.constant and share.one <= 16:
            parts += lot.parts * int(share.one)
        elif len(lot.parts) == 1 and lot.parts[0].times.constant:
            parts.append(Part(lot.parts[0].items, share * lot.parts[0].times.one))
        else:
            raise Stuck("the deal", f"one gadget would take {share} of {lot.name}, which has several parts")
    return parts


class _Player:
    """A game against the scheme's counts, which decide when a loop ends and how tall a long run is.

    The player takes the first placement that is not known to lose. If a position has none, he starts again.
    """

    def __init__(
        self, scheme: Scheme, rules: RuleSet, shape: Shape, pattern: Pattern, clears: bool, budget: Budget
    ) -> None:
        self._shape, self._pattern, self._clears, self._budget = shape, pattern, clears, budget
        self._fours = scheme.objective == "tetrises"
        self._windows = Windows(rules, "".join(sorted(set(pattern.letters))), budget)
        self._tallest = 2 * max(map(len, shape.starts)) + 2 * FEW
        self._lost: set[Node] = set()
        sky = int(min(least(scheme.headroom, scheme.target_multiple), 8))
        self._routes = cache(lambda letter, well: routes(rules, letter, shape.width, well, sky))

    def moves(self) -> tuple[Move, ...]:
        starts = [(step, state) for step in self._pattern.first for state in self._shape.starts]
        furthest = 0
        while self._lost.isdisjoint(starts) and len(self._lost) < _MOST_POSITIONS:
            todo, seen, moves = list(starts), set(starts), []
            while todo:
                self._budget.check()
                node = todo.pop()
                if len(seen) > _MOST_POSITIONS or (answers := self._answers(*node)) is None:
                    self._lost.add(node)
                    furthest = max(furthest, node[0])
                    break
                for move, nodes in answers:
                    moves.append(move)
                    todo += [each for each in nodes if each not in seen]
                    seen.update(nodes)
            else:
                return tuple(sorted(moves, key=lambda move: (move.step, len(move.rows), move.rows)))
        letter = self._pattern.letters[furthest]
        raise Stuck("the plays", f"no place was found in the {self._shape.name} for the {letter} at step {furthest}")

    def _answers(self, step: int, well: str) -> list[tuple[Move, list[Node]]] | None:
        """A move for the well and for each taller one, until one serves them all."""
        answers: list[tuple[Move, list[Node]]] = []
        fewest, most = self._pattern.left(step)
        while step < self._pattern.end and area(well) <= 4 * most:
            taller = set(self._shape.grown(well))
            if len(taller) > 1 or len(well) > self._tallest:
                return None
            if area(well) >= 4 * fewest:
                if not (choice := next(self._choices(step, well), None)):
                    return None
                route, nodes = choice
                x, _, orientation = route.poses[0]
                answers.append((Move(step, self._shape.picture(well), x, orientation, route.moves), nodes))
                if stretches(self._shape, well, route):
                    break
            if not taller:
                break
            (well,) = taller
        return answers

    def _choices(self, step: int, well: str) -> Iterator[tuple[Route, list[Node]]]:
        shape, letter = self._shape, self._pattern.letters[step]
        for route in self._routes(letter, well):
            after = stamped(well, route.y, route.stamp)
            if self._clears:
                after = after.replace("\0", "")
            nodes = [(then, shape.shrunk(after)) for then in self._pattern.after[step]]
            if not self._lost.isdisjoint(nodes) or (self._fours and len(well) - len(after) not in (0, 4)):
                continue
            if self._clears or not self._windows.kill(letter, shape.width, well, route.y, route.stamp, _MARGINS):
                yield route, nodes
