"""Each forgery is rejected, at the step that is false."""

import itertools
from dataclasses import replace

import pytest
from first_format import argued, kinds, lines_of
from msgspec.structs import replace as altered
from refutations import fault, rebound, reduced

from reducer.check.refutation import granted
from reducer.check.refutation.first import FORMAT
from reducer.check.refutation.first.format import Header, Structure, Well
from reducer.check.refutation.lines import binding
from reducer.tetris import RULES, Game
from reducer.tetris.rules import Piece


@pytest.fixture
def game():
    return reduced("journal2004", "no")


@pytest.fixture
def lines(game):
    return lines_of(game)


def of_kind(lines, kind):
    return [line for line in lines[1:] if line["type"] == kind]


def test_the_genuine_one_is_accepted(game, lines):
    assert fault(game, lines) is None
    assert kinds(lines) == {"window", "multisets"}


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"k": 97}, "k 98, not 97"),
        ({"rules": "srs"}, "rules 'instantaneous', not 'srs'"),
        ({"objective": "pieces"}, "objective 'rows', not 'pieces'"),
        ({"limit": 100}, "limit None, not 100"),
        ({"height": 200}, "height"),
        ({"pieces": "I"}, "another queue"),
        ({"rows": ()}, "another board"),
    ],
)
def test_another_game(game, lines, change, named):
    found = fault(replace(game, **change), lines)
    assert found.startswith("line 1: the binding") and named in found


def test_names_labels_and_empty_rows_are_no_part_of_the_binding(game, lines):
    assert fault(replace(game, name="other", labels=(), rows=("." * game.width, *game.rows)), lines) is None


@pytest.mark.parametrize(("name", "left_out"), [("journal2004", "multiset"), ("two-pieces2024", "board")])
def test_a_winnable_game_with_the_binding_rewritten(name, left_out):
    winnable = reduced(name, "yes")
    found = fault(winnable, rebound(lines_of(reduced(name, "no")), winnable))
    assert "piece " in found and f"a live {left_out} that is not listed" in found


@pytest.mark.parametrize(
    ("name", "k", "step"),
    [("journal2004", 97, "the count"), ("two-pieces2024", 50, "wins"), ("journal2004", 0, "k is")],
)
def test_a_smaller_k_with_the_binding_rewritten(name, k, step):
    easier = replace(reduced(name, "no"), k=k)
    assert step in fault(easier, rebound(lines_of(reduced(name, "no")), easier))


def test_other_rules_with_the_binding_rewritten():
    """No piece falls straight into a notch, but this game is won once pieces may slide."""
    winnable = reduced("journal2004", "yes")
    found = fault(winnable, rebound(lines_of(reduced("journal2004", "yes", "hard-drop")), winnable))
    assert "the window is not shown dead" in found


@pytest.mark.parametrize(("name", "kind"), [("journal2004", "multisets"), ("two-pieces2024", "boards")])
@pytest.mark.parametrize("piece", [1, 30])
def test_a_live_state_left_out(name, kind, piece):
    lines = lines_of(game := reduced(name, "no"))
    of_kind(lines, kind)[piece - 1]["alive"].pop()
    assert f"piece {piece} ({game.pieces[piece - 1]})" in fault(game, lines) and "not listed" in fault(game, lines)


@pytest.mark.parametrize("name", ["journal2004", "two-pieces2024"])
@pytest.mark.parametrize("kept", [1, -1])
def test_stopping_early(name, kept):
    game = reduced(name, "no")
    assert "ends with states alive" in fault(game, lines_of(game)[:kept])


def test_going_on_after_the_end(game, lines):
    assert "but the refutation goes on" in fault(game, [*lines, lines[-1]])


def test_boards_in_the_middle_of_the_multisets(game, lines):
    lines[-5:] = [{"type": "boards", "alive": []}]
    assert "all of the prefix" in fault(game, lines)


@pytest.mark.parametrize("kind", ["window", "multisets"])
def test_wells_used_but_not_claimed(game, lines, kind):
    assert "claims no wells" in fault(game, [lines[0] | {"structure": None}, *of_kind(lines, kind)])


def test_surviving_the_prefix_is_no_refutation():
    winnable = reduced("journal2004", "yes")
    claim = Structure(**lines_of(reduced("journal2004", "no"))[0]["structure"])
    lines = argued(winnable, altered(claim, wells=tuple(Well(**well) for well in claim.wells)))
    assert "ends with states alive" in fault(winnable, lines)
    assert "a live board that is not listed" in fault(winnable, [*lines, {"type": "boards", "alive": []}])


def test_a_dead_window_left_out(game, lines):
    assert "not listed" in fault(game, [lines[0], *of_kind(lines, "multisets")])


def test_a_shorter_lookahead_than_was_used():
    lines = lines_of(game := reduced("dhl2002", "no"))
    lines[0]["structure"]["lookahead"] = 0
    assert "not listed" in fault(game, lines)


@pytest.mark.parametrize(
    ("split", "step"),
    [
        (None, "its O can get to its place"),
        ({"cell": [1, 7], "cases": []}, "no case for"),
        ({"cell": [1, 5], "cases": []}, "needs no cover"),
        ({"cell": [-1, 99], "cases": []}, "needs no cover"),
    ],
)
def test_a_live_window_called_dead(game, lines, split, step):
    window = {"type": "window", "letter": "O", "picture": "#..# #..# #**# #**# #### ", "leaks": False, "split": split}
    found = fault(game, [lines[0], window, *lines[1:]])
    assert found.startswith("line 2: the window is not shown dead") and step in found


def test_a_case_left_out_of_a_split():
    lines = lines_of(game := reduced("dhl2002", "no"))
    window = next(line for line in of_kind(lines, "window") if line["split"] and line["split"]["cases"])
    window["split"]["cases"].pop()
    assert f"line {lines.index(window) + 1}: the window is not shown dead: it has no case" in fault(game, lines)


def test_a_split_on_a_cell_that_is_covered_already():
    lines = lines_of(game := reduced("dhl2002", "no"))
    window = next(line for line in of_kind(lines, "window") if line["split"] and line["split"]["cases"])
    window["split"]["cases"][0][1] = {"cell": window["split"]["cell"], "cases": []}
    assert "needs no cover" in fault(game, lines)


# An O goes into the well at the left, and then an I down the shaft.
SMALL = Game(width=5, height=9, rows=("..##.", "..##.", "####.", "####."), pieces="OI", k=4)
PICTURE = "oooooooo oooooooo oooooooo oooooooo ###..### ###..### ######## "
TRUE = Structure(rows=(0, 1, 2, 3), prefix=1, wells=(Well(-3, 1, PICTURE),), margins=(2,), lookahead=2)


def drawn(picture, x=-3, y=1):
    return {"wells": (Well(x, y, picture),)}


def test_the_true_claim_about_the_wells_is_accepted():
    assert "ends with states alive" in fault(SMALL, argued(SMALL, TRUE))


@pytest.mark.parametrize(
    ("game_change", "claim_change", "step"),
    [
        ({"pieces": "OIO"}, {}, "the rows lack 8 cells, but the queue has 12"),
        ({}, {"rows": (0, 1, 2)}, "is not to clear the 3 counted"),
        ({}, {"rows": (0, 1, 2, 7)}, "is not to clear"),
        ({}, {"rows": (0, 1, 2, -1)}, "is not to clear"),
        ({"objective": "pieces"}, {}, "is not to clear"),
        ({"rows": (*SMALL.rows, "##...")}, {"rows": (1, 2, 3, 4)}, "as cheap to fill"),
        ({"height": 4}, {}, "without passing a mouth"),
        ({}, {"prefix": 2}, "they have 4 cells, but the prefix has 2 pieces"),
        ({}, drawn(PICTURE, x=-2), "well 1: its cells are not empty cells"),
        ({}, {"wells": TRUE.wells * 2, "prefix": 2}, "well 2: its cells are not empty cells"),
        ({}, drawn(PICTURE.replace("###..###", "###.####")), "only part of a region"),
        ({}, drawn(PICTURE.replace("o", "#")), "hides the empty cell (0, 4)"),
        ({}, drawn("#" * 8 + PICTURE[8:]), "hides the empty cell (0, 7)"),
        ({}, drawn("o " + PICTURE), "differ in length"),
        ({}, drawn(PICTURE.replace("########", "####*###")), "well 1"),
        ({"pieces": "IO"}, {}, "the prefix's I can lie in the counted rows outside every well"),
        ({"pieces": "IO", "rules": "hard-drop"}, {}, "the prefix's I can lie"),
        ({"rows": ("..###", "..###"), "pieces": "O", "k": 2}, {"rows": (0, 1), **drawn(PICTURE, y=-1)}, "would clear"),
    ],
)
def test_a_false_claim_about_the_wells(game_change, claim_change, step):
    game = replace(SMALL, **game_change)
    found = fault(game, [Header(FORMAT, binding(game), altered(TRUE, **claim_change))])
    assert found.startswith("line 1: ") and step in found


def test_rules_whose_kicks_jump_a_wall_have_no_wells(monkeypatch):
    assert not any(map(granted.can_jump, RULES.values()))
    piece = RULES["instantaneous"].pieces["T"]
    monkeypatch.setitem(RULES["instantaneous"].pieces, "T", Piece(piece.shapes, {(0, 1): ((0, 0), (4, 0))}))
    assert "without passing a mouth" in fault(SMALL, [Header(FORMAT, binding(SMALL), TRUE)])


def test_a_board_listed_with_one_of_its_two_scores():
    """Four I's empty the board by four single rows, or by a tetris."""
    game = Game(width=4, height=5, rows=(), pieces="I" * 12, k=2, objective="tetrises", rules="hard-drop")
    boards = [[0, " ".join(columns)] for columns in itertools.product("0f", repeat=4)]
    lines = [Header(FORMAT, binding(game)), *[{"type": "boards", "alive": boards}] * 4]
    assert "piece 4 (I)" in fault(game, lines) and "not listed" in fault(game, lines)


def test_a_game_with_a_variant_has_no_refutation_in_this_format():
    game = Game(width=4, height=5, rows=(), pieces="OI", k=1, limit=1)
    other = replace(game, objective="empty")
    assert fault(game, lines_of(game)) is None
    assert "no argument for a game with" in fault(other, rebound(lines_of(game), other))
