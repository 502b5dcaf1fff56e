"""Following a game's repeats changes its cost, and never its wells or its answer."""

import random
from collections import Counter
from dataclasses import replace

import pytest
from refutations import fault, logged, tall
from well_games import mirrored

from reducer.board.router import Router
from reducer.reductions import load_reduction
from reducer.search import Cache, search
from reducer.search.effort import Effort
from reducer.search.wells import find_wells, layout, structure
from reducer.search.wells.repeats import HiddenRows, find_repeat, repeats_until
from reducer.search.wells.words import NOTHING
from reducer.system.budget import Budget
from reducer.tetris import Game

CACHE = Cache()


def test_a_run_ends_at_the_first_letter_that_breaks_it():
    rng = random.Random(0)
    for _ in range(300):
        period, start = rng.randint(1, 4), rng.randrange(3)
        text = "".join(rng.choices("AB", k=period)) * rng.randint(4, 40) + "".join(
            rng.choices("AB", k=rng.randrange(6))
        )
        breaks = [at for at in range(start + period, len(text)) if text[at] != text[at - period]]
        assert repeats_until(text, start, period) == min(breaks, default=len(text))


def test_shortened_rows_can_be_made_whole_again():
    rng, hidden = random.Random(1), 0
    for _ in range(200):
        floor, unit, cap = (rng.choices(range(3), k=rng.randint(1, most)) for most in (30, 7, 30))
        rows = floor + unit * rng.randrange(150) + cap
        repeat = find_repeat(rows)
        assert repeat.whole(repeat.shortened(rows)) == rows
        hidden += repeat.rows > len(rows) // 2
    assert hidden >= 50


def unfolded(found):
    def whole(well):
        cells, outside = (tuple(well.repeat.whole(rows)) for rows in (well.cells, well.outside))
        return replace(well, cells=cells, outside=outside, repeat=HiddenRows())

    return replace(found, wells=tuple(map(whole, found.wells)))


def beside_a_shaft(rows, pieces):
    rows = [row + "#." for row in rows]
    return Game(
        width=len(rows[0]), height=len(rows) + 5, rows=rows, pieces=pieces + "I" * (len(rows) // 4), k=len(rows)
    )


@pytest.mark.parametrize(
    ("game", "hides"),
    [
        (lambda: tall("dhl2002", "no"), [True, True]),
        (lambda: mirrored(tall("journal2004", "no")), [True, True]),
        (lambda: beside_a_shaft(["..#.."] * 4 + ["###.."] * 396, "O" * 202), [False, True]),
    ],
    ids=["notches", "mirrored", "a well above the repeat"],
)
def test_the_shortened_board_has_the_same_wells(game, hides, monkeypatch):
    found = find_wells(game(), Budget())
    assert [bool(well.repeat.hidden) for well in found.wells] == hides
    monkeypatch.setattr(structure, "find_repeat", lambda rows: HiddenRows())
    assert unfolded(found) == find_wells(game(), Budget())


def test_pockets_that_repeat_are_not_mistaken_for_one_well(monkeypatch):
    """The row under each pocket shuts it, so only the highest can be reached, and it lies in the repeat's last unit."""
    game = beside_a_shaft(["..", "..", "##", "##"] * 100, "O")
    game = replace(game, pieces=game.pieces + "O" * 99)
    found = find_wells(game, Budget())
    monkeypatch.setattr(structure, "find_repeat", lambda rows: HiddenRows())
    assert found == find_wells(game, Budget()) and found.prefix == "O"


@pytest.mark.parametrize("y", [6, 26])
def test_each_unit_of_a_long_repeat_may_have_a_well_of_its_own(y):
    """Two I pieces fill each pocket, and an O then clears its rows. At y = 26 a pocket is far from the hidden rows."""
    unit = ["#............."] * 40
    unit[y - 1 : y + 2] = ["######.#......", "#....#..######", "#....#..######"]
    game = Game(width=14, height=286, rows=unit[::-1] * 7, pieces="I" * 14 + "O" * 7, k=14)
    assert find_repeat(game.board).hidden and len(find_wells(game, Budget()).wells) == 7
    assert search(game, engine="wells").answer == "yes"


def test_what_does_not_repeat_with_the_rows_is_found_on_the_whole_board(monkeypatch):
    """The claimed repeat is true of the rows, but the well ends in the middle of it."""
    game = beside_a_shaft([".."] * 40 + ["##"] * 40, "O" * 20)
    true = find_wells(game, Budget())
    monkeypatch.setattr(structure, "find_repeat", lambda rows: HiddenRows(45, 1, 10))
    assert find_wells(game, Budget()) == true


def altered(rng):
    """A reduced game with tall wells, whose blocks are mostly spoilt a little."""
    name = rng.choice(["temprano2015", "journal2004"])
    numbers = [rng.randint(26, 38) for _ in range(4)]
    shift = rng.choice([0, 0, 1])
    numbers += [100 - sum(numbers[:2]) + shift, 100 - sum(numbers[2:]) - shift]
    rng.shuffle(numbers)
    game = load_reduction(name).reduce(numbers, 100)
    pieces, prefix = list(game.pieces), game.labels[5].end
    at = rng.choice([rng.randrange(prefix - 1), rng.choice(game.labels[:5]).end - 1])
    if (roll := rng.random()) < 0.25:
        pieces[at : at + 2] = pieces[at + 1], pieces[at]
    elif roll < 0.5:
        pieces[rng.randrange(prefix) : 0] = [pieces.pop(at) for _ in range(3)]
    game = replace(game, pieces="".join(pieces))
    return mirrored(game) if rng.random() < 0.5 else game


def test_folded_wells_give_the_same_answers():
    seen = Counter()
    for seed in range(2, 12):
        game = altered(random.Random(seed))
        outcome = search(game, engine="wells", cache=CACHE)
        assert outcome.answer == search(game, engine="wells", without=["repeats"], cache=CACHE).answer, seed
        seen[outcome.answer] += 1
    assert min(seen["yes"], seen["no"]) >= 3, seen


def test_the_cost_of_a_no_does_not_grow_with_the_target():
    def states(scale):
        game = load_reduction("temprano2015").reduce([a * scale for a in (31, 31, 31, 35, 35, 37)], 100 * scale)
        outcome = search(game, engine="wells", cache=CACHE)
        assert outcome.answer == "no"
        return outcome.states

    assert states(100) <= states(10)


def test_the_closing_pieces_do_not_unfold_the_wells_under_srs():
    """The last I's have nothing to look ahead to, so they could hang in a notch of a well that is still tall."""
    game = load_reduction("dhl2002", "srs").reduce([18, 18, 18, 18, 21, 27], 60)
    outcome, lines = logged(game)
    assert outcome.answer == "no" and all(well["repeats"] for well in lines[2]["wells"])
    assert fault(game, lines) is None


@pytest.mark.parametrize(("numbers", "target"), [([11, 14, 12, 17, 12, 14], 40), ([7, 7, 7, 9, 11, 11], 26)])
def test_a_stretch_that_no_folded_well_can_take_is_certified(numbers, target):
    """The first piece has no home. The checker still offers the later ones to the wells, and needs their windows."""
    game = load_reduction("dhl2002", "hard-drop").reduce(numbers, target)
    outcome, lines = logged(game)
    assert outcome.answer == "no" and all(well["repeats"] for well in lines[2]["wells"])
    assert fault(game, lines) is None


def test_a_long_play_repeats_its_cycles_without_searching_them():
    def states(scale):
        game = load_reduction("temprano2015").reduce([a * scale for a in (31, 33, 36, 29, 34, 37)], 100 * scale)
        outcome = search(game, engine="wells", cache=CACHE)
        assert outcome.answer == "yes"
        return outcome.states - len(find_wells(game, Budget()).ending.pieces)

    assert states(8) <= states(4) + 100


def test_a_repeat_that_the_router_stops_is_taken_back(monkeypatch):
    """The router gives up a few pieces into the first repeat, in the middle of a turn."""
    routes, stopped = Router.routes, []

    def stopping(router, letters, cells):
        stopped.append(len(cells))
        return routes(router, letters[: 7 if len(stopped) == 1 else None], cells)

    monkeypatch.setattr(Router, "routes", stopping)
    assert search(tall("temprano2015", "yes"), engine="wells", cache=CACHE).answer == "yes"
    assert stopped[0] > 7


def test_a_piece_that_can_hang_anywhere_unfolds_the_wells(monkeypatch):
    """An O may lie in any notch, however high."""
    game = beside_a_shaft(["....", "....", "..##", "..##"] * 80, "O" * 240)

    def first_move(words, wells, most, effort):
        return wells[0][0].moves(words.at(0), NOTHING, True)

    monkeypatch.setattr(layout, "Stretches", first_move)
    ((view, hidden),), moves = layout.lay_out(find_wells(game, Budget()), (), layout.WellTables(), Effort(Budget()))
    assert (view.folded, hidden) == (False, 0) and max(y for y, _ in moves.values()) > 300


@pytest.mark.parametrize("seed", [2, 5])
def test_a_no_of_an_altered_game_is_certified(seed):
    game = altered(random.Random(seed))
    assert fault(game, logged(game)[1]) is None


def test_a_well_is_folded_where_the_board_around_it_does_not_repeat():
    game = tall("temprano2015", "no")
    noise = random.Random(0).choices(["#.##", "##.#"], k=len(game.rows))
    rows = [row + (part if y % 2 else "####") for y, (row, part) in enumerate(zip(game.rows, noise, strict=True))]
    game = replace(game, rows=rows, width=game.width + 4, objective="pieces", limit=len(rows), loss="before-clear")
    outcome, lines = logged(game := replace(game, k=len(game.pieces.rstrip("I"))))
    assert not any(well.repeat.hidden for well in find_wells(game, Budget()).wells)
    assert all(well["repeats"] for well in lines[2]["wells"])
    assert (outcome.answer, fault(game, lines)) == ("no", None)
