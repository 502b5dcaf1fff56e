import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reducer.errors import InputError
from reducer.grundy import ImpartialGame, cutting_table, load_game, read_sheets
from reducer.grundy.cutting import closed_form

HUGE = st.integers(2, 10**18)


def cuts(sheet, least):
    width, height = sheet
    across_width = [[(at, height), (width - at, height)] for at in range(least, width - least + 1)]
    return across_width + [[(width, at), (width, height - at)] for at in range(least, height - least + 1)]


@pytest.mark.parametrize(("width", "height", "least"), [(60, 23, 2), (2, 95, 2), (95, 3, 2), (12, 17, 1)])
def test_the_table_is_the_mex_of_every_cut(width, height, least):
    game = ImpartialGame(lambda sheet: cuts(sheet, least))
    table = cutting_table(width, height, allow_strips=least == 1)
    assert table.values.shape == (width + 1, height + 1)
    for sheet in np.ndindex(table.values.shape):
        assert table.values[sheet] == (game.value(sheet) if min(sheet) >= least else -1)


def test_published_figures_of_the_poj_sheets():
    body = cutting_table(200).body
    assert (body.size, (body == 0).sum(), body.max()) == (39_601, 1_089, 9)


def test_the_table_equals_the_closed_form_up_to_2000():
    values = cutting_table(2000).values
    for width in [*range(2, 100), *range(100, 2000, 37), 2000]:
        assert values[width, 2:].tolist() == [closed_form(width, height) for height in range(2, 2001)]
    assert (values == values.T).all()


@pytest.mark.parametrize("size", [(5001,), (10, 10**9), (1,), (-4, 5)])
def test_a_table_out_of_range_is_refused(size):
    with pytest.raises(InputError, match=r"limit of 5,000|at least 2"):
        cutting_table(*size)


def test_every_small_sum_and_winning_cut_stands_up_to_the_literal_rules():
    game = load_game("cutting")
    for sheets in itertools.combinations_with_replacement(itertools.product(range(1, 6), repeat=2), 2):
        analysis = game.analyse(*sheets, all_moves=True)
        assert analysis.wins == game.minimax(*sheets)
        winning = {
            (index, tuple(sorted(cut)))
            for index in ((0, 1) if (1, 1) not in sheets else ())
            for cut in cuts(sheets[index], 1)
            if not game.minimax(*cut, sheets[1 - index])
        }
        assert {(move.index, tuple(sorted(move.option))) for move in analysis.moves} == winning


@given(st.lists(st.tuples(HUGE, HUGE), min_size=1, max_size=3))
def test_a_winning_cut_of_huge_sheets_is_a_cut_and_leaves_a_loss(sheets):
    game = load_game("cutting")
    analysis = game.analyse(*sheets)
    assert len(analysis.moves) == analysis.wins
    for move in analysis.moves:
        (a, b), (c, d) = move.option
        assert sheets[move.index] in ([(a + c, b)] if b == d else []) + ([(a, b + d)] if a == c else [])
        assert game.value(*sheets[: move.index], *move.option, *sheets[move.index + 1 :]) == 0


def test_a_side_of_1_has_an_outcome_but_no_value():
    game = load_game("cutting")
    assert game.analyse((10**18, 1)).moves[0].option == ((1, 1), (10**18 - 1, 1))
    assert not game.analyse((1, 1)).wins
    with pytest.raises(InputError, match="1x5 has no value"):
        game.value((1, 5))


def test_sheets_as_people_type_them(tmp_path):
    path = tmp_path / "sheets.txt"
    lines = ["\ufeff4 2", "", "  4\t2  ", "# note", "4x2", "4, 2", '"4";"2";;', ",,", "(4, 2)", "4.0 +2 # note"]
    path.write_text("\r\n".join(lines), encoding="utf-8", newline="")
    assert list(read_sheets(path)) == [(4, 2)] * 7


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("4", "expected two numbers"),
        ("4 2 2", "expected two numbers"),
        ("1,000 5", "expected two numbers"),
        ("4 two", "whole number"),
        ("4.5 2", "whole number"),
        ("1.000 2", "whole number"),
        ("-4 2", "at least 1, not -4"),
        ("4 0", "at least 1, not 0"),
        ("4 " + "9" * 5000, "limit of 100 digits"),
    ],
)
def test_a_bad_line_is_named_and_the_rest_are_read(tmp_path, line, cause):
    path = tmp_path / "sheets.txt"
    path.write_text(f"2 2\n\n{line}\n3 3\n")
    first, fault, last = read_sheets(path)
    assert (first, last) == ((2, 2), (3, 3))
    assert "sheets.txt, line 3: " in str(fault)
    assert cause in str(fault)


@pytest.mark.parametrize("text", ["2 2 3 2 4 2", "2\n2\n3\n2\n4\n2\n", "2 2 3\r\n\r\n2\t4 # note\n 2", "2x2\n3 2 4 2"])
def test_the_input_is_a_stream_of_numbers(tmp_path, text):
    (tmp_path / "in.txt").write_text(text)
    assert list(read_sheets(tmp_path / "in.txt")) == [(2, 2), (3, 2), (4, 2)]


@pytest.mark.parametrize("text", ["2\n3\n2", "2\nx\n3\n2\n4", "2 3 2 4 2"])
def test_a_stream_that_does_not_pair_up_is_not_shifted(tmp_path, text):
    (tmp_path / "in.txt").write_text(text)
    assert {type(item) for item in read_sheets(tmp_path / "in.txt")} == {InputError}
