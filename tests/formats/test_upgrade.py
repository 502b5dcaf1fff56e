"""Format 1 is translated by code that is not trusted. What d16212e wrote is accepted, and proves nothing else."""

import copy
import gzip
import json
import random
from dataclasses import replace

import known
import pytest
from forging import alter, winnable_neighbours
from refutations import fault, rebound

from reducer.check import check_refutation
from reducer.errors import InputError
from reducer.formats.drat import steps_in_parts
from reducer.tetris import read_games

STORED = known.ROOT / "tests" / "stored" / "1"


def stored(name):
    (game,) = read_games(STORED / f"{name}.game.json")
    return game, list(map(json.loads, gzip.decompress((STORED / f"{name}.refutation.gz").read_bytes()).splitlines()))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [("plain", ("boards",)), ("tall", ("walk",)), ("exact", ("walk",)), ("ending", ("ending", "boards"))],
)
def test_each_kind_that_was_written(name, arguments):
    ruling = check_refutation(stored(name)[0], STORED / f"{name}.refutation.gz")
    assert (ruling.fault, ruling.arguments) == (None, arguments)


def test_a_fault_names_the_line_of_the_file():
    game, lines = stored("exact")
    live = {"type": "window", "letter": "O", "picture": "#..# " * 4 + "#**# #**# #### ", "leaks": False, "split": None}
    assert fault(game, [*lines[:2], live, *lines[2:]]).startswith("line 3: the window is not shown dead")
    assert fault(replace(game, hold=True), lines).startswith("line 1: the binding")


@pytest.mark.parametrize(
    "line", [[], {"type": "eval"}, {"type": "boards", "alive": 1}, {"type": "window", "picture": ""}]
)
def test_a_malformed_line(line):
    game, (header, *_) = stored("exact")
    with pytest.raises(InputError, match="line 2: not a line of a refutation"):
        fault(game, [header, line])


def test_no_alteration_refutes_a_game_that_can_be_won():
    rng, (game, genuine), rejected = random.Random(1), stored("exact"), 0
    for winnable in dict.fromkeys(other for _ in range(4) for other in winnable_neighbours(rng, game)):
        for changes in (0, 1, 1, 1, 2, 2, 3, 5) * 3:
            header, *rest = rebound(copy.deepcopy(genuine), winnable)
            for _ in range(changes):
                alter(rng, rng.choice([rest, header["structure"]]))
            try:
                assert fault(winnable, [header, *rest])
                rejected += 1
            except InputError:
                continue
    assert rejected >= 20


def test_a_sat_proof_may_be_cut_anywhere():
    text = "1 -2 0\r\nc a comment\nd 1 -2 0\n0"
    for at in range(len(text)):
        assert list(steps_in_parts([text[:at], text[at:]], "p")) == [(False, [1, -2]), (True, [1, -2]), (False, [])]
