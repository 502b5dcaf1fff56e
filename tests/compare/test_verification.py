import itertools
from dataclasses import replace
from decimal import Decimal

import pytest
import toy

from reducer.check import check_play
from reducer.compare import verification
from reducer.compare.certification import Certification
from reducer.compare.partial import PartialResult
from reducer.compare.result import PartitionSide, TetrisSide
from reducer.compare.verdict import judge
from reducer.errors import InputError
from reducer.partition import Instance, Solution
from reducer.verify import Options, Result, compare

YES = Instance([5, 6, 5, 5, 5, 6])
NO = Instance([5, 5, 5, 5, 7, 5])

FORWARD = "def forward(numbers, target, groups): return [[(x, {y}) for x in range(4)]]\n"
BACKWARD = "def backward(numbers, target, cells): return {}\n"


def answered(partition, tetris, **fields):
    sides = {"partition": PartitionSide(answer=partition), "tetris": TetrisSide(answer=tetris)}
    return Result(name="x", target=3, numbers=(1, 1, 1), reduction="toy", **sides, **fields)


def test_only_two_equal_answers_agree():
    judged = {pair: judge(answered(*pair)) for pair in itertools.product(["yes", "no", "unknown"], repeat=2)}
    assert {
        pair: (result.verdict, result.kind) for pair, result in judged.items() if result.verdict != "undecided"
    } == {
        ("yes", "yes"): ("agree", None),
        ("no", "no"): ("agree", None),
        ("no", "yes"): ("mismatch", "no-became-yes"),
        ("yes", "no"): ("mismatch", "yes-became-no"),
    }


@pytest.mark.parametrize(
    ("partition", "tetris", "kind"),
    [
        ("no", "no", "unexpected-answer"),
        ("no", "unknown", "unexpected-answer"),
        ("unknown", "no", "unexpected-answer"),
        ("no", "yes", "no-became-yes"),
        ("yes", "yes", None),
        ("unknown", "unknown", None),
    ],
)
def test_an_expected_yes(partition, tetris, kind):
    assert judge(answered(partition, tetris, expected="yes")).kind == kind


def test_a_yes_has_both_witnesses_and_passes_both_maps():
    result = compare(YES)
    assert (result.verdict, result.forward_map, result.backward_map) == ("agree", "passed", "passed")
    assert result.certified and check_play(result.tetris.game, result.tetris.play).proves
    for groups in (result.partition.groups, result.tetris.groups):
        assert [sorted(group) for group in groups] == [[5, 5, 6], [5, 5, 6]]


def test_certificates_can_be_left_out():
    result = compare(NO, Options(certify=False))
    assert (result.verdict, result.tetris.answer) == ("agree", "no")
    assert not (result.partition.certified or result.tetris.certified)
    assert 0 < len(result.tetris.alive) <= result.tetris.pieces


def test_the_search_is_shown_no_labels_and_the_solver_no_expected_answer(monkeypatch):
    from reducer import search

    seen = []
    monkeypatch.setattr(search, "search", lambda game, **_: seen.append(game) or search.Outcome("unknown", "spy"))
    monkeypatch.setattr(
        verification, "solve", lambda instance, **_: seen.append(instance) or Solution("unknown", "spy")
    )
    result = compare(replace(YES, expected="yes"))
    instance, game = seen
    assert result.tetris.game.labels and (instance.expected, game.labels, game.name) == (None, (), None)


@pytest.mark.parametrize(("scale", "factor"), [("minimal", 2), ("paper", 4)])
def test_a_result_keeps_the_numbers_as_given(tmp_path, scale, factor):
    numbers = (Decimal("0.3"), Decimal("0.4"), Decimal("0.5"))
    result = compare(
        Instance(numbers), Options(reduction=toy.plugin(tmp_path, after="TARGET_MULTIPLE = 2"), scale=scale)
    )
    assert (result.numbers, result.target, result.scale, len(result.steps)) == (numbers, Decimal("1.2"), factor, 2)
    assert sorted(result.partition.groups[0]) == list(numbers)
    assert toy.calls(tmp_path)[0][0] == (12 + 3) * factor


@pytest.mark.parametrize(
    ("inside", "after", "verdict", "kind", "reason"),
    [
        ("", FORWARD.format(y=0) + BACKWARD.format([[0, 1, 2], [3, 4, 5]]), "agree", None, ""),
        ("", FORWARD.format(y=1), "mismatch", "bad-forward-map", "piece 1"),
        ("", BACKWARD.format([[0, 1, 3], [2, 4, 5]]), "mismatch", "bad-backward-map", "does not sum to 13"),
        ("", BACKWARD.format([[0, 1, 99]]), "mismatch", "bad-backward-map", "exactly once"),
        ("", BACKWARD.format("1 / 0"), "undecided", None, "ZeroDivisionError"),
        ("", FORWARD.format(y="1 / 0") + BACKWARD.format([]), "mismatch", "bad-backward-map", "exactly once"),
        ("game['rows'] = ['#.']", "", "mismatch", "malformed-game", "row 1"),
        ("game['k'] = 2", "", "mismatch", "yes-became-no", "cannot be won"),
        ("raise KeyError('gadget')", "", "undecided", None, "raise KeyError('gadget')"),
    ],
)
def test_what_a_plugin_can_get_wrong(tmp_path, inside, after, verdict, kind, reason):
    result = compare(toy.YES, Options(reduction=toy.plugin(tmp_path, inside, after)))
    assert (result.verdict, result.kind, result.partition.answer) == (verdict, kind, "yes")
    assert reason in (result.reason or "")


def test_a_game_past_the_size_limits_is_bad_input():
    with pytest.raises(InputError, match=r"^huge: .*limit"):
        compare(Instance([10**9] * 3, name="huge"))


def test_a_timeout_is_reported_as_the_user_gave_it():
    result = compare(NO, Options(timeout=1e-6))
    assert (result.verdict, result.tetris.answer) == ("undecided", "unknown")
    assert "timeout after 1e-06 s" in result.tetris.reason


@pytest.mark.parametrize(
    "fields", [{"scale": "x"}, {"method": "x"}, {"engine": "x"}, {"without": ["x"]}, {"timeout": 0}, {"memory": -1}]
)
def test_senseless_options_are_refused(fields):
    with pytest.raises(InputError):
        Options(**fields)


def test_a_cross_check_records_both_solvers(tmp_path):
    result = compare(toy.NO, Options(reduction=toy.plugin(tmp_path), cross_check=True))
    assert [(side.method, side.answer) for side in result.partition.others] == [("ilp", "no"), ("sat", "no")]
    assert result.verdict == "agree"


def test_solvers_that_differ_decide_nothing(tmp_path, monkeypatch):
    real = verification.solve

    def wrong_ilp(instance, *, method, **rest):
        return Solution("no", "ilp") if method == "ilp" else real(instance, method=method, **rest)

    monkeypatch.setattr(verification, "solve", wrong_ilp)
    result = compare(toy.YES, Options(reduction=toy.plugin(tmp_path), cross_check=True))
    assert (result.verdict, result.certified) == ("undecided", False) and "ilp says no" in result.reason


@pytest.mark.parametrize(("rejected", "verdict"), [(False, "agree"), (True, "undecided")])
def test_a_certificate_that_was_not_accepted_certifies_nothing(tmp_path, monkeypatch, rejected, verdict):
    monkeypatch.setattr(verification, "certify_tetris", lambda *_, **__: Certification("why", rejected))
    result = compare(toy.NO, Options(reduction=toy.plugin(tmp_path), certify=True))
    assert (result.verdict, result.tetris.uncertified, result.tetris.rejected) == (verdict, "why", rejected)
    assert result.partition.certified and not result.certified


@pytest.mark.parametrize(
    ("stage", "answers", "verdict"),
    [
        ("searching", ("no", "unknown"), "undecided"),
        ("mapping", ("yes", "yes"), "undecided"),
        ("certifying", ("no", "no"), "agree"),
        ("certifying", ("no", "yes"), "mismatch"),
    ],
)
def test_a_comparison_that_is_cut_short_keeps_its_answers(stage, answers, verdict):
    result = PartialResult(answered(*answers), stage).cut_short("killed", 1.0, certify=True, crashed=False).judged()
    assert (result.partition.answer, result.tetris.answer, result.verdict) == (*answers, verdict)
    assert result.partition.uncertified == ("killed" if answers[0] == "no" else None) and not result.certified


def test_certifying_catches_a_search_that_says_no_wrongly(tmp_path, monkeypatch):
    from reducer import search

    monkeypatch.setattr(search, "search", lambda game, **_: search.Outcome("no", "broken"))
    options = Options(reduction=toy.plugin(tmp_path, "game['k'] = 1"), certify=False)
    assert compare(toy.NO, options).verdict == "agree"
    result = compare(toy.NO, replace(options, certify=True))
    assert (result.verdict, result.tetris.rejected, result.certified) == ("undecided", True, False)


def test_certifying_catches_a_refutation_of_another_game(tmp_path, monkeypatch):
    from reducer.search import refutation

    write = refutation.write_steps
    monkeypatch.setattr(refutation, "write_steps", lambda game, *rest: write(replace(game, k=3), *rest))
    result = compare(toy.NO, Options(reduction=toy.plugin(tmp_path), certify=True))
    assert (result.tetris.answer, result.tetris.rejected, result.certified) == ("unknown", True, False)


@pytest.mark.parametrize(("fault", "rejected"), [("damaged", True), ("too large", False)])
def test_a_damaged_refutation_is_rejected_and_a_large_one_only_uncertified(tmp_path, monkeypatch, fault, rejected):
    from reducer.check import files
    from reducer.errors import TooLarge
    from reducer.search import refutation

    def refuse(path):
        raise TooLarge("larger than the limit")

    def cut(game, found, path, budget):
        outcome = write(game, found, path, budget)
        path.write_bytes(path.read_bytes()[:50])
        return outcome

    write = refutation.write_steps
    monkeypatch.setattr(*((refutation, "write_steps", cut) if fault == "damaged" else (files, "opened", refuse)))
    result = compare(toy.NO, Options(reduction=toy.plugin(tmp_path), certify=True))
    assert (result.tetris.rejected, result.verdict == "agree", result.certified) == (rejected, not rejected, False)


@pytest.mark.parametrize(("engine", "searches"), [("auto", 1), ("plain", 2)])
def test_a_no_is_certified_from_the_log_of_its_search_if_the_engine_keeps_one(tmp_path, monkeypatch, engine, searches):
    from reducer.search import schedule

    begun, decide = [], schedule.Schedule.decide
    monkeypatch.setattr(schedule.Schedule, "decide", lambda self: begun.append(self) or decide(self))
    result = compare(toy.NO, Options(reduction=toy.plugin(tmp_path), certify=True, engine=engine))
    assert (result.certified, len(begun)) == (True, searches)


def test_with_a_hold_the_backward_map_gets_the_cells_in_the_order_of_the_queue(tmp_path):
    """The O cannot be played first, and is left in the hold."""
    backward = "def backward(numbers, target, cells): return [[0, 1, 2], [3, 4, 5]] * (list(map(len, cells)) == [0, 4])"
    plugin = toy.plugin(tmp_path, "game.update(pieces='OI', limit=1)", backward)
    result = compare(toy.YES, Options(reduction=plugin, hold=True))
    assert (result.verdict, result.backward_map, result.tetris.play[0].hold) == ("agree", "passed", True)
