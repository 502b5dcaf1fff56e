"""Where a mismatch shows in its game: the piece at which a play starts to cheat, or at which every play has died.

This explains a verdict and takes no part in reaching it.
"""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from reducer.check import Replay, check_play
from reducer.check.trajectory import spell_cells
from reducer.errors import InputError
from reducer.partition import Instance, solve
from reducer.reductions import MalformedGame, Reduction, ReductionFailed
from reducer.tetris import Game, Label
from reducer.text import counted
from reducer.verify.result import Result

_LONGEST_PART = 24
_WALL_SHARE = 0.75
_MAP_ERRORS = (MalformedGame, ReductionFailed, InputError)


@dataclass(frozen=True)
class Diagnosis:
    """`piece` counts from 1, and is None if no single piece is to blame. `text` is a sentence about it."""

    piece: int | None
    text: str


def diagnose(result: Result, reduction: Reduction | None) -> Diagnosis | None:
    """Explain a no-became-yes or yes-became-no on an instance that needed no preparing; its witnesses are inline.

    The `reduction`'s certificate maps sharpen the diagnosis, but none are needed.
    """
    game, play = result.tetris.game, result.tetris.play
    if game is None or result.kind not in ("no-became-yes", "yes-became-no"):
        return None
    numbers, target = [result.scale * int(number) for number in result.numbers], result.scale * int(result.target)
    labels = game.labels or find_blocks(game.pieces, numbers)
    if play is None:
        death = _death(result, game, labels)
        fault = None if reduction is None else _intended_fault(game, reduction, numbers, target)
        return replace(death, text=f"{death.text} The intended play fails: {fault}.") if fault else death
    replay = check_play(game, play)
    found = list(_out_of_place(game, replay, labels, target))
    if reduction is not None:
        with contextlib.suppress(*_MAP_ERRORS):  # a map need not take a NO's play
            found += _unintended(game, replay, reduction, numbers, target)
    found = found or list(_wasted(game, replay))
    if not found:
        why = "each block keeps to a bucket" if labels else "the queue shows no block for each number"
        return Diagnosis(None, f"No single piece stands out: {why}. Certificate maps would tell what is intended.")
    piece, cause = min(found, key=lambda departure: departure[0])
    return Diagnosis(piece, f"The play leaves the intended pattern at {_piece(game, labels, piece)}: {cause}.")


def find_blocks(pieces: str, numbers: Sequence[int]) -> tuple[Label, ...]:
    """Labels for a queue that has none, if it begins with an initiator, a fillers and a terminator for each a."""
    for initiator, filler, terminator in itertools.product(range(_LONGEST_PART + 1), repeat=3):
        start = initiator + filler * numbers[0]
        parts = pieces[:initiator], pieces[initiator : initiator + filler], pieces[start : start + terminator]
        blocks = [parts[0] + parts[1] * number + parts[2] for number in numbers]
        if parts[1] and pieces.startswith("".join(blocks)):
            ends = itertools.accumulate(map(len, blocks))
            stretches = zip(numbers, blocks, ends, strict=True)
            return tuple(Label(end - len(block), end, f"block of {number}", number) for number, block, end in stretches)
    return ()


def _piece(game: Game, labels: Sequence[Label], piece: int) -> str:
    where = [
        f", number {piece - label.start} of {label.end - label.start} in '{label.text}'"
        for label in labels
        if label.start < piece <= label.end
    ]
    return f"piece {piece} of {len(game.pieces)} ({game.pieces[piece - 1]}{''.join(where[:1])})"


def _death(result: Result, game: Game, labels: Sequence[Label]) -> Diagnosis:
    piece = len(result.tetris.alive)
    goal = f"{game.k} {game.objective}"
    if shortage := _shortage(game):
        return Diagnosis(min(1, len(game.pieces)) or None, f"Every play is dead from the first piece: {shortage}.")
    if not 0 < piece <= len(game.pieces):
        return Diagnosis(len(game.pieces) or None, f"The queue runs out before any play has reached {goal}.")
    return Diagnosis(piece, f"Every play has died at {_piece(game, labels, piece)}: none can still reach {goal}.")


def _intended_fault(game: Game, reduction: Reduction, numbers: list[int], target: int) -> str | None:
    with contextlib.suppress(*_MAP_ERRORS):
        if (play := reduction.forward(numbers, target, solve(Instance(numbers)).groups or ())) is not None:
            return check_play(game, play).fault
    return None


def _shortage(game: Game) -> str | None:
    """Why the queue is too short for the objective, if it plainly is."""
    if game.objective == "pieces":
        return f"the queue has only {len(game.pieces)} pieces, and k is {game.k}" if len(game.pieces) < game.k else None
    rows = game.k * (4 if game.objective == "tetrises" else 1)
    gaps = sorted(row.count(".") for row in game.rows)[:rows]
    needed, supplied = sum(gaps) + (rows - len(gaps)) * game.width, 4 * len(game.pieces)
    return f"{rows} rows need {needed} cells, and the queue brings {supplied}" if needed > supplied else None


def _unintended(
    game: Game, replay: Replay, reduction: Reduction, numbers: list[int], target: int
) -> Iterator[tuple[int, str]]:
    """The pieces that the proof would put elsewhere, given the groups that it reads from the play.

    Equal pieces in a row may take each other's places.
    """
    groups = reduction.backward(numbers, target, replay.cells)
    if groups is None or sorted(itertools.chain(*groups)) != list(range(len(numbers))):
        return
    intended = [tuple(sorted(entry.cells or ())) for entry in reduction.forward(numbers, target, groups) or ()]
    indices = range(min(len(intended), len(replay.cells)))
    for _, group in itertools.groupby(indices, key=game.pieces.__getitem__):
        run = list(group)
        places = {intended[index] for index in run}
        for index in run:
            if intended[index] and replay.cells[index] not in places:
                meant = spell_cells(intended[index])
                yield index + 1, f"it lies at {spell_cells(replay.cells[index])}, where the proof has it at {meant}"


def _out_of_place(game: Game, replay: Replay, labels: Sequence[Label], target: int) -> Iterator[tuple[int, str]]:
    """The pieces that break what every such proof intends: whole blocks, in s buckets, adding up to T in each."""
    blocks = [label for label in labels if label.number is not None]
    buckets = _buckets(game, replay)
    loads: dict[int, list[int]] = {}
    for block in blocks:
        placed = [(index + 1, x) for index, x in enumerate(buckets[block.start : block.end], block.start) if x >= 0]
        if not placed:
            if block.end <= len(buckets) and max(buckets) >= 0:
                yield block.start + 1, "no piece of this block goes into a bucket"
            continue
        first, home = placed[0]
        if stray := next(((piece, x) for piece, x in placed if x != home), None):
            yield stray[0], f"it goes into the bucket at x = {stray[1]}, but its block began in the one at x = {home}"
            continue
        loads.setdefault(home, []).append(block.number or 0)
        if len(loads) > len(blocks) // 3:
            yield first, f"it takes a block to x = {home}, so that blocks lie in {len(loads)} buckets, more than s"
        if sum(loads[home]) > target:
            total = f"{' + '.join(map(str, loads[home]))} = {sum(loads[home])}"
            yield first, f"its block brings the bucket at x = {home} to {total}, more than T = {target}"
    if buckets and (left := sum(block.end > len(buckets) for block in blocks)):
        yield len(buckets), f"the game is won here, with {counted(left, 'block')} still to be finished"


def _buckets(game: Game, replay: Replay) -> list[int]:
    """For each piece, the first column of the bucket that it lies in, or -1. Mostly filled columns are the walls."""
    columns = ["".join(column) for column in zip(*game.rows, strict=True)]
    walls = {x for x, column in enumerate(columns) if column.count("#") > _WALL_SHARE * len(column)}
    brim = min((len(columns[x].lstrip(".")) for x in walls), default=0)
    first_columns: list[int] = []
    for x in range(game.width):
        first_columns.append(-1 if x in walls else x if x == 0 or x - 1 in walls else first_columns[-1])
    buckets = []
    for cells, cleared in zip(replay.cells, replay.cleared, strict=True):
        buckets.append(max((first_columns[x] for x, y in cells if y < brim), default=-1))
        brim -= sum(y < brim for y in cleared)
    return buckets


def _wasted(game: Game, replay: Replay) -> Iterator[tuple[int, str]]:
    """The last resort: the pieces that stick out above the rows that the reduction drew."""
    top = len(game.board)
    for piece, (cells, cleared) in enumerate(zip(replay.cells, replay.cleared, strict=True), 1):
        if max(y for _, y in cells) >= top:
            yield piece, f"at {spell_cells(cells)} it sticks out above the rows of the construction"
        top -= sum(y < top for y in cleared)
