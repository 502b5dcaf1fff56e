"""No window of a winning play can be shown dead."""

import itertools
import random
from collections import Counter

import pytest
from first_format import DeadWindows, games_with_wells

from reducer.check.moves import Board
from reducer.check.refutation.first.format import Structure, Well
from reducer.check.refutation.first.wells import Choices
from reducer.check.refutation.lines import Rejected
from reducer.check.refutation.windows import DeadWindow, Split, _Window, check_window
from reducer.search import search
from reducer.system.budget import Budget
from reducer.tetris import RULES, Game


def best_split(window, letters, placed=()):
    """The split that comes closest to the checker's own demands, or None if the checker finds a whole cover."""
    taken = {cell for _, cells in placed for cell in cells}
    options = [
        ([cover for cover in window.covers(letters, cell, taken) if window.has_order([*placed, cover])], cell)
        for cell in sorted(window.empty - taken)
    ]
    if not options:
        return None
    covers, cell = min(options, key=lambda option: len(option[0]))
    cases = []
    for cover in covers:
        if (split := best_split(window, letters, (*placed, cover))) is None:
            return None
        cases.append((cover[1], split))
    return Split(cell, tuple(cases))


class ProvablyDead:
    """Every window that the checker would accept, found with no help from the search."""

    def __init__(self, rules, letters):
        self.rules, self.letters, self.verdicts = RULES[rules], set(letters), {}

    def __contains__(self, key):
        if key not in self.verdicts:
            self.verdicts[key] = self.accepted(key, None) or self.accepted(
                key, best_split(_Window(DeadWindow(*key, None), "#*", self.rules, Budget()), self.letters)
            )
        return self.verdicts[key]

    def accepted(self, key, split):
        try:
            check_window(DeadWindow(*key, split), self.rules, self.letters, Budget())
        except Rejected:
            return False
        return True


def test_the_strongest_refutation_keeps_every_placement_of_a_winning_play():
    rng, seen = random.Random(3), Counter()
    for game, claim in games_with_wells("yes", 20, height=7, pieces=5):
        dead = ProvablyDead(game.rules, game.pieces[: claim.prefix])
        narrow = Structure(claim.rows, claim.prefix, claim.wells, (rng.randrange(2),), rng.randrange(3))
        wells, board = Choices(game, narrow, dead, Budget()), Board.of(game)
        for played, placement in enumerate(search(game, engine="wells").play[: claim.prefix]):
            assert placement.cells in wells.choices_on(played, board), game
            board, _ = board.fix(placement.cells)
        assert board == wells.full()
        searched = DeadWindows(RULES[game.rules], "".join(sorted(dead.letters)))
        for key, verdict in dead.verdicts.items():
            assert (key in searched) == verdict, key
            seen[verdict] += 1
    assert min(seen[True], seen[False]) >= 50, seen


@pytest.mark.parametrize(
    ("letter", "picture", "leaks", "rules", "letters", "dead"),
    [
        ("O", "#..# #..# #**# #**# #### ", False, "instantaneous", "JO", False),
        ("O", "#..# #..# #### #**# #**# #### ", False, "instantaneous", "JO", True),
        ("O", "#**# #**# #..# #..# #### ", False, "instantaneous", "JO", True),
        ("O", "#**# #**# #..# #..# ", False, "instantaneous", "JO", True),
        ("O", "#**# #**# #..# #..# ", True, "instantaneous", "JO", False),  # filled through a mouth lower down
        ("O", "#oo#**# #..#**# #..#### ####### ", False, "instantaneous", "JO", False),
        ("O", "#oo#**# #oo#**# #..#### #..#### ####### ", False, "hard-drop", "JO", False),
        ("O", "#..#**# #..#**# #..#### #..#### ####### ", False, "hard-drop", "JT", False),
        ("O", "####**# ####**# #..#### #..#### ", False, "instantaneous", "O", True),
        ("O", "..#**### ..#**### ..####.. ", False, "instantaneous", "O", False),  # down one arm, up into another
        ("O", "###**### ###**### ######.. ", False, "instantaneous", "O", True),
        ("O", "#..### #..**# #..**# ###### ", False, "instantaneous", "O", False),
        ("O", "#..### #..**# #..**# ###### ", False, "hard-drop", "O", True),
    ],
)
def test_known_windows(letter, picture, leaks, rules, letters, dead):
    assert ((letter, picture, leaks) in ProvablyDead(rules, letters)) == dead
    assert ((letter, picture, leaks) in DeadWindows(RULES[rules], letters)) == dead


class Asked(set):
    """No window is dead, and each that is asked about is noted."""

    def __contains__(self, key):
        self.add(key)
        return False


def test_windows_are_cut_from_the_whole_picture_whatever_its_height():
    """The well is open at the top and at the foot, and tall enough to be searched in several bands."""
    rows = ["#oo#", *[row for y in range(30) for row in ("#..#", "#..#", "#.##" if y % 2 else "##.#")], "#o##", "####"]
    picture = "".join(row + " " for row in rows)
    for leaking, shown in ((True, picture), (False, picture.replace("#o## ", "#### "))):
        game = Game(width=4, height=99, rows=(), pieces="OO", k=1)
        wells = Choices(game, Structure((), 1, (Well(0, 0, shown),), (1, 5), 0), asked := Asked(), Budget())
        assert len(list(wells.choices(0, wells.start))) == 30
        expected = set()
        for low, margin in itertools.product(range(2, 92, 3), (1, 5)):
            drawn = shown.split()
            drawn[low - 1 : low + 1] = ["#**#"] * 2
            window = "".join(row + " " for row in drawn[max(low - 3 - margin, 0) : low + 1 + margin])
            expected.add(("O", window, leaking and low + margin < 91))
        assert set(asked) == expected
