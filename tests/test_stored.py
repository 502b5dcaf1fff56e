"""What users have stored still opens whole. The samples are never rewritten: a new format gets a new folder."""

import json
import shutil
from decimal import Decimal

import known
import pytest

from reducer.check import check_play, check_refutation
from reducer.grundy import read_comparison
from reducer.partition import check_no, read_instances
from reducer.report import write_reports
from reducer.tetris import game_from_dict, game_to_dict, play_from_dict, read_games
from reducer.verify import read_results, read_run, result_to_json, with_witness

STORED = known.ROOT / "tests" / "stored" / "1"
RUN = STORED / "run"


def holds(now, then):
    """Whether a record has all that an older one had. It may have gained fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("name", ["instances.jsonl", "instances.csv"])
def test_instances(name):
    assert [(each.name, each.target, each.numbers[:2], each.expected) for each in read_instances(STORED / name)] == [
        ("decimal yes", Decimal("1.4"), (Decimal("0.5"), Decimal("0.4")), "yes"),
        ("smallest no", 13, (4, 4), "no"),
        ("planted-s2-T16-seed1-1", 16, (5, 5), "yes"),
    ]


@pytest.mark.parametrize("path", sorted(STORED.rglob("*game.json")), ids=lambda path: path.name)
def test_games(path):
    (game,) = read_games(path)
    assert holds(
        json.loads(json.dumps(game_to_dict(game))), json.loads(path.read_text()) | {"format": "reducer-game/2"}
    )


def test_results_keep_every_field():
    lines = (RUN / "results.jsonl").read_text().splitlines()
    assert len(lines) == 3
    for result, line in zip(read_results(RUN), lines, strict=True):
        assert holds(json.loads(result_to_json(result)), json.loads(line))
    assert read_run(RUN).options["certify"] is True


def test_the_certificates_of_a_run_still_prove_its_answers():
    for instance in read_instances(STORED / "instances.jsonl"):
        (result,) = (with_witness(RUN, each) for each in read_results(RUN) if each.name == instance.name)
        if instance.expected == "yes":
            assert check_play(result.tetris.game, result.tetris.play).proves
        else:
            assert check_refutation(result.tetris.game, RUN / result.tetris.certificate_files[0]).proves
            assert check_no(instance, *(RUN / name for name in result.partition.certificate_files)).certified


def test_a_plain_refutation():
    (game,) = read_games(STORED / "plain.game.json")
    assert check_refutation(game, STORED / "plain.refutation.gz").proves


def test_a_proof_with_counters():
    """The checker encodes the instance afresh, so this also notices a change in PySAT's cardinality constraints."""
    (instance,) = read_instances(STORED / "hard-no.json")
    assert instance.origin["kind"] == "hard-no"
    assert check_no(instance, STORED / "hard-no.cnf", STORED / "hard-no.drat").certified


def test_the_counterexample_of_a_hunt():
    (instance,) = read_instances(STORED / "hunt" / "hunt.json")
    (game,) = read_games(STORED / "hunt" / "game.json")
    assert instance.numbers == (4, 4, 4, 4, 4, 6)
    assert check_play(game, play_from_dict(json.loads((STORED / "hunt" / "play.json").read_text()))).proves


def test_a_run_is_reported_with_its_grundy_comparison(tmp_path):
    folder = shutil.copytree(RUN, tmp_path / "run")
    assert [check.agreed for check in read_comparison(folder).checks] == [36, 136, 49, 121, 26]
    write_reports(folder)
    report = (folder / "report.md").read_text()
    assert "smallest no" in report and "minimax" in report


@pytest.mark.parametrize("name", ["boards", "chambers", "counters", "ending", "stranded", "stretches", "walk"])
def test_a_refutation_by_each_argument(name):
    (game,) = read_games(STORED.parent / "2" / f"{name}.game.json")
    ruling = check_refutation(game, STORED.parent / "2" / f"{name}.refutation.gz")
    assert ruling.proves and ruling.arguments[0] == name


def test_a_run_with_variants_a_settled_yes_and_instances_left_out():
    folder = STORED.parent / "2" / "run"
    (result,), run = read_results(folder), read_run(folder)
    assert holds(json.loads(result_to_json(result)), json.loads((folder / "results.jsonl").read_text()))
    assert (result.played, result.tetris.settled) == ("mine with entry anywhere and a hold", True)
    assert (run.finished, run.refused, run.skipped, run.rotation) == (True, 1, 1, result.rotation)
    tetris = with_witness(folder, result).tetris
    assert tetris.game.hold and check_play(tetris.game, tetris.play).proves
    assert read_run(RUN).finished is None


def test_a_hunt_and_a_matrix_with_a_hold():
    folder = STORED.parent / "2"
    (instance,), hunt = read_instances(folder / "hunt.json"), json.loads((folder / "hunt.json").read_text())
    cell = json.loads((folder / "matrix.json").read_text())
    assert instance.numbers == (4, 4, 4, 4, 4, 6) and len(hunt["hunt"]["ledger"]) == 6
    for record, result in ((hunt["hunt"], hunt), (cell, cell["results"][0])):
        assert record["format"].endswith("/2") and record["hold"]
        tetris = result["tetris"]
        assert check_play(game_from_dict(tetris["game"]), play_from_dict({"play": tetris["play"]})).proves


def test_an_explanation_keeps_its_fields(reducer):
    game = STORED.parent / "2" / "stretches.game.json"
    now = json.loads(reducer("explain", "--game", game, "--no-automaton", "--json").stdout)
    assert now.keys() >= json.loads((STORED.parent / "2" / "explanation.json").read_text()).keys()
