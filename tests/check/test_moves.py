import known
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reducer.check import check_play
from reducer.check.moves import Board, Mover
from reducer.tetris import RULES, Game, Placement


def winnable(game):
    """Try every play with the checker's moves."""
    states = {(Board.of(game), 0)}
    for letter in game.pieces:
        states = {
            (after, score + len(cleared))
            for board, score in states
            for after, cleared in map(board.fix, Mover(board, game.rule_set, letter).placements())
            if not after.breaks(game.limit)
        }
        if any(score >= game.k for _, score in states):
            return True
    return game.k == 0


def test_trying_every_play_gives_the_known_answers():
    short = [(game, expected) for game, expected in known.games("small-games") if len(game.pieces) <= 3]
    assert len(short) > 40
    assert [game.name for game, expected in short if winnable(game) != (expected == "yes")] == []


def test_rows_vanish_together_and_the_rest_shifts_down_whole():
    board = Board.of(Game(width=3, height=6, rows=("#..", "##.", ".#.", "##."), pieces="", k=0))
    after, cleared = board.fix(((2, 0), (2, 1), (2, 2), (2, 3)))
    assert cleared == (0, 2)
    assert after == Board.of(Game(width=3, height=6, rows=("#.#", ".##"), pieces="", k=0))


@pytest.mark.parametrize(("letter", "count"), {"O": 9, "I": 17, "S": 17, "Z": 17, "T": 34, "J": 34, "L": 34}.items())
@pytest.mark.parametrize("rules", RULES)
def test_placements_on_an_empty_board(rules, letter, count):
    board = Board.of(Game(width=10, height=20, rows=(), pieces="", k=0))
    assert len(Mover(board, RULES[rules], letter).placements()) == count


@st.composite
def one_piece_games(draw):
    width = draw(st.integers(3, 7))
    sparse = st.tuples(st.integers(0, 2**width - 1), st.integers(0, 2**width - 2)).map(lambda two: two[0] & two[1] or 1)
    rows = [f"{mask:0{width}b}".translate({48: ".", 49: "#"}) for mask in draw(st.lists(sparse, max_size=8))]
    height = max(1, len(rows) + draw(st.integers(0, 5)))
    letter, rules = draw(st.sampled_from("IJLOSTZ")), draw(st.sampled_from(list(RULES)))
    return Game(width=width, height=height, rows=rows, pieces=letter, k=1, objective="pieces", rules=rules)


@settings(max_examples=250)
@given(one_piece_games())
def test_cells_are_accepted_exactly_where_moves_lead(game):
    mover = Mover(Board.of(game), game.rule_set, game.pieces)
    shapes = range(len(mover.piece.shapes))
    positions = [(x, y, o) for x in range(-1, game.width) for y in range(game.height + 1) for o in shapes]
    candidates = {mover.cells(position) for position in positions if mover.fits(position)}
    replays = {cells: check_play(game, (Placement(cells),)) for cells in candidates}
    assert {cells for cells, replay in replays.items() if replay.proves} == mover.placements()
    for cells in mover.placements():
        assert check_play(game, (Placement(cells, replays[cells].moves[0]),)).proves
