"""Reductions under other rules than their own, and reductions that are for some instances only."""

import pickle

import pytest
import toy

from reducer.check import check_play
from reducer.errors import Skipped
from reducer.partition import Instance
from reducer.reductions import ReductionFailed, load_reduction, reduce
from reducer.tetris import Variant

NUMBERS, TARGET, GROUPS = [5, 6, 5, 5, 5, 6], 16, ((3, 4, 5), (0, 1, 2))


def test_each_rule_is_replaced_alone_and_names_are_read_in_any_case():
    reduction = load_reduction("Temprano2015", "20G", entry="Anywhere").under(Variant(hold=True))
    game = reduction.reduce(NUMBERS, TARGET)
    assert (game.rules, game.entry, game.loss, game.hold) == ("20g", "anywhere", "after-clear", True)
    assert (reduction.name, reduction.rules) == ("temprano2015", "20g")
    assert check_play(game, reduction.forward(NUMBERS, TARGET, GROUPS)).proves


def test_a_rule_file_travels_with_the_reduction(tmp_path):
    (path := tmp_path / "mine.toml").write_text('base = "srs"')
    sent = pickle.dumps(load_reduction("dhl2002", str(path)))
    path.unlink()
    reduction = pickle.loads(sent).under(Variant(loss="before-clear"))
    game = reduction.reduce(NUMBERS, TARGET)
    assert (reduction.rules, game.rotation.name, game.loss) == ("mine", "mine", "before-clear")
    assert check_play(game, reduction.forward(NUMBERS, TARGET, GROUPS)).proves
    assert reduction.under(Variant("srs")).reduce(NUMBERS, TARGET).rotation is None


def test_a_plugin_keeps_its_own_variant_unless_it_is_replaced(tmp_path):
    plugin = toy.plugin(tmp_path, "game['hold'] = True")
    assert [load_reduction(plugin, hold=hold).reduce([1, 1, 1], 3).hold for hold in (None, False)] == [True, False]


def test_three_pieces2024_ends_on_an_empty_board():
    reduction = load_reduction("three-pieces2024")
    game = reduction.reduce([1] * 6, 3)
    assert (game.pieces, game.k, game.limit) == ("OOOIO" * 6 + "TIIIOOOOTTT", 28, 14)
    assert "".join(game.rows).count("#") + 4 * len(game.pieces) == game.k * game.width


@pytest.mark.parametrize("precondition", ["DISTINCT = True", "def admits(numbers, target): return target == 15"])
def test_an_instance_that_breaks_a_precondition_is_never_reduced(tmp_path, precondition):
    reduction = load_reduction(toy.plugin(tmp_path, after=precondition))
    assert reduction.admits([4, 5, 6]) and not reduction.admits([4, 4, 5])
    with pytest.raises(Skipped, match=r"^twins: .*plugin\.py"):
        reduce(Instance([4, 4, 5], name="twins"), reduction)
    assert reduce(Instance([4, 5, 6]), reduction).pieces == "I" and len(toy.calls(tmp_path)) == 1


@pytest.mark.parametrize("body", ["pass", "return 'no'", "return 1 / 0"])
def test_a_precondition_without_an_answer_skips_nothing(tmp_path, body):
    with pytest.raises(ReductionFailed, match="admits"):
        load_reduction(toy.plugin(tmp_path, after=f"def admits(numbers, target): {body}")).reduce([4, 5, 6], 15)
