import functools
import itertools
import operator

import pytest

from reducer.grundy import game_graph, game_table, load_game


def bouton_wins(heaps):
    """Misère Nim is normal Nim, but for heaps that are all 0 or 1 (Bouton, 1901)."""
    return bool(functools.reduce(operator.xor, heaps, 0)) == (max(heaps, default=0) > 1)


def test_boutons_rule_and_its_moves_are_those_of_minimax():
    nim = load_game("nim")
    for heaps in (heaps for count in range(5) for heaps in itertools.product(range(5), repeat=count)):
        assert nim.minimax(*heaps) == (nim.value(*heaps) > 0)  # what one kind of play has learnt stays out of the other
        analysis = nim.analyse_misere(*heaps, all_moves=True)
        moves = [(index, left) for index, heap in enumerate(heaps) for left in range(heap)]
        winning = [(i, left) for i, left in moves if not nim.minimax(*heaps[:i], left, *heaps[i + 1 :], misere=True)]
        assert (analysis.value, analysis.wins) == (None, nim.minimax(*heaps, misere=True))
        assert [(move.index, sum(move.option)) for move in analysis.moves] == winning


def test_misere_nim_has_any_size():
    nim = load_game("nim")
    assert not nim.analyse_misere(10**50, 10**50).wins
    assert [move.option for move in nim.analyse_misere(10**50, 1, 1).moves] == [(1,)]


@pytest.mark.parametrize(
    ("sheet", "wins"), [((1, 1), True), ((1, 2), False), ((1, 3), False), ((1, 4), True), ((2, 2), True)]
)
def test_in_misere_cutting_whoever_makes_a_single_cell_loses(sheet, wins):
    analysis = load_game("cutting").analyse_misere(sheet)
    assert (analysis.wins, bool(analysis.moves)) == (wins, wins and sheet != (1, 1))


def test_tables_and_graphs_hold_outcomes():
    nim = load_game("nim")
    assert game_table(nim, 3, 2, misere=True).body.tolist() == [
        [bouton_wins([a, b]) for b in range(3)] for a in range(4)
    ]
    for node, attributes in game_graph(nim, 2, 3, misere=True).nodes.items():
        assert (attributes["outcome"] == "WIN", "value" in attributes) == (bouton_wins(node), False)
