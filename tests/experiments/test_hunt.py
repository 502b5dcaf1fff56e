import itertools
import json

import known
import pytest

from reducer.errors import InputError
from reducer.experiments import hunter as module
from reducer.experiments.findings import hunt_to_dict
from reducer.experiments.hunting import hunt
from reducer.experiments.suspects import at_random, nearly_yes, rank, simpler
from reducer.partition import Instance, prepare, solve
from reducer.verify import Options, compare

BROKEN = known.ROOT / "examples" / "broken"

# It solves the instance itself, and returns a game that is won or lost at once unless `twist` says otherwise.
ORACLE = """
import time
from reducer.partition import Instance, solve

def reduce(numbers, target):
    s, yes = len(numbers) // 3, solve(Instance(numbers)).answer == "yes"
    {twist}
    return dict(width=4, height=4, rows=[], pieces="I" if yes else "O", k=1)
"""


@pytest.fixture
def hunted(tmp_path):
    def run(twist, timeout=60, more="", **arguments):
        (tmp_path / "mine.py").write_text(ORACLE.format(twist=twist) + more)
        return hunt(Options(reduction=tmp_path / "mine.py", timeout=timeout), **arguments)

    return run


def test_it_says_what_was_covered(hunted):
    found = hunted("print(numbers)", count=40)
    assert (found.verdict, found.mismatch, found.undecided) == ("agree", None, ())
    assert sum(row.agreed for row in found.covered) == hunt_to_dict(found)["agreed"] == 40
    assert {row.answer for row in found.covered} == {"yes", "no"}


def test_coverage_stops_short_of_an_undecided_instance(hunted):
    found = hunted("assert numbers != [2, 2, 3]", count=30)
    assert (found.verdict, [result.name for result in found.undecided]) == ("undecided", ["7: 2 2 3"])
    assert "line 7: AssertionError" in found.undecided[0].reason
    assert (found.covered[0].s, found.covered[0].up_to) == (1, 6)
    assert found.covered[0].largest_target > 7


def test_a_mismatch_is_the_smallest_of_either_answer(hunted):
    found = hunted("yes = not yes if target >= 11 else yes")
    assert (found.mismatch.name, found.mismatch.kind, found.smallest) == ("11: 3 3 5", "yes-became-no", True)
    record = hunt_to_dict(found)
    assert (record["format"], record["numbers"], record["hunt"]["smallest"]) == ("reducer-result/1", [3, 3, 5], True)


def test_a_fault_that_needs_shuffled_numbers_is_found_and_shrunk(hunted):
    found = hunted("yes = yes and numbers == sorted(numbers)", count=20)
    assert found.mismatch.kind == "yes-became-no"
    assert found.mismatch.s == 1 and found.mismatch.target <= 12


def test_an_instance_that_hangs_does_not_end_the_hunt(hunted, monkeypatch):
    monkeypatch.setattr(module, "FIRST_TRY_SECONDS", 1.0)
    found = hunted("time.sleep(1000 * (numbers == [2, 2, 2])); yes = True")
    assert (found.mismatch.name, found.smallest) == ("13: 4 4 4 4 4 6", False)
    assert "6: 2 2 2" in [result.name for result in found.undecided if "timeout" in result.reason]


def test_a_plug_in_that_never_makes_a_game_is_given_up(hunted):
    found = hunted("raise NotImplementedError", timeout=600)
    assert (found.verdict, found.covered, len(found.undecided)) == ("undecided", (), 300)


def test_a_malformed_game_is_a_mismatch(hunted):
    assert hunted("if s == 2: return {}").mismatch.kind == "malformed-game"


def test_a_plug_in_that_cannot_be_loaded(hunted):
    with pytest.raises(InputError, match="ZeroDivisionError"):
        hunted("", more="1 / 0")


def test_a_wrong_answer_is_preferred_to_a_failed_map(hunted):
    nonsense = "backward = lambda *arguments: []"
    found = hunted("yes = True", more=nonsense)
    assert (found.mismatch.kind, found.map_fault.name) == ("no-became-yes", "3: 1 1 1")
    found = hunted("", more=nonsense, count=6)
    assert (found.mismatch.kind, found.mismatch.name, found.map_fault) == ("bad-backward-map", "3: 1 1 1", None)


def test_suspects_are_valid_and_repeatable():
    near, drawn = (list(itertools.islice(stream(1), 20)) for stream in (nearly_yes, at_random))
    assert drawn == list(itertools.islice(at_random(1), 20))
    assert {solve(instance).answer for instance in near} == {"no"}
    for instance in near + drawn:
        assert all(prepare(smaller).bounded and rank(smaller) < rank(instance) for smaller in simpler(instance))


GALLERY = {
    "deep_bucket": ("no-became-yes", [4, 4, 4, 4, 4, 6]),
    "early_lock": ("no-became-yes", [4, 4, 4, 4, 4, 6]),
    "low_ceiling": ("yes-became-no", [1, 1, 1]),
    "low_goal": ("no-became-yes", [4, 4, 4, 4, 4, 6]),
    "odd_target": ("yes-became-no", [1, 1, 1]),
    "split_block": ("no-became-yes", [4, 4, 4, 4, 4, 6]),
    "tall_bucket": ("yes-became-no", [1, 1, 1]),
    "two_closers": ("yes-became-no", [1] * 9),
    "wrong_filler": ("yes-became-no", [1, 1, 1]),
    "wrong_key": ("yes-became-no", [1, 1, 1]),
}


@pytest.mark.parametrize("path", sorted(BROKEN.glob("*.py")), ids=lambda path: path.stem)
def test_each_gadget_is_broken_as_it_says(path):
    kind, numbers = GALLERY[path.stem]
    assert path.read_text().startswith(f'"""{kind}:')
    options = Options(reduction=path, timeout=120, engine="beam" if kind == "no-became-yes" else "auto")
    assert compare(Instance(numbers), options).kind == kind


def test_nothing_is_found_in_a_mirrored_dhl2002():
    found = hunt(Options(reduction=known.ROOT / "examples" / "mirrored_dhl2002.py"), count=2)
    assert found.mismatch is None and found.covered


def test_the_command_saves_a_counterexample_that_can_be_checked(reducer):
    done = reducer("hunt", "--reduction", BROKEN / "split_block.py", "--json", "--out", "found")
    record = json.loads(done.stdout)
    assert (done.returncode, record["kind"], record["numbers"]) == (1, "no-became-yes", [4, 4, 4, 4, 4, 6])
    ledger = record["hunt"]["ledger"]
    assert [sum(row) for row in ledger] == [12, 12, 12, 12, 12, 18]
    assert [sum(column) for column in zip(*ledger, strict=True)] == [39, 39, 0]
    assert record["hunt"]["diagnosis"]["facts"][0]["cause"] == "split" and record["hunt"]["stuck_at"] is None
    assert reducer("check", "found/game.json", "found/play.json").returncode == 0
    assert json.loads(reducer("solve", "found/hunt.json", "--json").stdout)["answer"] == "no"
