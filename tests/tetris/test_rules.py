from reducer.tetris import RULES


def test_the_srs_i_turns_inside_its_box():
    shapes = [set(shape) for shape in RULES["srs"].pieces["I"].shapes]
    assert shapes == [
        {(x, 0) for x in range(-1, 3)},
        {(1, y) for y in range(-2, 2)},
        {(x, -1) for x in range(-1, 3)},
        {(0, y) for y in range(-2, 2)},
    ]


def test_a_reverse_turn_negates_the_kicks():
    kicks = RULES["srs"].pieces["T"].kicks
    assert kicks[0, 1] == ((0, 0), (-1, 0), (-1, 1), (0, -2), (-1, -2))
    assert kicks[1, 0] == ((0, 0), (1, 0), (1, -1), (0, 2), (1, 2))


def test_the_papers_pieces_turn_about_the_pivot_and_o_never_does():
    pieces = RULES["instantaneous"].pieces
    assert set(pieces["J"].shapes[1]) == {(1, 0), (0, 0), (-1, 0), (-1, 1)}
    assert set(pieces["J"].kicks.values()) == {((0, 0),)}
    assert (len(pieces["O"].shapes), pieces["O"].kicks) == (1, {})
