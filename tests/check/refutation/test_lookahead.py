"""The checker's lookahead and folding lose no move of a tall well.

Windows this narrow put most of a well far from its floor. The reference tries every placement in the whole well.
"""

import random
from itertools import product

import pytest

from reducer.check.memory import Memory
from reducer.check.refutation import folding
from reducer.check.refutation.lookahead import NONE, Lookahead, Sight
from reducer.check.refutation.placements import Placements, WellSlice
from reducer.check.refutation.wells import DrawnWell
from reducer.check.ruling import Rejected
from reducer.tetris import Game

GAME = Game(width=4, height=4, rows=(), pieces="", k=1)
ROWS = ["#..###", "##..##", "#...##", "#...##", "#....#", "##...#", "##.###"]
MOUTH = "oooooo " * 4
PLACEMENTS = Placements(Memory(), GAME.rule_set, (1,))


def lookahead(depth):
    return Lookahead(Memory(), GAME.rule_set, Sight((1,), depth, frozenset(), 0), frozenset())


def drawn(picture):
    return WellSlice.drawn(picture.split())


def rows(rng, count):
    return "".join(row + " " for row in rng.choices(ROWS, k=count))


def every_placement(part, letter):
    found = PLACEMENTS.alive(part, letter, 0, 99, frozenset())
    return {(y, piece): part.filled(piece, y) for y, piece in found}


def takes(part, word):
    return not word or any(takes(after, word[1:]) for after in every_placement(part, word[0]).values())


def test_a_well_offers_all_that_it_can_take_and_keeps_each_placement_that_leads_on():
    ahead, far, pruned = lookahead(2), 0, 0
    for seed in range(150):
        rng = random.Random(seed)
        sparse = [rng.choice([rows(rng, rng.randint(2, 3)), "##.### " * rng.randint(3, 9)]) for _ in range(5)]
        part, word = drawn(MOUTH + "".join(sparse)), "".join(rng.choices("JLOSTZ", k=3))
        for own in {"".join(some) for some in product(*[(letter, "") for letter in word])}:
            assert own in ahead.offer(part, word) or not takes(part, own), seed
        placements = every_placement(part, word[0])
        needed = {place for place, after in placements.items() if takes(after, word[1:])}
        kept = set(ahead.survivors(part, word, NONE))
        assert needed <= kept, seed
        assert set(ahead.survivors(part, word, ahead.offer(part, word[1:]) | {word[1:]})) == placements.keys()
        far += sum(y > ahead.radius for y, _ in needed)
        pruned += len(placements) - len(kept)
    assert far >= 50 and pruned >= 50, (far, pruned)


def test_a_folded_state_stands_for_every_longer_one():
    """Each real successor is one of the folded state's, with the right number of units put back."""
    ahead, steps = lookahead(1), 0
    for seed in range(40):
        rng = random.Random(seed)
        unit = rng.choice(["#..### ", "#..### " * 2, "#...## "])
        well = DrawnWell(0, 0, MOUTH + unit * 16, unit, rng.randint(1, 4), unit * 8 + rows(rng, 1))
        view, real = folding.folded(well, ahead), folding.WellState(WellSlice.drawn(well.rows()))
        for _ in range(12):
            word = rng.choice(["OO", "JJ", "LL", "JL", "II"])
            wanted = sorted(folding.moves(real, word, NONE, ahead), key=lambda move: move[:2])
            if not wanted:
                break
            y, piece, real = wanted[0] if rng.random() < 0.8 else rng.choice(wanted)
            try:
                found = [after for *place, after in folding.moves(view, word, NONE, ahead) if place == [y, piece]]
            except Rejected:
                break
            (view,) = (after for after in found if real.rows in put_back(after))
            steps += 1
    assert steps >= 100


def test_a_piece_that_may_stay_in_a_repeat_is_refused():
    ahead, notch = lookahead(1), "#..### #....# #....# "
    state = folding.folded(DrawnWell(0, 0, MOUTH + notch * 8, notch, 5, notch * 3), ahead)
    with pytest.raises(Rejected, match="may stay far up a well"):
        list(folding.moves(state, "OO", NONE, ahead))


def test_a_unit_with_a_closed_row_is_refused():
    unit = "#..### ###### "
    with pytest.raises(Rejected, match="a closed row"):
        folding.folded(DrawnWell(0, 0, MOUTH + unit * 16, unit, 2, unit * 8), lookahead(1))


def put_back(state):
    parts = [state.rows]
    for _ in range(5 if state.unit else 0):
        parts.append(folding.with_unit(parts[-1], state.below, state.unit))
    return parts


@pytest.mark.parametrize("leaks", [False, True])
def test_rows_know_of_a_mouth_below_them(leaks):
    part = drawn("#..# #..# #..o " if leaks else "o..# #..# #..# ")
    assert (part.cut(1, 3).leaks, part.cut(0, 2).leaks) == (leaks, False)
