"""Faulty reductions, with the plays that once won their NO instances."""

from dataclasses import replace

import known

from reducer.check import check_play
from reducer.compare.result import Result, TetrisSide
from reducer.diagnosis.mismatch import diagnose
from reducer.reductions import load_reduction
from reducer.tetris import Placement

CHEATS = {record["name"]: record for record in known.records("cheats")}


def path(name):
    (found,) = (known.ROOT / "examples").glob(f"*/{name}.*")
    return found


def game_of(name, numbers, rules=None):
    reduction = load_reduction(name if name[-1].isdigit() else path(name), rules)
    return reduction.reduce(numbers, 3 * sum(numbers) // len(numbers))


def cheat_of(name):
    """The game, the play and the scaled numbers."""
    record = CHEATS[name]
    numbers = [record["scale"] * number for number in record["numbers"]]
    return game_of(name, numbers), tuple(Placement(tuple(map(tuple, cells))) for cells in record["play"]), numbers


def mirrored(game, play=()):
    flipped = replace(game, rows=[row[::-1] for row in game.rows], pieces=game.pieces.translate(_MIRROR))
    return flipped, tuple(Placement(tuple((game.width - 1 - x, y) for x, y in entry.cells)) for entry in play)


def diagnosis(game, play, numbers, reduction=None):
    assert play is None or check_play(game, play).proves
    kind, tetris = "no-became-yes" if play else "yes-became-no", TetrisSide(game=game, play=play)
    target = 3 * sum(numbers) // len(numbers)
    result = Result(name="", target=target, numbers=tuple(numbers), reduction="", kind=kind, tetris=tetris)
    return diagnose(result, reduction)


_MIRROR = str.maketrans("JLSZ", "LJZS")
