"""No answer depends on a step of the search on wells."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache

import known
import pytest
from well_games import well_game

from reducer.search import Cache, search
from reducer.search.wells import STEPS, strips
from reducer.search.wells.looks import Looks
from reducer.search.wells.memo import Memo
from reducer.search.wells.rows import RowLists
from reducer.search.wells.strips import Geometry, Strips
from reducer.search.wells.structure import PAD, Well
from reducer.search.wells.views import Folds
from reducer.tetris import RULES

CACHE = Cache()


@cache
def small_games():
    games = [well_game(random.Random(seed), height=4, pieces=4) for seed in range(150)]
    return [(game, search(game, without=["wells"]).answer) for game in games]


@pytest.mark.parametrize("name", ["small-games", "trap-games", "uneven-games"])
def test_known_answers_with_the_wells_forced_on(name):
    for game, expected in known.games(name):
        assert search(game, engine="wells", cache=CACHE).answer == expected, game.name


def test_the_wells_agree_with_the_plain_search():
    seen = Counter()
    for seed in range(300):
        game = well_game(random.Random(seed), height=3, pieces=2)
        if len(game.pieces) <= 3 and game.width <= 10:
            outcome = search(game, engine="wells")
            assert outcome.answer == search(game, engine="plain").answer, seed
            seen[outcome.method == "wells", outcome.answer] += 1
    assert len(seen) == 4 and min(seen.values()) >= 5, seen


@pytest.mark.parametrize("without", [(), *((step,) for step in STEPS), STEPS], ids="+".join)
def test_each_step_can_be_switched_off(without):
    seen = Counter()
    for game, expected in small_games():
        outcome = search(game, engine="wells", without=without, cache=CACHE)
        assert outcome.answer == expected, game
        seen[outcome.method, expected] += 1
    assert min(seen["wells", "yes"], seen["wells", "no"]) >= 25


def test_looks_lose_no_move_of_a_tall_well(monkeypatch):
    """Windows this narrow put most of a well far from its floor. A strip that holds all of it is the reference."""
    monkeypatch.setattr(strips, "MARGINS", (1,))
    far = pruned = 0
    for seed in range(25):
        rng = random.Random(seed)
        period = [rng.choice([0b011, 0b110, 0b111, 0b111, 0b1111, 0b1110]) for _ in range(rng.randint(2, 6))]
        cells = [row << PAD for row in (period * 15)[: rng.randint(14, 30)]]
        well = Well(0, 0, 4 + 2 * PAD, (*cells, 0, 0, 0, 0), (0,) * len(cells) + ((1 << 4 + 2 * PAD) - 1,) * 4)
        letters = "".join(rng.sample("IJLOSTZ", 3))
        geometry = Geometry(RULES[rng.choice(["instantaneous", "srs"])], letters, well.width, True, radius=8)
        lists = (RowLists(Looks(Strips(replace(geometry, radius=radius), Memo()))) for radius in (8, 34))
        short, whole = (Folds(each).start(well, False)[0] for each in lists)
        for _ in range(4):
            word, others = "".join(rng.choices(letters, k=3)), rng.choice([1, 1, 3, 5])
            assert whole.signature(word[1:]) & ~short.signature(word[1:]) == 0, seed
            kept, needed = (
                {rows: s for s, rows in state.moves(word, others, True).items()} for state in (short, whole)
            )
            assert needed.keys() <= kept.keys(), seed
            far += sum(y > 8 for y, _ in needed)
            pruned += len(short.moves(word[0], 1, True)) - len(kept)
            if needed:
                piece = rng.choice(sorted(needed))
                short, whole = kept[piece], needed[piece]
    assert far >= 50 and pruned >= 10, (far, pruned)
