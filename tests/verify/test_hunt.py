import itertools
import json
from collections import Counter
from contextlib import nullcontext
from dataclasses import replace
from types import SimpleNamespace

import known
import pytest

from reducer.compare.result import PartitionSide, TetrisSide
from reducer.compare.verdict import judge
from reducer.compare.verification import blank_result
from reducer.counterexamples.suspects import at_random, nearly_yes, rank, simpler
from reducer.errors import InputError
from reducer.partition import Instance, prepare, solve
from reducer.runs.workers import Pool
from reducer.verify import Options, compare
from reducer.verify import hunting as module
from reducer.verify.findings import hunt_to_dict
from reducer.verify.hunting import hunt
from reducer.verify.rechecking import ProverAnswer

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


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as shared:
        yield shared


@pytest.fixture
def hunted(tmp_path, monkeypatch, pool):
    """The hunts share a worker, as to start one takes longer than most of them."""
    monkeypatch.setattr(module, "Pool", lambda: nullcontext(pool))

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
    assert (record["format"], record["numbers"], record["hunt"]["smallest"]) == ("reducer-result/2", [3, 3, 5], True)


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


def test_only_instances_that_meet_the_preconditions_count(hunted):
    found = hunted("assert len(set(numbers)) == 3 * s", more="DISTINCT = True", count=12)
    assert (found.verdict, found.skipped, found.untested) == ("agree", 0, ())
    found = hunted("assert target % 2 == 0", more="admits = lambda numbers, target: target % 2 == 0", count=12)
    assert (found.verdict, sum(row.agreed for row in found.covered)) == ("agree", 12) and found.skipped
    assert hunt_to_dict(found)["format"] == "reducer-hunt/2"


def test_the_smallest_undecided_no_gets_most_of_the_time(monkeypatch):
    """On a clock of its own: each NO is won, but only in 45 seconds."""
    clock, spent = SimpleNamespace(elapsed=0.0, timeout=120), Counter()

    def compare_in(pool, instance, options):
        answer = solve(instance).answer
        seconds = min(options.timeout, 0.1 if answer == "yes" else 45)
        clock.elapsed += seconds
        spent[instance.name if answer == "no" else "yes"] += seconds
        tetris = TetrisSide(answer="yes" if seconds < options.timeout else "unknown", pieces=1)
        blank = blank_result(instance, options, options.find_reduction())
        return judge(replace(blank, partition=PartitionSide(answer=answer), tetris=tetris, seconds=seconds))

    monkeypatch.setattr(module, "compare_in", compare_in)
    options, about = Options(reduction="two-pieces2024"), SimpleNamespace(distinct=False, reconstruction=False)
    hunter = module.Hunter(None, options, about, clock, lambda result: None)
    hunter.find(None, 0)
    name = hunter.so_far(None).mismatch.name
    assert name == "13: 4 4 4 4 4 6" and spent[name] > 0.6 * clock.elapsed


def test_an_instance_that_the_prover_points_to_is_compared_and_not_believed(hunted, monkeypatch):
    monkeypatch.setattr(module, "_HEAD_START_SECONDS", 0)
    monkeypatch.setattr(module, "_BEFORE_PROVER_SECONDS", 0)
    monkeypatch.setattr(module, "_SHRINK_SECONDS", 0)
    monkeypatch.setattr(module, "ask_prover", lambda *_, refute: ProverAnswer("a lie", (100, 100, 100, 102, 198, 198)))
    assert hunted("yes = yes or target == 399").mismatch.target == 399
    found = hunted("")
    assert found.mismatch is None and max(row.largest_target for row in found.covered) == 399


def test_the_headline_says_that_soundness_went_untested_and_under_which_rules(reducer_here, tmp_path):
    (tmp_path / "mine.py").write_text(ORACLE.format(twist="assert yes"))
    arguments = ("hunt", "--reduction", "mine.py", "--count", 4, "--hold", "--entry", "Anywhere")
    done = reducer_here(*arguments, "--out", "found")
    headline = done.stdout.splitlines()[0].lower()
    assert done.returncode == 3 and "soundness untested" in headline and "no mismatch" not in headline
    record = json.loads((tmp_path / "found" / "hunt.json").read_text())
    assert (record["untested"], record["hold"], record["entry"]) == (["soundness"], True, "anywhere")


def test_a_hunt_writes_over_no_input(reducer_here, tmp_path):
    (tmp_path / "mine.py").write_text(ORACLE.format(twist="yes = True"))
    (tmp_path / "game.json").symlink_to("mine.py")
    assert reducer_here("hunt", "--reduction", "mine.py", "--out", ".").returncode == 2


def test_the_command_marks_where_the_furthest_play_sticks(reducer_here, tmp_path):
    done = reducer_here("hunt", "--reduction", BROKEN.parent / "drafts" / "swapped_filler.py", "--out", "found")
    record = json.loads((tmp_path / "found" / "hunt.json").read_text())["hunt"]
    assert (done.returncode, record["stuck_at"], record["ledger"]) == (1, 3, None) and " 5 #Lt*#.#" in done.stdout
    assert len(json.loads((tmp_path / "found" / "furthest.json").read_text())["play"]) == 3


@pytest.mark.parametrize("distinct", [False, True])
def test_suspects_are_valid_and_repeatable(distinct):
    near, drawn = (list(itertools.islice(stream(1, distinct), 20)) for stream in (nearly_yes, at_random))
    assert drawn == list(itertools.islice(at_random(1, distinct), 20))
    assert all(len(set(instance.numbers)) == len(instance.numbers) for instance in near + drawn) == distinct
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


@pytest.mark.usefixtures("hunted")
def test_nothing_is_found_in_a_mirrored_dhl2002():
    found = hunt(Options(reduction=known.ROOT / "examples" / "mirrored_dhl2002.py"), count=2)
    assert found.mismatch is None and found.covered


def test_the_command_saves_a_counterexample_that_can_be_checked(reducer_here):
    done = reducer_here("hunt", "--reduction", BROKEN / "split_block.py", "--json", "--out", "found")
    record = json.loads(done.stdout)
    assert (done.returncode, record["kind"], record["numbers"]) == (1, "no-became-yes", [4, 4, 4, 4, 4, 6])
    ledger = record["hunt"]["ledger"]
    assert [sum(row) for row in ledger] == [12, 12, 12, 12, 12, 18]
    assert [sum(column) for column in zip(*ledger, strict=True)] == [39, 39, 0]
    assert record["hunt"]["diagnosis"]["facts"][0]["cause"] == "split" and record["hunt"]["stuck_at"] is None
    assert reducer_here("check", "found/game.json", "found/play.json").returncode == 0
    assert json.loads(reducer_here("solve", "found/hunt.json", "--json").stdout)["answer"] == "no"


def test_a_mismatch_is_certified_before_it_is_told(hunted):
    assert hunted("yes = target < 6").mismatch.certified and hunted("yes = True").mismatch.certified


def test_a_mismatch_that_rests_on_a_false_no_is_withdrawn(hunted, monkeypatch):
    monkeypatch.setattr(module, "Pool", Pool)  # this spoils its worker
    broken = "from reducer import search\nsearch.search = lambda game, **_: search.Outcome('no', 'broken')"
    found = hunted("", more=broken, count=2)
    assert (found.mismatch, found.rejected, found.verdict) == (None, True, "undecided")


@pytest.mark.usefixtures("hunted")
def test_a_scheme_that_is_proved_ends_the_hunt():
    found = hunt(Options(reduction="temprano2015", timeout=3000))
    assert (found.verdict, found.untested) == ("agree", ()) and hunt_to_dict(found)["theorem"]
