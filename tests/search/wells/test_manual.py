"""What docs/wells.md says of its small game."""

from dataclasses import replace
from itertools import pairwise

import known
from refutations import line_with, logged

from reducer.search.effort import Effort
from reducer.search.wells import find_wells
from reducer.search.wells.layout import WellTables, lay_out
from reducer.search.wells.words import subsequences
from reducer.system.budget import Budget
from reducer.tetris import read_games

(GAME,) = read_games(known.ROOT / "examples" / "two-wells.json")
PAGE = (known.ROOT / "docs" / "wells.md").read_text()


def laid_out(game):
    return lay_out(find_wells(game, Budget()), (), WellTables(), Effort(Budget()))


def test_the_picture_is_the_game():
    drawn = PAGE.split("```text\n")[1].splitlines()
    assert tuple(line[:11] for line in drawn[:18]) == GAME.rows
    assert drawn[0].split("queue:")[1].replace(" ", "") == GAME.pieces


def test_signatures_and_stretches():
    ((view, _), _), stages = laid_out(GAME)
    for word, taken in {"LO": ["", "L", "LO"], "OJ": [""]}.items():
        assert [part for bit, part in enumerate(subsequences(word)) if view.signature(word) >> bit & 1] == taken
    assert [GAME.pieces[a:b] for a, b in pairwise(stages.cuts)] == ["LOJOOI", "LOJOOILOJOOILL"]
    areas = [[(state.empty, end.empty) for state, ends in takers.items() for end in ends] for takers in stages.takers]
    assert areas == [[(40, 16)], []]


def test_itineraries():
    assert line_with(logged(GAME)[1], "itineraries")["itineraries"] == []
    assert logged(replace(GAME, pieces="LOJOOILOILOJOOILOILLTIIII"))[0].answer == "yes"
