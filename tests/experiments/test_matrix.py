import json

import known
import pytest

from reducer.experiments.matrices import INSTANCES, Entry
from reducer.partition import solve
from reducer.verify.result import PartitionSide, Result, TetrisSide
from reducer.verify.verdict import judge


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
    assert Entry("r", "srs", tuple(result(*answers) for answers in results)).finding == finding


def test_two_unknowns_do_not_agree():
    evidence = Entry("r", "srs", (result("unknown", "unknown"), result("no", "yes"), result("no", "no"))).evidence
    assert evidence == "0 YES and 1 NO of 3 agree; 1 no-became-yes, first no-yes; 1 undecided, first unknown-unknown"


def test_the_instances_have_both_answers():
    assert [solve(instance).answer for instance in INSTANCES] == ["yes", "yes", "no", "yes", "no"]


def test_the_command(reducer):
    chosen = ("--reduction", "journal2004", "--rules", "instantaneous", "--rules", "hard-drop")
    done = reducer("matrix", "-", *chosen, stdin="4 4 4")
    assert done.returncode == 1
    assert done.stdout.splitlines()[2] == "| journal2004 (reconstruction) | agrees        | incomplete |"
    plugin = known.ROOT / "examples" / "broken" / "split_block.py"
    done = reducer("matrix", "-", "--reduction", plugin, "--rules", "hard-drop", "--json", stdin="4 4 4 4 4 6")
    record = json.loads(done.stdout)
    assert record["finding"] == "unsound" and record["results"][0]["tetris"]["play"]
