"""The general engine: values, winning moves and a minimax cross-check for any finite impartial game.

A *position* is any hashable value. An *option* is what one move leaves of a position: a *sum*, written as a list
or tuple of positions that are then played side by side. A player without a move loses, but in
*misère* play wins. Values do not apply to misère play: equal values can hide different outcomes.
"""

import ast
import contextlib
import functools
import itertools
import operator
import reprlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NoReturn, TypeVar

from reducer.errors import InputError
from reducer.grundy import minimax
from reducer.system.budget import Budget, OutOfBudget

P = TypeVar("P", bound=Hashable)

MAX_POSITIONS = 2_000_000
"""The most new positions that one value may need, and the most options searched for a winning move."""
MAX_DEPTH = 2**20
MAX_MOVES = 100_000
"""The most winning moves that are listed."""

_CYCLE_SHOWN = 40

Serials = tuple[int, ...]
"""A sum as the sorted serial numbers of its positions, which need no order of their own."""


@dataclass(frozen=True)
class Move(Generic[P]):
    """Replace `position`, which stands at `index` in the sum, by the sum `option`."""

    index: int
    position: P
    option: tuple[P, ...]


@dataclass(frozen=True)
class Analysis(Generic[P]):
    """A sum, for the player to move. `value` is None in misère play, and for a cutting sheet with a side of 1.

    Otherwise it is the xor of `parts`, the values of the sum's positions.
    """

    value: int | None
    wins: bool
    moves: tuple[Move[P], ...]
    parts: tuple[int, ...] = ()


class ImpartialGame(Generic[P]):
    """A game given by `options`, a function from a position to its options. Values are kept between calls.

    Methods raise InputError for a cycle or a malformed option, and OutOfBudget past `timeout` or a size limit.
    A built-in game overrides `_value` with something faster than the definition.
    """

    misere_method = "minimax"

    def __init__(self, options: Callable[[P], Iterable[Sequence[P]]], name: str = "game") -> None:
        self.name = name
        self._options = options
        self._values: dict[P, int] = {}
        self._serials: dict[P, int] = {}
        self._positions: list[P] = []
        self._outcomes: dict[bool, dict[Any, bool]] = {False: {}, True: {}}  # by whether play is misère

    def value(self, *positions: P, timeout: float | None = None) -> int:
        """The Sprague-Grundy value of the sum of `positions`. The player to move wins unless it is 0."""
        with self.running():
            return self._sum_value(self._checked(positions), Budget(timeout))

    def analyse(self, *positions: P, all_moves: bool = False, timeout: float | None = None) -> Analysis[P]:
        """The value of the sum of `positions`, who wins, and one winning move or all of them."""
        budget = Budget(timeout)
        with self.running():
            parts = tuple(self._value(position, budget) for position in self._checked(positions))
            moves = self._take(self._winning_moves(positions, parts, budget), all_moves) if xor(parts) else ()
            return Analysis(xor(parts), xor(parts) != 0, moves, parts)

    def minimax(self, *positions: P, misere: bool = False, timeout: float | None = None) -> bool:
        """Whether the player to move wins the sum of `positions`, found by playing it out without values."""
        with self.running():
            return self._plays_out(self._checked(positions), Budget(timeout), misere)

    def analyse_misere(self, *positions: P, all_moves: bool = False, timeout: float | None = None) -> Analysis[P]:
        """Who wins the sum of `positions` and how, when whoever makes the last move loses. There is no value."""
        parts, budget = self._checked(positions), Budget(timeout)
        with self.running():
            wins = self._wins_misere(parts, budget)
            return Analysis(None, wins, self._take(self._misere_moves(parts, budget), all_moves) if wins else ())

    def worth(self, positions: Sequence[P], budget: Budget, *, misere: bool) -> int:
        """What a table or a graph shows for a sum: its value, or in misère play 1 for a win. 0 is a loss in both."""
        with self.running():
            budget.check()
            parts = self._checked(positions)
            return int(self._wins_misere(parts, budget)) if misere else self._sum_value(parts, budget)

    def try_moves(self, positions: Sequence[P]) -> None:
        """Raises InputError unless these are positions of the game, as far as their first options show."""
        with self.running():
            for position in self._checked(positions):
                list(itertools.islice(self.options(position), 100))

    def running(self) -> contextlib.AbstractContextManager[None]:
        """Around work that calls the game's own code."""
        return contextlib.nullcontext()

    def options(self, position: P) -> Iterator[tuple[P, ...]]:
        """The options of `position`, each checked to be a sum."""
        return _CheckedOptions(self, position)

    def parse(self, text: str) -> P:
        """A position as typed: a Python literal, so that 3,5 is a pair, or else the text itself."""
        position: Any
        try:
            position = ast.literal_eval(text.strip())
        except (ValueError, SyntaxError, TypeError):
            position = text
        return _hashable([position])[0]  # type: ignore[no-any-return]

    def label(self, position: P) -> str:
        return str(position)

    def label_sum(self, positions: Sequence[P]) -> str:
        return " + ".join(map(self.label, positions)) if positions else "nothing"

    def state(self, positions: Iterable[P]) -> Serials:
        return tuple(sorted(map(self._serial, positions)))

    def positions(self, state: Serials) -> tuple[P, ...]:
        return tuple(self._positions[serial] for serial in state)

    def successors(self, state: Serials) -> Iterator[Serials]:
        """The states that one move in any part of the sum leads to."""
        for index, serial in enumerate(state):
            if index == 0 or serial != state[index - 1]:
                for option in self.options(self._positions[serial]):
                    yield tuple(sorted([*state[:index], *state[index + 1 :], *map(self._serial, option)]))

    def _serial(self, position: P) -> int:
        serial = self._serials.setdefault(position, len(self._positions))
        if serial == len(self._positions):
            self._positions.append(position)
        return serial

    def _failed(self, error: BaseException, position: P) -> NoReturn:
        """The function `options` raised `error` for `position`."""
        raise error

    def _checked(self, positions: Sequence[P]) -> tuple[P, ...]:
        """The positions that a caller gave, if they belong to this game."""
        return _hashable(positions)

    def _plays_out(self, positions: Sequence[P], budget: Budget, misere: bool) -> bool:
        try:
            return minimax.mover_wins(self.state(positions), self.successors, self._outcomes[misere], budget, misere)
        except minimax.CycleError as cycle:
            raise cycle_error([self.label_sum(self.positions(state)) for state in cycle.path]) from None

    def _wins_misere(self, positions: Sequence[P], budget: Budget) -> bool:
        return self._plays_out(positions, budget, True)

    def _played_options(self, position: P, positions: Sequence[P]) -> Iterable[tuple[P, ...]]:
        """The options of `position`, one of `positions`, under the rules that minimax plays."""
        return self.options(position)

    def _misere_moves(self, positions: Sequence[P], budget: Budget) -> Iterator[Move[P]]:
        for index, position in enumerate(positions):
            for option in self._played_options(position, positions):
                budget.check()
                if not self._plays_out([*positions[:index], *option, *positions[index + 1 :]], budget, True):
                    yield Move(index, position, option)

    def _sum_value(self, positions: Iterable[P], budget: Budget) -> int:
        return xor(self._value(position, budget) for position in positions)

    def _value(self, position: P, budget: Budget) -> int:
        if position not in self._values:
            self._explore(position, budget)
        return self._values[position]

    def _explore(self, start: P, budget: Budget) -> None:
        """Depth first on a stack of suspended `_settle` calls, so that a deep game cannot overflow Python's."""
        line = {start: self._settle(start, budget)}
        stack, room = list(line.items()), MAX_POSITIONS
        while stack:
            position, settling = stack[-1]
            for needed in settling:
                if needed in line:
                    path = list(line)
                    raise cycle_error([self.label(step) for step in [*path[path.index(needed) :], needed]])
                if (room := room - 1) == 0:
                    raise OutOfBudget(f"the limit of {MAX_POSITIONS:,} positions was reached")
                if len(stack) > MAX_DEPTH:
                    raise OutOfBudget(f"play went on for the limit of {MAX_DEPTH:,} moves; does the game end?")
                line[needed] = self._settle(needed, budget)
                stack.append((needed, line[needed]))
                break
            else:
                del line[position], stack[-1]

    def _settle(self, position: P, budget: Budget) -> Iterator[P]:
        """Store the value of `position`, yielding each position whose value must be stored first."""
        values, reached = self._values, 0
        for option in self.options(position):
            budget.check()
            total = 0
            for part in option:
                if part not in values:
                    yield part
                total ^= values[part]
            reached |= 1 << total
        values[position] = mex(reached)

    def _winning_moves(self, positions: Sequence[P], values: Sequence[int], budget: Budget) -> Iterator[Move[P]]:
        """Moves to a sum of value 0. Those that lower a part's value come first, since the mex promises them."""
        total = xor(values)
        for index in sorted(range(len(positions)), key=lambda index: values[index] ^ total > values[index]):
            for option in self._options_worth(positions[index], values[index] ^ total, budget):
                yield Move(index, positions[index], option)

    def _take(self, moves: Iterator[Move[P]], all_moves: bool) -> tuple[Move[P], ...]:
        """The first move, or all that differ in more than the order of their parts."""
        taken: dict[tuple[int, Serials], Move[P]] = {}
        for move in moves if all_moves else itertools.islice(moves, 1):
            taken.setdefault((move.index, self.state(move.option)), move)
            if len(taken) > MAX_MOVES:
                raise InputError(f"there are more winning moves than the limit of {MAX_MOVES:,}; ask for one")
        return tuple(taken.values())

    def _options_worth(self, position: P, value: int, budget: Budget) -> Iterator[tuple[P, ...]]:
        for count, option in enumerate(self.options(position)):
            budget.check()
            if count == MAX_POSITIONS:
                raise OutOfBudget(f"{self.label(position)} has more options than the limit of {MAX_POSITIONS:,}")
            if self._sum_value(option, budget) == value:
                yield option


class _CheckedOptions(Iterator[tuple[P, ...]]):
    """Not a generator, because a deep game holds a million of these, and a generator is five times the size."""

    __slots__ = ("_game", "_options", "_position")

    def __init__(self, game: ImpartialGame[P], position: P) -> None:
        self._game, self._position = game, position
        try:
            options = game._options(position)
        except (Exception, SystemExit) as error:
            game._failed(error, position)
        if not isinstance(options, Iterable):
            raise InputError(f"{self._place} must be a list, not {reprlib.repr(options)}")
        self._options = iter(options)

    @property
    def _place(self) -> str:
        return f"{self._game.name}: the options of {self._game.label(self._position)}"

    def __next__(self) -> tuple[P, ...]:
        try:
            option = next(self._options)
        except StopIteration:
            raise
        except (Exception, SystemExit) as error:
            self._game._failed(error, self._position)
        if not isinstance(option, (list, tuple)):
            shown = reprlib.repr(option)
            raise InputError(f"{self._place} include {shown}, which is not a sum: write [{shown}]")
        return _hashable(option)


def mex(values: int) -> int:
    """The least number that is not in a set, given as the bits of `values`."""
    return (values ^ (values + 1)).bit_length() - 1


def xor(values: Iterable[int]) -> int:
    return functools.reduce(operator.xor, values, 0)


def outcome(wins: bool) -> str:
    return "WIN" if wins else "LOSE"


def cycle_error(labels: list[str]) -> InputError:
    """The error for a cycle, given with its first step again at the end."""
    if len(labels) > _CYCLE_SHOWN:
        labels = [*labels[: _CYCLE_SHOWN - 2], f"({len(labels) - _CYCLE_SHOWN:,} more)", *labels[-2:]]
    return InputError(f"the game has a cycle, so play need not end: {' -> '.join(labels)}")


def _hashable(positions: Sequence[P]) -> tuple[P, ...]:
    frozen = tuple(positions)
    try:
        hash(frozen)
    except TypeError:
        raise InputError(
            f"a position in {reprlib.repr(positions)} is not hashable: use numbers, strings, tuples or frozensets"
        ) from None
    return frozen
