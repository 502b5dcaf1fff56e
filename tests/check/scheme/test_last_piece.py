"""A lock that the blocks could enter, but that takes the whole ending, as only its last piece can finish a gadget."""

import itertools
from functools import cache

import pytest
from designs import TEMPRANO, changed, scheme

from reducer.board.moves import frame
from reducer.check.scheme import check_proof
from reducer.check.scheme.lock import can_finish
from reducer.prove import prove
from reducer.search import search
from reducer.tetris import RULES, Game, Variant
from reducer.tetris.rules import PIECES

OPEN = changed(
    TEMPRANO,
    *('#.## ####"', '#.##", ["####", "2*T + 7"]'),
    *('["#.#", "4*T + 16"]', '"#...", ["##..", "6*T + 20"], "##.#"'),
    *('["I", "T + 4"]', '["Z", "3*T + 10"], "T"'),
)
"""temprano2015 without its I, and with a shaft that every letter of its blocks can enter."""


@cache
def proof():
    return prove(scheme(OPEN), refute=False).proof


def test_the_proof_is_found():
    assert check_proof(scheme(OPEN), proof()).proves


@pytest.mark.parametrize(
    ("shaft", "ending", "cheats"),
    [(["#...", *["##.."] * 8, "##.#"], "ZZZZT", False), (["##.."] * 10, "OOOOO", True)],
)
def test_on_a_small_board_no_win_puts_an_early_piece_in_the_shaft(shaft, ending, cheats):
    """Every play is tried, with any three pieces before the ending. With keys of O, some do."""
    well = ["#..."] * 4 + ["####"] * 6
    space = frame(RULES["hard-drop"], 8, 15)
    rows = tuple(map(str.__add__, well, shaft))
    start = space.pack(Game(width=8, height=15, rows=rows, pieces="", k=0).board)
    in_shaft = space.pack([0b11110000] * 15)

    @cache
    def wins(board, height, played):
        """Of each win from here, whether it puts an early piece in the shaft."""
        if not height:
            return {False}
        found = set()
        for letter in PIECES if played < 3 else ending[played - 3]:
            for piece in space.placements(letter, board):
                if not piece & space.rows(height, 15):
                    after, cleared = space.clear(board | piece)
                    early = played < 3 and bool(piece & in_shaft)
                    found |= {early or later for later in wins(after, height - len(cleared), played + 1)}
        return found

    assert wins(start, 10, 0) == {False, cheats}


@pytest.mark.parametrize(
    "other",
    [
        changed(OPEN, '["Z", "3*T + 10"]', '["O", "3*T + 10"]'),
        changed(OPEN, '["Z", "3*T + 10"]', '"L", ["Z", "3*T + 9"]'),
        changed(OPEN, '"3*T + 10"], "T"', '"3*T + 9"], "TT"'),
        changed(OPEN, '"3*T + 10"], "T"', '"3*T + 9"], ["T", 2]'),
        changed(
            OPEN, '"2*T + 7"', '"T + 7"', "6*T + 20", "5*T + 20", "3*T + 10", "5*T/2 + 10", top="target_multiple = 2"
        ),
        changed(OPEN, '"2*T + 7"', '"2*T + 5"', "6*T + 20", "6*T + 18", "3*T + 10", "3*T + 9"),
        changed(OPEN, top='objective = "pieces"\nlimit = "6*T + 22"\nloss = "before-clear"'),
    ],
    ids=["another key", "an early L", "two T", "twice T", "a smaller shaft", "a shaft like a bucket", "survival"],
)
def test_a_lock_is_open_if_its_keys_may_go_to_a_well(other):
    judgement = check_proof(scheme(other), proof())
    assert not judgement.sound and judgement.fault.startswith("the lock: the piece J can get into the shaft")


def test_under_srs_a_z_can_spin_into_the_last_gaps():
    assert prove(scheme(OPEN), Variant("srs"), refute=False).step == "the lock"


@pytest.mark.parametrize(("rules", "letter"), list(itertools.product(RULES, PIECES)))
def test_a_piece_is_said_to_finish_if_it_can_empty_some_board(rules, letter):
    def empties(shape):
        low, high = min(y for _, y in shape), max(y for _, y in shape)
        rows = ["".join("#."[(x, y) in shape] for x in range(-3, 4)) for y in range(high, low - 1, -1)]
        one = Game(width=7, height=9, rows=rows, pieces=letter, k=1, objective="empty", rules=rules)
        return search(one, engine="plain").answer == "yes"

    assert can_finish(RULES[rules], letter) >= any(map(empties, RULES[rules].pieces[letter].shapes))
    assert can_finish(RULES[rules], letter) == (letter not in "SZ" or rules in ("srs", "20g"))
