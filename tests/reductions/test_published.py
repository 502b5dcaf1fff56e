import pickle
from dataclasses import replace

import known
import pytest

from reducer.check import check_play
from reducer.errors import InputError
from reducer.partition import Instance, check_groups, solve
from reducer.reductions import BUILT_IN, load_reduction, reduce, scale_factor
from reducer.tetris import Placement

NUMBERS, TARGET, GROUPS = [5, 6, 5, 5, 5, 6], 16, ((3, 4, 5), (0, 1, 2))
LADDER = {record["name"]: record for record in known.records("ladder")}


def empty_cells(game):
    return sum(row.count(".") for row in game.rows)


@pytest.mark.parametrize(
    ("name", "width", "rows", "height", "pieces", "rules"),
    [
        ("dhl2002", 15, 118, 132, 222, "instantaneous"),
        ("dhl2002-gap", 19, 124, 138, 241, "instantaneous"),
        ("dhl2002-gap:20", 19, 140, 154, 313, "instantaneous"),
        ("journal2004", 11, 98, 106, 141, "instantaneous"),
        ("temprano2015", 11, 80, 85, 136, "hard-drop"),
    ],
)
def test_the_pieces_fill_the_rows_exactly(name, width, rows, height, pieces, rules):
    game = load_reduction(name).reduce(NUMBERS, TARGET)
    assert (game.width, game.k, game.height, len(game.pieces), game.rules) == (width, rows, height, pieces, rules)
    assert (len(game.rows), empty_cells(game)) == (rows, 4 * pieces)


def test_dhl2002_cell_by_cell():
    game = load_reduction("dhl2002").reduce([2, 2, 2], 6)
    buckets = ["##.###" if y <= 4 else ".....#" if y % 6 == 5 else "...###" for y in range(1, 59)]
    lock = ["##."] * 56 + [".##", "..."]
    assert list(reversed(game.rows)) == [left + right for left, right in zip(buckets, lock, strict=True)]
    assert game.pieces == "IJOJZJJOJZJJOOO" * 3 + "I" + "L" + "I" * 14
    assert [(label.start, label.number) for label in game.labels[:4]] == [(0, 2), (15, 2), (30, 2), (45, None)]


def test_journal2004_cell_by_cell():
    game = load_reduction("journal2004").reduce([4, 4, 4], 12)
    buckets = ["#.##" if y <= 2 else "..##" if y % 5 in (1, 2, 3) else "...#" for y in range(1, 79)]
    lock = ["##."] * 76 + ["#.#", "..."]
    assert list(reversed(game.rows)) == [left + right for left, right in zip(buckets, lock, strict=True)]


def test_two_pieces2024_is_a_survival_game():
    game = load_reduction("two-pieces2024").reduce([1] * 6, 3)
    assert game.rows == ("#.##.#.#",) + ("##.#.#.#",) * 11
    assert (game.pieces, game.objective, game.k, game.limit) == ("OOOIO" * 6, "pieces", 30, 14)


@pytest.mark.parametrize("size", ["s2-T13", "s3-T26", "s4-T40"])
@pytest.mark.parametrize("name", [*BUILT_IN, "dhl2002-gap:0", "dhl2002-gap:20"])
def test_groups_go_to_a_winning_play_and_back(name, size):
    reduction, record = load_reduction(name), LADDER[f"{size}-yes"]
    factor = scale_factor(reduction, record["numbers"], record["target"])
    numbers, target = [factor * number for number in record["numbers"]], factor * record["target"]
    game = reduction.reduce(numbers, target)
    play = reduction.forward(numbers, target, solve(Instance(numbers)).groups)
    replay = check_play(game, play if game.rules == "hard-drop" else [Placement(moves=entry.moves) for entry in play])
    assert (replay.fault, replay.score) == (None, game.k)
    assert check_groups(numbers, target, reduction.backward(numbers, target, replay.cells)) is None


@pytest.mark.parametrize(
    ("name", "rules"),
    [(name, "srs") for name in BUILT_IN]
    + [("temprano2015", "instantaneous"), ("two-pieces2024", "instantaneous"), ("two-pieces2024", "20g")],
)
def test_the_forward_map_follows_other_rules(name, rules):
    reduction = load_reduction(name, rules)
    game, play = reduction.reduce(NUMBERS, TARGET), reduction.forward(NUMBERS, TARGET, GROUPS)
    assert game.rules == rules
    assert all(entry.moves is not None for entry in play)
    assert reduction.backward(NUMBERS, TARGET, check_play(game, play).cells) == GROUPS
    assert check_play(game, play).proves


def test_under_hard_drop_no_piece_reaches_a_notch():
    reduction = load_reduction("dhl2002", "hard-drop")
    fault = check_play(reduction.reduce(NUMBERS, TARGET), reduction.forward(NUMBERS, TARGET, GROUPS)).fault
    assert fault.startswith("piece 2 (J): no straight drop")


@pytest.mark.parametrize("name", BUILT_IN)
def test_wrong_groups_do_not_win(name):
    reduction = load_reduction(name)
    play = reduction.forward(NUMBERS, TARGET, ((0, 2, 3), (1, 4, 5)))
    assert not check_play(reduction.reduce(NUMBERS, TARGET), play).proves


def test_outside_the_bounds_unequal_groups_win():
    numbers, reduction = [1, 1, 1, 5, 6, 6], load_reduction("dhl2002")
    assert check_play(reduction.reduce(numbers, 10), reduction.forward(numbers, 10, ((3, 4), (0, 1, 2, 5)))).proves


def test_a_tall_game_is_replayed_from_cells_alone():
    numbers, reduction = LADDER["s2-T1000-yes"]["numbers"], load_reduction("dhl2002")
    game, play = reduction.reduce(numbers, 1000), reduction.forward(numbers, 1000, ((0, 2, 3), (1, 4, 5)))
    assert check_play(game, [replace(entry, moves=None) for entry in play]).score == 6022
    assert max(len(entry.moves) for entry in play) < 30


@pytest.mark.parametrize(
    ("name", "target", "minimal", "paper"),
    [("dhl2002", 13, 2, 8), ("dhl2002", 16, 1, 8), ("journal2004", 26, 2, 8), ("temprano2015", 13, 1, 8)],
)
def test_scaling(name, target, minimal, paper):
    factors = [scale_factor(load_reduction(name), [0] * 6, target, scale) for scale in ("minimal", "paper")]
    assert factors == [minimal, paper]


def test_an_instance_is_prepared_and_then_scaled():
    game = reduce(Instance(["0.3", "0.4", "0.5"], name="tenths"))
    assert (game.name, [label.number for label in game.labels[:3]]) == ("tenths", [8, 10, 12])


@pytest.mark.parametrize("name", [*BUILT_IN, "dhl2002-gap:999999998"])
def test_a_huge_game_is_refused_before_it_is_built(name):
    with pytest.raises(InputError, match="the limit is"):
        reduce(Instance([10**15 if name in BUILT_IN else 4] * 3), name)


@pytest.mark.parametrize("name", ["dhl2003", "dhl2002:4", "dhl2002-gap:3", "dhl2002-gap:-2", "missing.py"])
def test_unknown_names(name):
    with pytest.raises(InputError, match=name):
        load_reduction(name)


def test_reconstructions_say_so():
    marked = [name for name in BUILT_IN if "reconstruction" in load_reduction(name).title]
    assert marked == ["journal2004", "temprano2015", "two-pieces2024", "three-pieces2024"]


def test_a_reduction_survives_pickling():
    reduction = load_reduction("dhl2002-gap:6", "srs")
    assert pickle.loads(pickle.dumps(reduction)).reduce(NUMBERS, TARGET) == reduction.reduce(NUMBERS, TARGET)
