"""The kernel's moves and counts against plain ones, and its two ways of running against each other."""

import itertools
import math
import random
import subprocess
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from board_games import LETTERS, random_rows, varied, with_variants

from reducer.check.board import Board
from reducer.check.moves import Mover
from reducer.search import search
from reducer.search.boards import engine, runner
from reducer.search.boards import search as board_search
from reducer.search.boards.kernel import counts, memory, options
from reducer.search.boards.kernel.records import Style
from reducer.tetris import RULES, Game


def start(game, without=()):
    return board_search.BoardSearch(game, without, engine.Shared().tiles, Style())


def ragged(rng):
    """Boards full of caves, some several words wide, with any sky from none to plenty."""
    width = rng.choice([1, 2, 3, 4, 5, 6, 7, 8, 10, 10, 57, 58, 59, 62, 63, 125])
    rows = ["".join(rng.choices("#.", [1, 2], k=width)) for _ in range(rng.randint(0, 7 if width < 20 else 4))]
    rows = [row for row in rows if "#" in row and "." in row]
    height = max(1, len(rows) + rng.choice([0, 1, 2, 3, 4, 5, 7, 9, 14 if width < 20 else 8]))
    game = Game(width=width, height=height, rows=rows, pieces=rng.choice(LETTERS), k=1, rules=rng.choice(list(RULES)))
    return with_variants(game, rng)


@pytest.mark.parametrize("without", [("cell-count",), ("cell-count", "drops")], ids="+".join)
def test_the_options_are_the_checkers_placements(without):
    rng = random.Random(str(without))
    for game in (ragged(rng) for _ in range(200)):
        one = start(game, without)
        one.record.heap = memory.zeros(10_000)
        assert counts.can_win(one.record) and options.add_options(one.record, 0)
        found = [one.placement(option).cells for option in one.record.heap[1 : one.record.heap_end : 2]]
        assert sorted(found) == sorted(Mover(Board.of(game), game.rule_set, game.pieces).placements()), game


def test_the_counted_rows_are_those_that_sorting_gives():
    rng, seen = random.Random(0), set()
    for _ in range(600):
        width, k = rng.randint(2, 9), rng.randint(1, 8)
        rows = random_rows(rng, width, rng.randint(0, 10))
        deficits = [row.count(".") for row in reversed(rows)] + [width] * 20
        cheapest = sorted(deficits)[:k]
        game = Game(width=width, height=12, rows=rows, pieces="O" * max(1, round(sum(cheapest) / 4)), k=k)
        state, spare = start(game, ["walls", "tilings"]).record, 4 * len(game.pieces) - sum(cheapest)
        assert counts.can_win(state) == (spare >= 0)
        if spare >= 0:
            tight = [y < k if k >= len(rows) else deficits[y] <= cheapest[-1] for y in range(12)]
            assert [counts.may_touch(state, y, 1) for y in range(12)] == ([True] * 12 if spare else tight)
        seen.add(max(-1, min(spare, 1)))
    assert seen == {-1, 0, 1}


def test_walls_are_found_in_every_word():
    rng, seen = random.Random(0), set()
    for _ in range(300):
        width = rng.choice([6, 12, 66, 130])
        window = range(max(0, width - 12), width)
        rows = ["".join(".#"[x not in window or rng.random() < 0.3] for x in range(width)) for _ in range(2)]
        gaps = "".join(rows).count(".")
        if gaps % 4 == 0 and all("." in row and "#" in row for row in rows):
            walls = [x for x in range(1, width) if not any(row[x - 1 : x + 1] == ".." for row in rows)]
            even = all(sum(row[:x].count(".") for row in rows) % 4 == 0 for x in walls)
            game = Game(width=width, height=8, rows=rows, pieces="O" * (gaps // 4), k=2)
            assert counts.can_win(start(game, ["tilings"]).record) == even, rows
            seen.add(even)
    assert seen == {False, True}


@pytest.mark.parametrize("name", ["boards", "beam"])
def test_python_and_machine_code_take_the_same_steps(name, compiled, monkeypatch):
    games = [game for game, _ in varied()[::2]] + [
        Game(width=70, height=9, rows=(), pieces="LT", k=2, objective="pieces")
    ]
    fast = [replace(search(game, engine=name), seconds=0) for game in games]
    monkeypatch.setattr(board_search, "RUNNER", runner.Runner(math.inf))
    assert [replace(search(game, engine=name), seconds=0) for game in games] == fast


def test_a_search_changes_to_machine_code_on_the_way(compiled, monkeypatch):
    game = Game(width=7, height=8, rows=(), pieces="OSOOO", k=2)
    expected = replace(search(game), seconds=0)
    monkeypatch.setattr(board_search, "RUNNER", runner.Runner(0))
    assert replace(search(game), seconds=0) == expected
    assert board_search.RUNNER.machine_code is not None


@pytest.mark.parametrize(("other_work", "loads"), [(0.1, False), (0.001, True)])
def test_many_short_searches_load_machine_code_only_if_they_are_much_of_the_work(monkeypatch, other_work, loads):
    clock, asked = itertools.accumulate(itertools.cycle([other_work, 0.002])), []
    monkeypatch.setattr(runner, "time", SimpleNamespace(process_time=clock.__next__))
    monkeypatch.setattr(runner.kernel, "run", lambda search: 0)
    monkeypatch.setattr(runner.Runner, "load", lambda self: asked.append(True))
    run = runner.Runner()
    for _ in range(1000):
        run(None)
    assert bool(asked) == loads


def test_a_small_game_loads_no_compiler():
    program = (
        "import sys; from reducer.search import search; from reducer.tetris import Game;"
        "assert search(Game(width=4, height=6, rows=(), pieces='I', k=1)).answer == 'yes';"
        "sys.exit(bool({'numba', 'llvmlite', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_a_compiler_that_fails_is_named_and_python_goes_on(monkeypatch, caplog):
    def broken():
        raise RuntimeError("no such processor")

    monkeypatch.setattr("reducer.search.boards.compiler.machine_code", broken)
    monkeypatch.setattr(board_search, "RUNNER", runner.Runner(0))
    assert search(Game(width=7, height=8, rows=(), pieces="OOOO", k=2), engine="boards").answer == "no"
    assert caplog.text.count("numba failed (RuntimeError: no such processor)") == 1
