"""The comparison of a stored study, as a reader meets it: the text, the floats, and the commands that make it again."""

import csv
import json
import re
import shlex
import shutil
import subprocess

import known
import pytest

from reducer.cli import run
from reducer.partition.kinds import generate
from reducer.report import compare_runs, write_reports
from reducer.report.origins import Origins
from reducer.runs.stored import read_study
from reducer.verify import Options, Result, read_results, result_to_json, verify

STORED = known.ROOT / "tests" / "stored" / "3" / "study"
RUNS = ("journal2004-instantaneous", "journal2004-hard-drop", "temprano2015-instantaneous", "temprano2015-hard-drop")

PAPER = r"""\documentclass[twocolumn]{article}
\usepackage[T1]{fontenc}
\usepackage{array, booktabs, graphicx, longtable}
\begin{document}
%s
\end{document}
"""


def test_a_stored_study_keeps_every_field():
    assert read_study(STORED).runs == RUNS
    for name in RUNS:
        lines = (STORED / name / "results.jsonl").read_text().splitlines()
        for result, line in zip(read_results(STORED / name), lines, strict=True):
            now, then = json.loads(result_to_json(result)), json.loads(line)
            assert result.family == "pairs" and result.certified and result.tetris.cpu_seconds > 0
            assert all(now[key] == value or now[key].items() >= value.items() for key, value in then.items())


def test_what_repeats_comes_first_and_all_is_in_the_csv(study):
    text = (study / "report.md").read_text()
    titles = re.findall("^## (.*)", text, re.M)
    assert titles[:7] == ["Answers", "Differences", "Sizes", "States", "Times", "Constructions", "Direct solver"]
    assert "| pairs | 2 | 32 | 141 | 11 \N{MULTIPLICATION SIGN} 106 |" in text
    assert "triple ILP" in text and "| 4 | 1 | 1 | 1 |" in text[text.index("values of small sheets") :]
    with (study / "report.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    (first,) = (result for result in read_results(study / RUNS[0]) if result.name == row["name"])
    assert [row[name] for name in ("family", "size", "A_pieces", "D_rules")] == ["pairs", "32", "141", "hard-drop"]
    assert float(row["A_searching_cpu_seconds"]) == first.tetris.cpu_seconds


def test_reproduce_has_every_command(study):
    commands = re.findall("^    reducer (.*)", (study / "report.md").read_text(), re.M)
    assert commands[0] == "generate pairs --groups 2 --target 16 > batch.jsonl"
    assert [command.split()[0] for command in commands] == ["generate", "verify", "sg", *["prove"] * 4]


def test_a_proof_in_a_run_reaches_the_comparison(study, tmp_path, no_plots):
    folder = shutil.copytree(study, tmp_path / "study")
    proving = re.findall("^    reducer (prove.*)", write_reports(folder)[1].read_text(), re.M)[-1]
    assert run(shlex.split(proving)) == 0
    text = (folder / "report.md").read_text()
    assert f"[Read the proof.]({RUNS[-1]}/proof.html)" in text and text.index(proving) < text.index("were not run")


@pytest.mark.parametrize(
    "asked",
    [
        ["planted,pairs --groups 2,3 --count 2"],
        ["uniform --groups 2 --target 20,21 --seed 3", "all --groups 2 --target 13 --count 2"],
        ["planted --groups 2 --distinct", "hard-yes --groups 3,4 --count 3"],
    ],
)
def test_origins_give_back_the_commands(capsys, asked):
    origins = Origins()
    for command in asked:
        run(["generate", *command.split()])
    for record in map(json.loads, capsys.readouterr().out.splitlines()):
        origins.add(Result(**record, reduction=""))
    assert sorted(origins.commands(None)) == sorted(f"reducer generate {command}" for command in asked)


def test_an_origin_that_does_not_fit_its_instance_gives_no_command():
    (made,), origins = generate("planted", 2, None, count=1, seed=0, distinct=False, timeout=None), Origins()
    for change in ({"groups": 3}, {"seed": "; rm"}, {"kind": "$(x)"}, {"index": None}):
        origins.add(Result(name="", target=40, numbers=made.numbers, reduction="", origin=made.origin | change))
    assert (origins.commands(None), origins.mixed) == ([], {None})


def compiled(folder, name):
    for _ in range(2):
        done = subprocess.run(["pdflatex", "-interaction=nonstopmode", name], cwd=folder, capture_output=True)
        assert done.returncode == 0, done.stdout.decode(errors="replace")
    return done.stdout.decode(errors="replace").replace("\n", "")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="compiling LaTeX needs pdflatex")
def test_the_latex_compiles_whole_and_float_by_float_in_a_paper(study):
    whole, floats = (study / "report.tex").read_text(), sorted(study.glob("report-*/*.tex"))
    assert "html" not in re.sub(r"reducer prove.*", "", whole).lower()
    assert whole.count(r"\caption{") == whole.count(r"\label{") == len(floats) > 15
    assert "Overfull" not in compiled(study, "report.tex")
    kinds = {"report-plots": "fig", "report-tables": "tab"}
    inputs = (rf"\ref{{{kinds[f.parent.name]}:{f.stem}}}\input{{study/{f.parent.name}/{f.stem}}}" for f in floats)
    (study.parent / "paper.tex").write_text(PAPER % "\n\n".join(inputs))
    log = compiled(study.parent, "paper.tex")
    assert "undefined" not in log and "Overfull \\hbox" not in log
    assert all(path.name in log for path in study.glob("report-plots/*.pdf"))


def test_runs_that_differ_only_in_their_certificates_have_equal_states(tmp_path, no_plots):
    instances = list(generate("pairs", 2, 16, count=1, seed=0, distinct=False, timeout=None))
    for name, certify in (("with", True), ("without", False)):
        list(verify(instances, Options(reduction="journal2004", certify=certify), jobs=1, out=tmp_path / name))
    text = compare_runs([tmp_path / "with", tmp_path / "without"], tmp_path / "both")[1].read_text()
    assert "| journal2004, instantaneous, no-certify | 2 | 2 |" in text[text.index("With equal states") :]
