from dataclasses import replace

import pytest
from designs import JOURNAL, PADDED, RIGHT, SURVIVAL, TEMPRANO, WRONG, changed, scheme

from reducer import InputError
from reducer.check.scheme import check_proof
from reducer.compare.verification import blank_result, compare
from reducer.partition import Instance, solve
from reducer.prove import prove, write_proof
from reducer.reductions import load_reduction
from reducer.schemes import built_in
from reducer.tetris import RULES, Variant

QUICK = ["deep_bucket", "low_ceiling", "low_goal", "split_block", "tall_bucket", "two_closers"]
QUICK += ["a goal that outgrows the board", "a limit that the board outgrows", "no headroom to stand an I"]


@pytest.mark.parametrize("name", ["dhl2002", "journal2004", "temprano2015"])
def test_the_published_schemes_are_proved(name):
    conclusion = prove(name)
    assert (conclusion.answer, conclusion.sound, conclusion.complete, conclusion.reason) == ("proved", True, True, None)
    assert "if and only if" in conclusion.theorem and built_in(name).rules in conclusion.theorem


@pytest.mark.parametrize("name", RIGHT)
def test_other_right_schemes_are_proved(name):
    assert prove(scheme(RIGHT[name]), refute=False).reason is None


@pytest.mark.parametrize("name", QUICK)
def test_wrong_schemes_are_refuted(name):
    conclusion = prove(scheme(WRONG[name]))
    found = conclusion.counterexample
    assert conclusion.answer == "refuted" and conclusion.step
    if found.kind != "malformed-game":
        assert found.kind.startswith(solve(Instance(found.numbers, found.target)).answer)


def test_a_scheme_that_is_right_at_small_sizes_is_refuted_by_its_loads():
    """padded.toml in small. The whole of it takes the search some seconds, and is in the benchmark."""
    conclusion = prove(scheme(PADDED), refute=False)
    assert (conclusion.answer, conclusion.step, conclusion.complete) == ("unknown", "the arithmetic", True)
    conclusion = prove(scheme(WRONG["padded a little"]))
    assert (conclusion.answer, conclusion.counterexample.kind) == ("refuted", "no-became-yes")
    assert conclusion.counterexample.target > 20


def test_a_game_that_ran_out_of_time_is_tried_again_for_longer(monkeypatch):
    def slow_at_first(instance, options, cache):
        if options.timeout > 2:
            return compare(instance, options)
        return replace(blank_result(instance, options, options.find_reduction()), seconds=options.timeout)

    monkeypatch.setattr("reducer.prove.counterexamples.compare", slow_at_first)
    assert prove(scheme(WRONG["low_ceiling"])).counterexample.numbers == (1, 1, 1)


def test_the_theorem_states_its_hypotheses():
    theorem = prove(scheme(changed(JOURNAL, top='distinct = true\nlimit = "5*T + 20"')), "srs").theorem
    for words in ("multiple of 4", "distinct", "T/4 < a < T/2", "under srs", "all 5*T + 18 rows", "limit of 5*T + 20"):
        assert words in theorem


def test_a_counterexample_meets_the_preconditions():
    found = prove(scheme(changed(WRONG["tall_bucket"], top="distinct = true"))).counterexample
    assert len(set(found.numbers)) == len(found.numbers)


@pytest.mark.parametrize(
    ("reduction", "rules", "step", "sound"),
    [
        ("temprano2015", "20g", "the plays", True),
        ("temprano2015", Variant(hold=True), "the rules", False),
        (load_reduction("temprano2015", hold=True), None, "the rules", False),
        (scheme(SURVIVAL), None, "the goal", False),
    ],
)
def test_what_the_argument_does_not_cover_is_unknown(reduction, rules, step, sound):
    conclusion = prove(reduction, rules, refute=False)
    assert (conclusion.answer, conclusion.step, conclusion.sound, conclusion.complete) == (
        "unknown",
        step,
        sound,
        False,
    )


def test_a_rotation_system_of_ones_own_is_unknown():
    own = replace(RULES["hard-drop"], summary="the same name and another table")
    assert prove(scheme(TEMPRANO), Variant(rotation=own), refute=False).step == "the rules"


def test_a_timeout_is_unknown():
    conclusion = prove("dhl2002", timeout=1e-6)
    assert (conclusion.answer, conclusion.step, conclusion.theorem) == ("unknown", "the budget", None)


def test_code_cannot_be_proved():
    with pytest.raises(InputError, match="only a scheme can be proved"):
        prove("dhl2002-gap")


@pytest.mark.parametrize("name", ["proof.json", "proof.json.gz"])
def test_a_proof_is_written_and_checked(tmp_path, name):
    write_proof(prove("temprano2015").proof, tmp_path / name)
    assert check_proof(built_in("temprano2015"), tmp_path / name).proves
