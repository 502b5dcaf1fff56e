"""Replaying a play, to see whether it wins its game.

Every piece is moved from its entry along a trajectory. The play is legal as far as each trajectory can be followed
and ends on the cells that the entry gives, and no piece has lost before.
"""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from reducer.check.board import Cells
from reducer.check.moves import loses, points
from reducer.check.trajectory import Follower, spell_cells
from reducer.system.budget import Budget
from reducer.tetris import Game, Play
from reducer.tetris.play import LONG, CellArray, columns, play_of

Adviser = Callable[[Game, str, Play, Budget], tuple[Sequence[str], str]]
"""Given the letters that a play fixes, it proposes trajectories for its first entries, and says why not for the next.

It is not trusted: what it proposes is followed like any other trajectory, so it can only spoil a good play.
Under hard-drop a trajectory is just "@x:o", the column and the orientation of the drop.
"""

Fault = tuple[int, str]
"""The index of an illegal entry, and what is wrong with it."""


@dataclass(frozen=True)
class Replay:
    """What became of a play. `fault` names its first illegal entry, or says how far it falls short of k.

    `score` counts the game's objective. `cells`, `moves`, `cleared` and `pieces` have an item for each legal entry:
    where the piece was fixed, its trajectory (None under hard-drop), the y of each row that it filled, and its index
    in the queue, which only a hold makes differ from the entry's own. The `trajectories` are what was followed.
    """

    fault: str | None
    score: int
    cells: Sequence[Cells]
    pieces: Sequence[int]
    trajectories: Sequence[str]
    _drops: bool
    _cleared: bytes

    @property
    def proves(self) -> bool:
        return self.fault is None

    @cached_property
    def moves(self) -> Sequence[str | None]:
        return (None,) * len(self.cells) if self._drops else self.trajectories

    @cached_property
    def cleared(self) -> tuple[tuple[int, ...], ...]:
        def rows(entry: int, bits: int) -> tuple[int, ...]:
            lowest = min(y for _, y in self.cells[entry])
            return tuple(lowest + above for above in range(4) if bits >> above & 1)

        return tuple([rows(entry, bits) if bits else () for entry, bits in enumerate(self._cleared)])

    def completed(self, play: Play) -> Play:
        """The play that was replayed, with both cells and moves in each legal entry."""
        legal = play_of(self.cells, None if self._drops else self.trajectories, columns(play)[2][: len(self.cells)])
        return legal if len(legal) == len(play) else (*legal, *play[len(legal) :])


def replay(game: Game, play: Play, adviser: Adviser, budget: Budget) -> Replay:
    """Replay every entry of `play` by the game's exact rules. Whatever an entry gives is checked.

    Raises OutOfBudget.
    """
    given_cells, given_moves, holds = columns(play)
    order = _order(game, holds)
    letters = "".join(map(game.pieces.__getitem__, order)) if game.hold else game.pieces[: len(order)]
    drops, faults = game.rule_set.movement == "drop", list[Fault]()

    if not game.hold:
        faults += _first(holds, "the entry uses the hold, which this game does not have")
    if drops:
        lacking = (moves or cells is None for cells, moves in zip(given_cells, given_moves, strict=True))
        faults += _first(lacking, "under hard-drop an entry gives cells only")
        given_moves = (None,) * len(play)
    trajectories, excuse = _trajectories(given_moves, lambda: adviser(game, letters, play, budget))
    follower = Follower(game, letters, trajectories)
    follower.run(budget, len(letters))
    followed, script = follower.cursor.entry, follower.script
    if followed < len(letters):
        faults.append((followed, follower.fault() if followed < len(trajectories) else excuse))
    cells = _cut(follower.cells, followed)
    faults += _first_elsewhere(cells, given_cells)

    legal = scoring = min([followed, *(entry for entry, _ in faults)])
    loss = ""
    if game.limit is not None:
        lost = map(loses, itertools.repeat(game), cells, script.tops[:legal])
        for scoring, _ in _first(lost, ""):
            legal, loss = scoring + 1, f"piece {scoring + 1} leaves a filled cell at or above the limit of {game.limit}"
            faults.insert(0, (legal, f"the entry comes after a loss: {loss}"))
    score = sum(map(points, itertools.repeat(game), map(int.bit_count, script.cleared), script.tops[:scoring]))

    fault = None
    if legal < len(letters):
        fault = f"piece {legal + 1} ({letters[legal]}): {next(why for entry, why in faults if entry == legal)}"
    elif len(play) > len(game.pieces):
        fault = f"the play has {len(play)} entries but the queue has {len(game.pieces)} pieces"
    elif score < game.k:
        fault = f"the play reaches {score} of the {game.k} {game.counts} needed" + (loss and f"; {loss}")
    moves = trajectories if legal == len(trajectories) > LONG else tuple(trajectories[:legal])
    return Replay(fault, score, _cut(cells, legal), order[:legal], moves, drops, bytes(script.cleared[:legal]))


def _first(wrong: Iterable[object], why: str) -> list[Fault]:
    return [(entry, why) for entry in itertools.islice(itertools.compress(itertools.count(), wrong), 1)]


def _cut(cells: Sequence[Cells], length: int) -> Sequence[Cells]:
    if length > LONG and isinstance(cells, CellArray):
        return cells if length == len(cells) else CellArray(cells.numbers[: 8 * length])
    return tuple(itertools.islice(cells, length))


def _trajectories(
    given: Sequence[str | None], ask: Callable[[], tuple[Sequence[str], str]]
) -> tuple[Sequence[str], str]:
    """Those that are given, and the adviser's for the others, up to the first entry that has none."""
    if not (missing := given.count(None)):
        return given, ""  # type: ignore[return-value]
    advice, excuse = ask()
    if missing == len(given):
        return advice, excuse
    advised = itertools.chain(advice, itertools.repeat(None))
    merged = (theirs if own is None else own for own, theirs in zip(given, advised, strict=False))
    return list(iter(merged.__next__, None)), excuse


def _first_elsewhere(fixed: Sequence[Cells], given: Sequence[Cells | None]) -> Iterator[Fault]:
    """The first entry whose piece was not fixed on the cells that it gives."""
    if isinstance(fixed, CellArray) and isinstance(given, CellArray) and fixed.numbers == given.numbers:
        return
    for entry, (cells, claim) in enumerate(zip(fixed, given, strict=False)):
        if claim is not None and claim != cells and (claim := tuple(sorted((x, y) for x, y in claim))) != cells:
            yield entry, f"its moves end at {spell_cells(cells)}, but its cells are {spell_cells(claim[:8])}"
            return


def _order(game: Game, holds: Sequence[int]) -> Sequence[int]:
    """The index in the queue of the piece that each entry fixes. The held piece is played when none other is left."""
    if not game.hold:
        return range(min(len(holds), len(game.pieces)))
    order, queue, held = [], iter(range(len(game.pieces))), None
    for swaps in holds[: len(game.pieces)]:
        piece = next(queue, None)
        if swaps and held is None:
            piece, held = next(queue, None), piece
        elif swaps:
            piece, held = held, piece
        if piece is None:
            piece, held = held, None
        assert piece is not None, "fewer pieces have been played than the queue has"
        order.append(piece)
    return tuple(order)
