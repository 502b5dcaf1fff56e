"""Judge what a reduction's two maps make of a YES: a play from the groups, and groups from the winning play."""

from collections.abc import Iterable, Sequence
from typing import cast

from reducer.check import check_play
from reducer.compare.partial import PartialResult
from reducer.compare.result import GroupedNumbers
from reducer.partition import Groups, check_groups
from reducer.partition.numbers import Number
from reducer.reductions.construction import PlacedCells
from reducer.tetris import Game, Play
from reducer.tetris.play import columns


def judge_forward(partial: PartialResult, game: Game, intended: Play) -> None:
    """A play that the checker accepts wins the game, whatever the search said."""
    replay, tetris = check_play(game, intended), partial.result.tetris
    partial.record(forward_map="passed" if replay.proves else "failed")
    fault = f"the play made from the groups does not win: {replay.fault}"
    match tetris.answer, replay.proves:
        case "yes", False:
            partial.blame("bad-forward-map", fault)
        case "unknown", False:
            partial.record_side("tetris", reason=f"{tetris.reason}; and {fault}")
        case "unknown", True:
            play = replay.completed(intended)
            partial.record_side("tetris", answer="yes", method="forward-map", settled=True, certified=True, play=play)
        case "no", True:
            reason = f"the search ({tetris.method}) said no, but the checker accepts the forward map's play"
            play = replay.completed(intended)
            partial.record_side("tetris", answer="unknown", reason=reason, rejected=True, alive=(), play=play)


def judge_backward(partial: PartialResult, groups: Groups, *, triples: bool) -> None:
    numbers = partial.result.numbers
    fault = check_groups(numbers, partial.result.target, groups, triples=triples)
    partial.record(backward_map="failed" if fault else "passed")
    if fault:
        partial.blame("bad-backward-map", f"the groups read from the winning play are wrong: {fault}")
    else:
        partial.record_side("tetris", groups=grouped(numbers, groups))


def grouped(numbers: Sequence[Number], groups: Iterable[Iterable[int]]) -> GroupedNumbers:
    return tuple(tuple(numbers[position] for position in group) for group in groups)


def cells_by_piece(game: Game, play: Play) -> PlacedCells:
    """In the order of the queue, which a hold makes differ from that of the play. A piece left held has none."""
    if not game.hold:
        return cast(PlacedCells, columns(play)[0])  # a play that was replayed has them all
    replay = check_play(game, play)
    fixed = dict(zip(replay.pieces, replay.cells, strict=True))
    return [fixed.get(index, ()) for index in range(max(fixed, default=-1) + 1)]
