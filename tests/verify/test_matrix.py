import json

import known
import pytest

from reducer.check import check_play
from reducer.compare.result import PartitionSide, Result, TetrisSide
from reducer.compare.verdict import judge
from reducer.diagnosis.cheat import find_cheat
from reducer.partition import Instance, solve
from reducer.reductions import BUILT_IN, load_reduction, reduce
from reducer.tetris import play_from_dict
from reducer.verify import Options
from reducer.verify.matrices import DISTINCT_INSTANCES, INSTANCES, MatrixCell, columns, matrix


def result(partition, tetris, fault=None):
    sides = {"partition": PartitionSide(answer=partition), "tetris": TetrisSide(answer=tetris)}
    return judge(Result(name=f"{partition}-{tetris}", target=3, numbers=(1, 1, 1), reduction="r", **sides), fault=fault)


@pytest.mark.parametrize(
    ("results", "finding"),
    [
        ([("yes", "yes"), ("no", "no")], "agrees"),
        ([("yes", "yes", ("bad-forward-map", "")), ("no", "no")], "agrees"),
        ([("yes", "yes"), ("no", "unknown")], "undecided"),
        ([], "undecided"),
        ([("yes", "unknown"), ("no", "yes")], "unsound"),
        ([("yes", "no"), ("no", "no")], "incomplete"),
        ([("yes", "no"), ("no", "yes")], "unsound and incomplete"),
        ([("yes", "unknown", ("malformed-game", ""))], "malformed"),
    ],
)
def test_findings(results, finding):
    assert MatrixCell(None, "srs", tuple(result(*answers) for answers in results)).finding == finding


def test_two_unknowns_do_not_agree():
    evidence = MatrixCell(None, "srs", (result("unknown", "unknown"), result("no", "yes"), result("no", "no"))).evidence
    assert evidence.split("; ") == [
        "0 YES and 1 NO of 3 agree",
        "1 no-became-yes, first no-yes (its NO is not certified: no certificate was asked for)",
        "1 undecided, first unknown-unknown",
    ]


def test_the_instances_have_both_answers():
    assert [solve(instance).answer for instance in INSTANCES] == ["yes", "yes", "no", "yes", "no"]
    assert [solve(instance).answer for instance in DISTINCT_INSTANCES] == ["yes", "yes", "no"]
    assert all(len(set(instance.numbers)) == len(instance.numbers) for instance in DISTINCT_INSTANCES)


def test_the_command(reducer_here):
    chosen = ("--reduction", "journal2004", "--rules", "instantaneous", "--rules", "hard-drop")
    done = reducer_here("matrix", "-", *chosen, stdin="4 4 4")
    assert done.returncode == 1
    assert done.stdout.splitlines()[2] == "| journal2004 (reconstruction) | proved        | incomplete |"
    plugin = known.ROOT / "examples" / "broken" / "split_block.py"
    done = reducer_here("matrix", "-", "--reduction", plugin, "--rules", "hard-drop", "--json", stdin="4 4 4 4 4 6")
    record = json.loads(done.stdout)
    assert record["finding"] == "unsound" and record["results"][0]["tetris"]["play"]
    assert record["results"][0]["partition"]["certified"]


def test_a_mismatch_stands_against_a_theorem():
    assert MatrixCell(None, "srs", (result("no", "unknown"),), theorem="for all").finding == "proved"
    assert MatrixCell(None, "srs", (result("no", "yes"),), theorem="for all").finding == "unsound"


def test_the_further_columns_come_only_if_no_rule_is_asked_for():
    free, hold = list(columns(Options()).values())[4:]
    assert (free.rules, free.entry, hold.rules, hold.hold) == ("20g", "anywhere", None, True)
    assert [variant.hold for variant in columns(Options(hold=True)).values()] == [True] * 4
    assert list(columns(Options(), ["SRS", "srs"])) == ["srs"]


def test_a_record_has_its_variant(reducer_here):
    chosen = ("--reduction", "temprano2015", "--rules", "20G", "--entry", "anywhere", "--no-prove", "--json")
    record = json.loads(reducer_here("matrix", "-", *chosen, stdin="4 4 4").stdout)
    assert (record["format"], record["rules"], record["entry"]) == ("reducer-matrix/2", "20g", "anywhere")
    assert (record["finding"], record["results"][0]["entry"]) == ("agrees", "anywhere")


def test_a_reduction_for_distinct_numbers_gets_instances_that_it_admits(tmp_path):
    (tmp_path / "mine.py").write_text(
        "DISTINCT = True\ndef reduce(numbers, target):\n    return dict(width=4, height=4, rows=[], pieces='I', k=1)\n"
    )
    (entry,) = matrix(reductions=[tmp_path / "mine.py"], rules=["srs"])
    assert (entry.finding, len(entry.results)) == ("unsound", 3)
    (entry,) = matrix(list(INSTANCES), reductions=[tmp_path / "mine.py"], rules=["srs"])
    assert (entry.finding, entry.skipped) == ("undecided", 5)


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_stored_play_by_which_a_hold_breaks_a_construction(name):
    instance = Instance([4, 4, 4, 4, 4, 6])
    game = reduce(instance, load_reduction(name, hold=True))
    play = play_from_dict(json.loads((known.ROOT / "examples" / "hold" / f"{name}.play.json").read_text()))
    replay = check_play(game, play)
    assert solve(instance).answer == "no" and replay.proves
    assert find_cheat(game, replay).facts[0].cause == "split"
