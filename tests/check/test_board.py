"""The board's arithmetic and the granted moves, against the same ideas on plain sets of cells."""

import random
from dataclasses import replace
from itertools import product

import pytest
from board_games import random_rows

from reducer.check.board import Board
from reducer.check.granted import can_jump, fitting
from reducer.check.moves import Mover
from reducer.system.budget import Budget
from reducer.tetris import RULES, Game
from reducer.tetris.rotation import rules_from_dict


def neighbours(cells):
    return {(x + dx, y + dy) for x, y in cells for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1))}


def test_sets_of_cells():
    rng = random.Random(0)
    for _ in range(200):
        width, height = rng.randint(1, 6), rng.randint(1, 9)
        every = set(product(range(width), range(height)))
        empty, some = ({cell for cell in sorted(every) if rng.random() < share} for share in (0.7, 0.2))
        board = Board.drawn(["".join("#."[(x, y) in empty] for x in range(width)) for y in reversed(range(height))])
        cells, (low, high) = board.at(some), sorted(rng.randint(0, height) for _ in range(2))
        joined = some & empty
        while more := neighbours(joined) & empty - joined:
            joined |= more
        for found, expected in [
            (board.empty, empty),
            (board.band(low - 1, high + 1), {(x, y) for x, y in every if low - 1 <= y <= high}),
            (board.column(width - 1, low, high), {(width - 1, y) for y in range(low, high)}),
            (board.cut(cells, low - 2, high), {(x, y - low + 2) for x, y in some if low - 2 <= y < high}),
            (
                board.spliced(cells, low, high, 2),
                {(x, y if y < low else y - high + low + 2) for x, y in some if not low <= y < high},
            ),
            (board.next_to(cells), neighbours(some) & empty - some),
            (board.joined(cells & board.empty, board.empty), joined),
            (board.pack([sum(1 << x for x, v in some if v == y) for y in range(height)]), some),
        ]:
            assert board.cells(found) == tuple(sorted(expected))
        rows = {y for _, y in some}
        assert (board.bottom(cells), board.top(cells)) == (min(rows, default=0), max(rows, default=-1) + 1)
        assert board.rows_without(cells, low, high) == [y for y in range(low, high) if y not in rows]


def one_move_at_a_time(mover):
    todo = list(
        filter(None, [mover.at_top(*start) for start in mover.starts()] if mover.picks_entry() else [mover.at_centre()])
    )
    for x, y, start in todo:
        nearby = [(x, y - 1, start)]
        if mover.movement != "drop":
            nearby += [(x - 1, y, start), (x + 1, y, start)]
            nearby += [(x + dx, y + dy, end) for end in range(4) for dx, dy in mover.piece.kicks.get((start, end), ())]
        todo += [position for position in set(nearby) if mover.fits(position) and position not in todo]
    return todo


@pytest.mark.parametrize("rules", RULES)
def test_granted_moves_of_all_positions_at_once(rules):
    rng, total = random.Random(rules), 0
    for _ in range(60):
        rows, letter = random_rows(rng, 6, 5), rng.choice("IJLOSTZ")
        game = Game(width=6, height=rng.choice([6, 9]), rows=rows, pieces=letter, k=1, rules=rules)
        game = replace(game, entry=rng.choice(["centre", "anywhere"]))
        mover = Mover(board := Board.of(game), game.rule_set, letter)
        assert board.rows() == tuple(row for row in game.rows if "#" in row)
        reached, expected = fitting(board, game.rule_set, letter).entering().moved(Budget()), one_move_at_a_time(mover)
        pieces, low = {board.at(mover.cells(at)) for at in expected}, board.band(0, 5)
        resting = {mover.cells((x, y, o)) for x, y, o in expected if not mover.fits((x, y - 1, o))}
        assert reached.pieces() == pieces, game
        assert set(map(board.cells, reached.resting().pieces())) == resting >= mover.placements()
        assert reached.inside(low).pieces() == {piece for piece in pieces if piece & low == piece}
        assert reached.touching(low).pieces() == {piece for piece in pieces if piece & low}
        assert set(board.cells(reached.covered())) == {cell for at in expected for cell in mover.cells(at)}
        total += len(pieces)
    assert total >= 1000


def test_a_kick_that_jumps_a_wall_is_noticed():
    assert not any(map(can_jump, RULES.values()))
    assert can_jump(rules_from_dict({"base": "srs", "kicks": {"T": {"0R": [[4, 0]]}}}, "jumps"))
