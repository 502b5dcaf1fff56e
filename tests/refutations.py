"""Refutations as lists of JSON values, to be taken apart and forged."""

import contextlib
import gzip
import io
import json
import random
import tempfile
from functools import cache
from pathlib import Path

import msgspec
from well_games import well_game

from reducer.check.files import rule_on
from reducer.formats.refutation import FORMAT, binding
from reducer.reductions import load_reduction
from reducer.search import search, write_refutation
from reducer.search.boards import UNCHECKED_STEPS
from reducer.search.decide import decide
from reducer.search.effort import Effort
from reducer.search.wells import NoWells, find_wells
from reducer.system.budget import Budget

NO, YES = ([5, 5, 5, 5, 5, 7], 16), ([5, 5, 5, 5, 6, 6], 16)


@cache
def reduced(name, answer, rules=None):
    """Two games of one reduction have the same board, and queues of one length."""
    return load_reduction(name, rules).reduce(*{"no": NO, "yes": YES}[answer])


@cache
def tall(name, answer):
    """Its wells are tall enough to fold."""
    return load_reduction(name).reduce({"no": [31, 31, 31, 35, 35, 37], "yes": [31, 31, 33, 34, 35, 36]}[answer], 100)


@cache
def packed(game):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "refutation")
        assert write_refutation(game, path).answer == "no"
        return path.read_bytes()


def lines_of(game):
    return [json.loads(line) for line in gzip.decompress(packed(game)).splitlines()]


def logged(game, without=(), engine="wells"):
    """The outcome of one engine, and the lines of its refutation if it says no."""
    outcome = decide(game, Effort(Budget()), engine, (*without, *UNCHECKED_STEPS), log=True)
    if outcome.argument is None:
        return outcome, None
    header = {"format": FORMAT, "game": binding(game)}
    lines = [header, {"argument": outcome.argument.name}, *outcome.argument.lines()]
    return outcome, msgspec.json.decode(msgspec.json.encode(lines))


def line_with(lines, key):
    return next(line for line in lines[1:] if key in line)


def text_of(lines):
    return b"".join(msgspec.json.encode(line) + b"\n" for line in lines)


def rebound(lines, game):
    return [lines[0] | {"game": binding(game)}, *lines[1:]]


def fault(game, lines):
    return rule_on(game, io.BytesIO(text_of(lines)), "file", Budget()).fault


@cache
def games_with_wells(answer, count, height=4, pieces=4):
    found, rng = [], random.Random(f"{answer} {height} {pieces}")
    while len(found) < count:
        game = well_game(rng, height=height, pieces=pieces)
        with contextlib.suppress(NoWells):
            find_wells(game, Budget())
            if search(game, engine="wells").answer == answer:
                found.append(game)
    return found
