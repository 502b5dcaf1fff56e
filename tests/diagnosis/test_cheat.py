from dataclasses import replace

import pytest
from diagnosed import CHEATS, cheat_of, diagnosis, game_of, mirrored, path

from reducer.diagnosis.labels import find_blocks
from reducer.reductions import BUILT_IN, drawn, load_reduction
from reducer.tetris import Game, Label, Placement

NO = (4, 4, 4, 4, 4, 6)

CAUSES = {
    "deep_bucket": ("overfull", {"total": 14}),
    "early_lock": ("early-clear", {}),
    "first_draft": ("spare-cells", {"spare_cells": 28}),
    "goal_one_lower": ("spare-cells", {"spare_cells": 7}),
    "leaky_lid": ("split", {"block": 2}),
    "low_goal": ("spare-cells", {"spare_cells": 112, "given_up": tuple(range(52, 68))}),
    "no_lock": ("early-clear", {}),
    "split_block": ("split", {"block": 4}),
    "split_three_ways": ("split", {"block": 7}),
}


@pytest.mark.parametrize("form", ["as it is", "mirrored", "without labels"])
@pytest.mark.parametrize("name", CHEATS)
def test_the_first_fact_is_the_cause(name, form):
    game, play, numbers = cheat_of(name)
    lengths = [label.end - label.start for label in game.labels[: len(numbers)]]
    if form == "mirrored":
        game, play = mirrored(game, play)
    elif form == "without labels":
        game = replace(game, labels=())
    found, (cause, figures) = diagnosis(game, play, numbers), CAUSES[name]
    if (name, form) == ("early_lock", "without labels"):  # its first block is unlike the others
        assert found.ledger is None
        return
    assert found.facts[0].cause == cause and figures.items() <= found.facts[0].figures.items()
    assert [sum(row) for row in found.ledger.rows] == lengths
    assert {len(row) for row in found.ledger.rows} == {len(numbers) // 3 + 1}
    assert 1 <= found.piece <= len(play)


def test_the_block_that_is_split_most_decides_and_not_the_first_stray_piece():
    found = diagnosis(*cheat_of("split_three_ways"))
    assert (found.ledger.rows[0], found.ledger.rows[6], found.piece) == ((0, 1, 74, 0), (12, 75, 0, 0), 466)


def test_a_lid_that_touches_the_shaft_is_named_even_if_the_play_wins_without_it():
    leak = diagnosis(*cheat_of("leaky_lid")).facts[1]
    assert (leak.cause, leak.figures["meant_for"]) == ("leak", ["key", "shaft"])


def test_pieces_are_followed_into_a_shaft_after_rows_have_cleared():
    found = diagnosis(*cheat_of("early_lock"))
    assert found.piece == 7 and {52, 53} <= found.ledger.early.keys()
    assert (found.facts[1].cause, found.facts[1].figures["pieces"]) == ("leak", 12)
    assert found.ledger.totals == (8, 6)


def test_spare_cells_are_traced_to_their_region():
    count = diagnosis(*cheat_of("first_draft")).facts[1].figures
    assert count["buckets"] and 4 * count["pieces"] - count["cells"] == 28


def test_the_row_that_is_given_up():
    found = diagnosis(*cheat_of("goal_one_lower"))
    assert len(found.ledger.given_up) == 1 and sorted(found.ledger.totals) != [13, 13]


def test_a_split_that_is_drawn_by_hand():
    fillers = [cells for x in (0, 4) for y in range(0, 52, 4) for cells in drawn("#bcc #bbc #bac #aaa", x, y)]
    found = diagnosis(game_of("split_block", NO), tuple(map(Placement, fillers + drawn("a a a a", 9) * 13)), NO)
    assert found.ledger.rows == ((12, 0, 0),) * 3 + ((3, 9, 0), (0, 12, 0), (0, 18, 0))
    assert (found.piece, found.ledger.totals, found.ledger.early) == (40, (13, 13), {})


def test_with_a_hold_a_piece_counts_for_its_own_block():
    """The first I waits in the hold, so the I that is played first is the second block's."""
    labels = [Label(index, index + 1, "block", 1) for index in range(6)]
    game = Game(
        width=5, height=20, rows=["#.#.#"] * 12, pieces="I" * 6, k=12, rules="hard-drop", hold=True, labels=labels
    )
    places = [(1, 0), (1, 4), (1, 8), (3, 0), (3, 0), (3, 0)]
    play = tuple(Placement(drawn("a a a a", *place)[0], hold=not index) for index, place in enumerate(places))
    assert diagnosis(game, play, [1] * 6).ledger.rows == ((0, 1, 0),) + ((1, 0, 0),) * 3 + ((0, 1, 0),) * 2


def test_a_game_that_is_won_too_soon():
    play = load_reduction(path("deep_bucket")).forward(NO, 13, ((0, 1, 2), (3, 4, 5)))[:20]
    found = diagnosis(replace(game_of("deep_bucket", NO), k=20), play, NO)
    assert (found.facts[0].cause, found.facts[0].figures, found.piece) == ("won-early", {"blocks": 4}, 20)


def test_the_maps_show_a_piece_out_of_its_place_where_the_queue_shows_no_blocks():
    game = replace(game_of("deep_bucket", NO), limit=None, k=4, labels=())
    game = replace(game, pieces=game.pieces[:4])
    play = tuple(map(Placement, [drawn("aa aa", 0, y)[0] for y in (56, 58, 60)] + drawn("a a a a", 4)))
    forward = load_reduction(path("deep_bucket")).forward
    found = diagnosis(
        game, play, NO, type("Maps", (), {"backward": lambda *_: ((0, 1, 2), (3, 4, 5)), "forward": forward})
    )
    assert (found.facts[0].cause, found.piece, found.ledger) == ("unintended", 2, None)


@pytest.mark.parametrize("name", BUILT_IN)
def test_blocks_are_found_without_labels(name):
    game = load_reduction(name).reduce([5, 6, 5, 5, 5, 6], 16)
    assert find_blocks(game.pieces, [5, 6, 5, 5, 5, 6]) == game.labels[:6]
    assert find_blocks("IJ", [5, 6, 5]) == ()
