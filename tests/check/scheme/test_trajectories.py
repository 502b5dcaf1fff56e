"""A trajectory counts only if it holds beside any neighbour, and serves taller wells only if it can be stretched."""

import pytest
from designs import TEMPRANO, changed, scheme

from reducer.check.ruling import Rejected
from reducer.check.scheme.format import Outline, PlannedMove, Progression
from reducer.check.scheme.heights import Heights
from reducer.check.scheme.trajectories import Sky
from reducer.tetris import RULES

SCHEME = scheme(changed(TEMPRANO, "headroom = 5", "headroom = 8"))
SKY = Sky(SCHEME, RULES["srs"])


def test_a_kick_off_the_gadgets_edge_counts_only_where_a_wall_is_known():
    """A T that points left stands against the right edge and turns. In the open it would not be kicked."""
    well = ("#...",) * 8
    with pytest.raises(Rejected, match="move 1 of the T is blocked, or depends on what is beside the gadget"):
        SKY.follow(well, 4, "T", PlannedMove(0, "", 3, 3, "C" + "D" * 9))
    assert SKY.follow(well, 4, "T", PlannedMove(0, "", 3, 3, "D" * 5 + "C" + "D" * 4))[1] == (
        (1, 0),
        (2, 0),
        (2, 1),
        (3, 0),
    )


@pytest.mark.parametrize(
    ("cutoff", "rows", "serves"),
    [
        (10, 12, True),
        (10, 11, False),  # the piece eats into the only long run
        (8, 12, True),
        (7, 12, False),  # no fall of one row is out of sight of both ends of the run
    ],
)
def test_a_fall_serves_taller_wells_only_past_a_whole_long_run(cutoff, rows, serves):
    heights = Heights(SCHEME, SCHEME.gadgets[0], Outline(("#... ",), (Progression(0, 1), Progression(1, 0))), cutoff)
    well = ("#...",) * rows
    path, cells = SKY.follow(well, 4, "T", PlannedMove(0, "", 2, 0, "D" * rows))
    assert SKY.serves_taller(heights, well, "T", path, cells) is serves


def test_a_piece_that_stops_above_a_long_run_must_not_see_below_it():
    """The T rests on a ledge. Its kicks look three rows down, which is past a run of one row."""
    well = ("#...", "#.##", "#...", "#...")
    heights = Heights(SCHEME, SCHEME.gadgets[0], Outline(("#... ",), (Progression(0, 1), Progression(1, 0))), 1)
    path, cells = SKY.follow(well, 4, "T", PlannedMove(0, "", 2, 0, "DD"))
    assert not SKY.serves_taller(heights, well, "T", path, cells)


def test_a_piece_must_have_room_to_turn_as_it_enters():
    low = Sky(scheme(changed(TEMPRANO, "headroom = 5", "headroom = 3")), RULES["instantaneous"])
    with pytest.raises(Rejected, match="no room to enter and turn"):
        low.follow(("#.#",) * 4, 3, "I", PlannedMove(0, "", 1, 1, "D" * 4))
