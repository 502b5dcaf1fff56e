"""Replaying a play, to see whether it wins its game.

Every piece is moved from its entry along a trajectory. The play is legal as far as each trajectory can be followed
and ends on the cells that the entry gives, and no piece has lost before.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import cast

from reducer.check.board import Cells
from reducer.check.moves import loses, next_pieces, points
from reducer.check.ruling import Ruling
from reducer.check.trajectory import Follower, spell_cells
from reducer.system.budget import Budget
from reducer.tetris import Game, Placement, Play
from reducer.tetris.play import CellArray, columns, head, play_of

Advice = tuple[Sequence[str], str]
Adviser = Callable[[Game, str, Play, Budget], Advice]
"""Given the letters that a play fixes, it proposes trajectories for its first entries, and says why not for the next.

It is not trusted: what it proposes is followed like any other trajectory, so it can only spoil a good play.
Under hard-drop a trajectory is just "@x:o", the column and the orientation of the drop.
"""

_SMALL, _MOST_WINS = 500, 4096


@dataclass(frozen=True)
class Replay(Ruling):
    """What became of a play. `fault` names its first illegal entry, or says how far it falls short of k.

    `score` counts the game's objective. `cells`, `moves`, `cleared` and `pieces` have an item for each legal entry:
    where the piece was fixed, its trajectory (None under hard-drop), the y of each row that it filled, and its index
    in the queue, which only a hold makes differ from the entry's own. The `trajectories` are what was followed.
    """

    score: int
    cells: Sequence[Cells]
    pieces: Sequence[int]
    trajectories: Sequence[str]
    drops: bool
    cleared_bits: bytes  # as in a `Script`

    @cached_property
    def moves(self) -> Sequence[str | None]:
        return (None,) * len(self.cells) if self.drops else self.trajectories

    @cached_property
    def cleared(self) -> tuple[tuple[int, ...], ...]:
        def rows(entry: int, bits: int) -> tuple[int, ...]:
            lowest = min(y for _, y in self.cells[entry])
            return tuple(lowest + above for above in range(4) if bits >> above & 1)

        return tuple([rows(entry, bits) if bits else () for entry, bits in enumerate(self.cleared_bits)])

    def completed(self, play: Play) -> Play:
        """The play that was replayed, with both cells and moves in each legal entry."""
        legal = play_of(self.cells, None if self.drops else self.trajectories, columns(play)[2][: len(self.cells)])
        return legal if len(legal) == len(play) else (*legal, *play[len(legal) :])


@cache
def _wins() -> dict[object, Replay]:
    """Short plays that won on small boards, by all that the replay depends on. Few plays win many queues on a board."""
    return {}


def replay(game: Game, play: Play, adviser: Adviser, budget: Budget) -> Replay:
    """Replay every entry of `play` by the game's exact rules. Whatever an entry gives is checked.

    Raises OutOfBudget.
    """
    budget.check()
    cells, moves, holds = columns(play)
    order, wins, key = _order(game, holds), _wins(), None
    letters = "".join([game.pieces[index] for index in order]) if game.hold else game.pieces[: len(order)]
    if game.width * game.height + len(play) <= _SMALL:
        with contextlib.suppress(TypeError):  # cells in lists make no key
            question = game.setting, letters, cells, moves, game.hold or any(holds)
            if won := wins.get(question):
                return Replay(None, won.score, won.cells, order, won.trajectories, won.drops, won.cleared_bits)
            key = question
    found = _followed(game, play, order, letters, adviser, budget)
    if key and found.proves and sum(map(len, found.trajectories)) <= _SMALL:
        if len(wins) >= _MOST_WINS:
            wins.clear()
        wins[key] = found
    return found


def _followed(game: Game, play: Play, order: Sequence[int], letters: str, adviser: Adviser, budget: Budget) -> Replay:
    given_cells, given_moves, holds = columns(play)
    drops, end = game.rule_set.movement == "drop", len(order)

    def first(flags: Iterable[object]) -> int:
        return next(itertools.compress(itertools.count(), flags), end)

    own_moves = (None,) * len(play) if drops else given_moves
    trajectories, excuse = _merged(own_moves, lambda: adviser(game, letters, play, budget))
    follower = Follower(game, letters, trajectories)
    follower.run(budget, end)
    script, fixed = follower.script, head(CellArray(follower.script.cells), follower.cursor.entry)
    lost = end if game.limit is None else first(map(partial(loses, game), fixed, script.tops))
    loss = f"piece {lost + 1} leaves a filled cell at or above the limit of {game.limit}"
    faults = [  # the first entry with each kind of fault; of two in one entry, the one listed first is named
        (end, ""),
        (lost + 1, f"the entry comes after a loss: {loss}"),
        (end if game.hold else first(holds), "the entry uses the hold, which this game does not have"),
        (first(map(_is_no_drop, play)) if drops else end, "under hard-drop an entry gives cells only"),
        (len(fixed), follower.fault() or excuse),
        *_first_elsewhere(fixed, given_cells),
    ]
    legal, why = min(faults, key=lambda fault: fault[0])
    score = sum(map(partial(points, game), map(int.bit_count, script.cleared), script.tops[: min(legal, lost)]))

    fault = None
    if legal < end:
        fault = f"piece {legal + 1} ({letters[legal]}): {why}"
    elif len(play) > len(game.pieces):
        fault = f"the play has {len(play)} entries but the queue has {len(game.pieces)} pieces"
    elif score < game.k:
        fault = f"the play reaches {score} of the {game.k} {game.counts} needed" + f"; {loss}" * (lost < end)
    cells, moves = head(fixed, legal), head(trajectories, legal)
    return Replay(fault, score, cells, order[:legal], moves, drops, bytes(script.cleared[:legal]))


def _is_no_drop(entry: Placement) -> bool:
    return bool(entry.moves) or entry.cells is None


def _merged(given: Sequence[str | None], ask: Callable[[], Advice]) -> Advice:
    """The trajectories that are given, and the adviser's for the others, up to the first entry that has none."""
    if None not in given:
        return cast(Sequence[str], given), ""
    advice, excuse = ask()
    if given.count(None) == len(given):
        return advice, excuse
    merged = (advised if own is None else own for own, advised in itertools.zip_longest(given, advice))
    return cast(list[str], list(itertools.takewhile(lambda moves: moves is not None, merged))), excuse


def _first_elsewhere(fixed: Sequence[Cells], given: Sequence[Cells | None]) -> list[tuple[int, str]]:
    """The first entry, if any, whose piece was not fixed on the cells that it gives."""
    if fixed != given:
        for entry, (cells, claim) in enumerate(zip(fixed, given, strict=False)):
            if claim is not None and (claim := tuple(sorted((x, y) for x, y in claim))) != cells:
                return [(entry, f"its moves end at {spell_cells(cells)}, but its cells are {spell_cells(claim[:8])}")]
    return []


def _order(game: Game, holds: Sequence[int]) -> Sequence[int]:
    """The index in the queue of the piece that each entry fixes. The held piece is played when none other is left."""
    if not game.hold:
        return range(min(len(holds), len(game.pieces)))
    order, spare, is_held = list[int](), 0, False
    for following, swaps in enumerate(holds[: len(game.pieces)], 1):
        choices = next_pieces(spare, following if following < len(game.pieces) else None, hold=True)
        piece, left = choices[0 if swaps == is_held else -1]  # a swap brings the spare out of the hold, or puts it in
        order.append(piece)
        spare, is_held = left or 0, is_held or bool(swaps)
    return tuple(order)
