import shutil
from dataclasses import replace

import known
import pytest

from reducer.cli import run
from reducer.compare.result import PartitionSide, Result, TetrisSide, result_to_json
from reducer.report import plots
from reducer.runs.stored import RESULTS_FILE

_KINDS = {("no", "yes"): "no-became-yes", ("yes", "no"): "yes-became-no"}


@pytest.fixture
def result():
    """A made-up result with the two answers given."""

    def make(name="a", direct="yes", searched="yes", *, numbers=(4, 4, 5, 4, 4, 5), seconds=0.5, **fields):
        kind = _KINDS.get((direct, searched))
        made = Result(
            name=name,
            target=3 * sum(numbers) // len(numbers),
            numbers=numbers,
            reduction="dhl2002",
            rules="instantaneous",
            verdict="mismatch" if kind else "agree" if direct == searched != "unknown" else "undecided",
            kind=kind,
            partition=PartitionSide(answer=direct, method="sat", seconds=0.01, certified=direct == "yes"),
            tetris=TetrisSide(
                answer=searched, seconds=seconds, certified=searched == "yes", width=15, height=99, pieces=300
            ),
        )
        return replace(made, **fields)

    return make


@pytest.fixture
def store(tmp_path):
    def write(results, name="run"):
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / RESULTS_FILE).write_text("".join(result_to_json(result) + "\n" for result in results))
        return tmp_path / name

    return write


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """A stored study with a check of the Cutting Game, and its report with every plot."""
    folder = shutil.copytree(known.ROOT / "tests/stored/3/study", tmp_path_factory.mktemp("paper") / "study")
    assert run(["sg", "verify", "--minimax-up-to", "4", "--table-up-to", "20", "--out", str(folder)]) == 0
    return folder


@pytest.fixture
def no_plots(monkeypatch):
    """Plots take most of the time of a small report."""
    for name in ("chart", "board"):
        monkeypatch.setattr(plots, name, lambda *_, **__: [])
