import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from shown import NAMES, TWO_CLEARS, TWO_CLEARS_PLAY, reduced

from reducer.check.board import Board
from reducer.draw import Picture, palette
from reducer.draw.moment import EMPTY, moment
from reducer.errors import InputError
from reducer.tetris import Game, Label, Placement

SVG = "{http://www.w3.org/2000/svg}"


def board(picture):
    return re.findall(r"^ *\d+ ([#.A-Za-z]+)(?:  \w+)?$", picture.text(), re.MULTILINE)


def areas(svg):
    """The cells of each colour."""
    paths = [path for path in ElementTree.fromstring(svg).iter(f"{SVG}path") if path.get("fill")]
    boxes = {path.get("fill"): re.findall(r"M(\d+) (\d+)H(\d+)", path.get("d")) for path in paths}
    return {
        colour: {(x, int(y)) for left, y, right in found for x in range(int(left), int(right))}
        for colour, found in boxes.items()
    }


@pytest.mark.parametrize(
    ("piece", "lowest"),
    [(0, ["#...", "###."]), (1, ["#JJJ", "###J"]), (2, ["OO..", "OO.."]), (3, ["ooOO", "ooOO"])],
)
def test_a_moment_has_its_piece_fixed_and_earlier_full_rows_gone(piece, lowest):
    assert board(Picture(TWO_CLEARS, TWO_CLEARS_PLAY, piece)) == ["...."] * 4 + lowest


@pytest.mark.parametrize("reduction", ["dhl2002", "two-pieces2024"])
def test_moments_hold_the_cells_that_the_checker_has(reduction):
    game, play = reduced(reduction=reduction)
    checked = Board.of(game)
    for piece, cells in enumerate(moment(game, play).replay.cells, 1):
        if piece % 9 == 0:
            drawn = moment(game, play, piece)
            filled = {(x, y) for y in range(game.height) for x, holds in enumerate(drawn.row(y)) if holds != EMPTY}
            before = set(checked.cells(checked.band(0, game.height) & ~checked.empty))
            assert filled == before | set(cells)
        checked, _ = checked.fix(cells)


def test_the_default_moment_is_the_fullest_board():
    game, play = reduced()
    key = game.pieces.index("L") + 1
    assert f"piece {key} of {len(play)}: L" in Picture(game, play).text()


def test_an_illegal_play_is_drawn_up_to_its_fault_and_a_short_one_has_none():
    picture = Picture(TWO_CLEARS, (TWO_CLEARS_PLAY[0], Placement(moves="L9")))
    assert picture.fault.startswith("piece 2 (O)")
    assert board(picture)[-1] == "###J"
    assert Picture(TWO_CLEARS, TWO_CLEARS_PLAY[:1]).fault is None


def test_rows_can_be_chosen_and_a_great_empty_height_is_left_out():
    assert board(Picture(TWO_CLEARS, rows=range(1, 3))) == ["....", "#..."]
    tall = Picture(replace(TWO_CLEARS, height=1_000_000))
    assert len(board(tall)) == 6
    assert "rows 0 to 5 of 1,000,000" in tall.text()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"piece": 4}, "no piece 4"),
        ({"piece": -1}, "no piece -1"),
        ({"rows": range(6, 9)}, "no rows 6 to 8"),
        ({"fold": 0}, "0 rows"),
    ],
)
def test_what_does_not_exist_is_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        Picture(TWO_CLEARS, TWO_CLEARS_PLAY, **options).svg()


def test_too_many_cells_are_refused_and_a_notebook_falls_back():
    game = Game(width=200, height=6000, rows=("#" + "." * 199,) * 5999, pieces="", k=0)
    for draw in (Picture(game).svg, Picture(game).tikz):
        with pytest.raises(InputError, match="draw fewer rows"):
            draw()
    assert Picture(game)._repr_svg_() is None


def test_svg_puts_each_cell_in_its_place():
    drawn = areas(Picture(TWO_CLEARS, TWO_CLEARS_PLAY, 1).svg())
    left, bottom = min(x for x, _ in drawn[palette.WALL]), max(y for _, y in drawn[palette.WALL])
    cells = [{(x - left, bottom - y) for x, y in area} for area in drawn.values()]
    assert cells == [{(0, 1), (0, 0), (1, 0), (2, 0)}, set(TWO_CLEARS_PLAY[0].cells)]


@pytest.mark.parametrize("fold", [None, 7, 1000])
def test_pieces_are_coloured_and_marked_by_their_number_however_the_board_is_folded(fold):
    game, play = reduced()
    svg = Picture(game, play, fold=fold).svg()
    sizes = {colour: len(cells) for colour, cells in areas(svg).items()}
    for colour, number, times in zip(palette.PIECE_COLOURS, (4, 5, 6), (3, 2, 1), strict=False):
        assert sizes[colour] == 4 * times * (5 * number + 5)
        assert svg.count(f">{number}</text>") >= times * (5 * number + 5)
    assert sizes[palette.WALL] == "".join(game.rows).count("#")


def test_without_numbers_pieces_are_coloured_by_letter_and_stray_labels_do_no_harm():
    labels = (Label(-5, 1, "early"), Label(0, 99, "overlapping"), Label(7, 3, "backwards", 1))
    svg = Picture(replace(TWO_CLEARS, labels=labels), TWO_CLEARS_PLAY, 3).svg()
    assert list(areas(svg)) == [palette.PIECE_COLOURS["IJLOSTZ".index("O")]]
    assert svg.count(">O</text>") == 2


def test_games_and_plays_draw_themselves_in_a_notebook():
    assert len(areas(Picture(TWO_CLEARS)._repr_svg_())[palette.WALL]) == 4
    assert len(areas(Picture(TWO_CLEARS, TWO_CLEARS_PLAY)._repr_svg_())) == 2


def test_colour_adds_only_escape_codes():
    picture = Picture(*reduced())
    assert "\x1b" not in picture.text()
    assert re.sub("\x1b\\[[\\d;]+m", "", coloured := picture.text(colour=True)) == picture.text() != coloured


@pytest.mark.parametrize("name", NAMES, ids=range(len(NAMES)))
def test_names_and_labels_stay_text(name):
    plain, picture = (Picture(replace(TWO_CLEARS, name=text, labels=(Label(0, 3, text),))) for text in ("a", name))
    assert all(line.isprintable() for line in picture.text().split("\n"))
    assert picture.text().count("\n") == plain.text().count("\n")
    assert ElementTree.fromstring(picture.svg())[0].text.startswith(name[:4])
    assert picture.tikz().split("\n")[1:] == plain.tikz().split("\n")[1:]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="compiling TikZ needs pdflatex")
def test_tikz_compiles(tmp_path):
    (tmp_path / "board.tex").write_text(Picture(replace(TWO_CLEARS, limit=4, name=NAMES[4]), TWO_CLEARS_PLAY).tikz())
    paper = r"\documentclass{article}\usepackage{tikz}\begin{document}\input{board}\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout
