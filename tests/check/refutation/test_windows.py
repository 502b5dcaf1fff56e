"""No window of a winning play can be shown dead."""

import random
from collections import Counter
from functools import cache, partial

import pytest
from refutations import games_with_wells

from reducer.check.board import Board, lowest_bit
from reducer.check.memory import Memory
from reducer.check.refutation.folding import WellState
from reducer.check.refutation.lookahead import Lookahead, Sight
from reducer.check.refutation.placements import Placements, WellSlice
from reducer.check.refutation.walk import _choices
from reducer.check.refutation.wells import DrawnWell, WellClaim
from reducer.check.refutation.windows import _Window, check_window
from reducer.check.ruling import Rejected
from reducer.formats.refutation import DeadWindow, Split
from reducer.search import search
from reducer.search.wells import find_wells
from reducer.system.budget import Budget
from reducer.tetris import RULES


def best_split(window, placed=()):
    """The split that comes closest to the checker's own demands, or None if the checker finds a whole cover."""
    taken = window.piece | sum(cells for _, cells in placed)
    options = [
        ([one for one in window.covers(cell, taken) if window.is_possible([*placed, one])], cell)
        for cell in window.board.cells(window.cells & ~taken)
    ]
    if not options:
        return None
    covers, cell = min(options, key=lambda option: len(option[0]))
    cases = []
    for cover in covers:
        if (split := best_split(window, (*placed, cover))) is None:
            return None
        cases.append((window.board.cells(cover[1]), split))
    return Split(cell, tuple(cases))


def objection(window, rules, letters):
    try:
        check_window(window, RULES[rules], set(letters), Budget())
    except Rejected as error:
        return str(error)
    return None


def with_best_split(letter, picture, leaks, rules, letters):
    window = _Window(DeadWindow(letter, picture, leaks, None), RULES[rules], set(letters), Budget())
    return DeadWindow(letter, picture, leaks, best_split(window))


def provably_dead(letter, picture, leaks, rules, letters):
    """Whether the checker would accept the window, with a proof that is found with no help from the search."""
    unreached = not objection(DeadWindow(letter, picture, leaks, None), rules, letters)
    return unreached or not objection(with_best_split(letter, picture, leaks, rules, letters), rules, letters)


def picture_of(well, piece):
    board = well.board
    marks = {
        cell: mark
        for mark, cells in ((".", board.empty), ("o", well.outside), ("*", piece))
        for cell in board.cells(cells)
    }
    return "".join(
        "".join(marks.get((x, y), "#") for x in range(board.width)) + " " for y in reversed(range(board.height))
    )


class Asked(set):
    """The windows for which `dead` holds. Each that is asked about is noted, with the answer."""

    def __init__(self, dead):
        self.dead = dead

    def isdisjoint(self, signs):
        windows = [(letter, picture_of(well, piece), well.leaks) for well, letter, piece in signs if letter]
        self.update(answers := [(*window, self.dead(*window)) for window in windows])
        return not any(answer for *_, answer in answers)


def claim_of(game):
    """Each well is drawn with the whole board around it. The wells are the gaps that a winning play fills first."""
    board, length = Board.of(game), len(find_wells(game, Budget()).prefix)
    play, wells = search(game, engine="wells").play[:length], []
    cells = rest = board.at(cell for placement in play for cell in placement.cells)
    while rest:
        well = board.joined(lowest_bit(rest), cells)
        wells.append(
            DrawnWell(
                0, 0, picture_of(WellSlice(board._replace(empty=well), board.empty & ~cells, False), 0), "", 0, ""
            )
        )
        rest &= ~well
    return WellClaim("count", length, tuple(wells)), play


def test_the_strongest_refutation_keeps_every_placement_of_a_winning_play():
    rng, seen = random.Random(3), Counter()
    for game in games_with_wells("yes", 20, height=7, pieces=5):
        claim, play = claim_of(game)
        prefix, letters = game.pieces[: claim.prefix], frozenset(game.pieces[: claim.prefix])
        dead = Asked(cache(partial(provably_dead, rules=game.rules, letters=letters)))
        ahead = Lookahead(Memory(), game.rule_set, Sight((1,), rng.randrange(3), frozenset(), 0), dead)
        states = tuple(WellState(WellSlice.drawn(well.rows())) for well in claim.wells)
        for played, placement in enumerate(play):
            states = dict(_choices(claim, states, ahead.word(prefix[played:]), ahead))[placement.cells]
        assert not any(state.area() for state in states)
        seen.update(answer for *_, answer in dead)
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
    assert provably_dead(letter, picture, leaks, rules, letters) == dead


LIVE = "O", "#..# #..# #**# #**# #### ", False


@pytest.mark.parametrize(
    ("split", "step"),
    [
        (None, "its O can get to its place"),
        (Split((1, 7), ()), "no case for"),
        (Split((1, 5), ()), "needs no cover"),
        (Split((-1, 99), ()), "needs no cover"),
    ],
)
def test_a_live_window_called_dead(split, step):
    assert step in objection(DeadWindow(*LIVE, split), "instantaneous", "JO")


def test_a_picture_that_is_no_rectangle():
    assert "differ in length" in objection(DeadWindow("O", "# #**# #**# ", False, None), "srs", "O")


def test_a_window_is_remembered_only_with_its_proof_its_rules_and_its_types():
    """Each false one is tried before the true one and after it."""
    true = with_best_split("O", "####### #ooo### #..#### #..#### #..#**# ####**# ####### ", False, "instantaneous", "O")
    (cells, _), *others = true.split.cases
    fewer, covered = (
        Split(true.split.cell, tuple(others)),
        Split(true.split.cell, ((cells, Split(cells[0], ())), *others)),
    )
    slid = DeadWindow("O", "#..### #..**# #..**# ###### ", False, None)
    for _ in range(2):
        assert "no case for" in objection(DeadWindow("O", true.picture, False, fewer), "instantaneous", "O")
        assert "needs no cover" in objection(DeadWindow("O", true.picture, False, covered), "instantaneous", "O")
        assert "no case for" in objection(true, "instantaneous", "JO")
        assert "can get to" in objection(slid, "instantaneous", "O")
        assert objection(true, "instantaneous", "O") is objection(slid, "hard-drop", "O") is None


def test_windows_are_cut_from_the_whole_picture_whatever_its_height():
    """The well is open at the top, and may be at the foot."""
    rows = ["#oo#", *[row for y in range(30) for row in ("#..#", "#..#", "#.##" if y % 2 else "##.#")]]
    for foot in ("#o##", "####"):
        asked, expected = Asked(lambda *_: False), set()
        placements = Placements(Memory(), RULES["srs"], (1, 5))
        assert len(placements.alive(WellSlice.drawn([*rows, foot]), "O", 0, 99, asked)) == 30
        for low in range(2, 92, 3):
            drawn = ["####"] * 9 + [*rows[: low - 1], "#**#", "#**#", *rows[low + 1 :], foot] + ["####"] * 9
            for margin in (1, 5):
                window = "".join(row + " " for row in drawn[low + 6 - margin : low + 10 + margin])
                expected.add(("O", window, "o" in foot and low + margin < 91, False))
        assert set(asked) == expected
