"""From the folder of a run to its reports, its replays, or a comparison with other runs."""

import itertools
import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TextIO

from reducer.draw import Viewer
from reducer.errors import InputError
from reducer.grundy import read_comparison
from reducer.grundy.comparison import FILE_NAME as GRUNDY_FILE
from reducer.report.comparison import comparison_document
from reducer.report.document import Document, Plot
from reducer.report.html import html
from reducer.report.latex import float_files, latex
from reducer.report.markdown import markdown
from reducer.report.matching import comparison_rows, match_runs
from reducer.report.replays import viewer_of
from reducer.report.rows import run_rows
from reducer.report.run import run_document
from reducer.report.survey import PROOF_FILES, ListedResult, Survey, listed
from reducer.report.theorem.links import PAGE, linked
from reducer.runs.stored import (
    MAX_RUNS,
    PLOT_FOLDER,
    REPORTS,
    RESULTS_FILE,
    STUDY_FILE,
    Study,
    claim_study,
    read_results,
    read_study,
    report_files,
    study_of,
    write_study,
)
from reducer.system.outputs import careful


def write_reports(folder: str | Path, out: str | Path | None = None) -> list[Path]:
    """Write the reports of the run or study in `folder`, into `out` or else beside it.

    Returns report.html, report.md, report.csv and report.tex. Raises InputError if the folder holds no run or a
    damaged one, or if a report there is not as reducer wrote it; and OSError if a file cannot be written.
    """
    folder = _named(folder)
    if read_study(folder) is not None:
        if out is not None and Path(out, RESULTS_FILE).exists():
            raise InputError(f"{out}: a comparison would replace the reports of the run there; choose another folder")
        return _compare(run_folders(folder), folder, folder if out is None else Path(out))
    grundy = read_comparison(folder)
    only_grundy = grundy is not None and not (folder / RESULTS_FILE).exists()
    run, out = Survey(folder if only_grundy else run_folder(folder)), folder if out is None else Path(out)
    with _table_for(out) as table, linked(run.theorem, folder, out) as link:
        return _write(run_document(run, listed(run_rows(table, run)), grundy, link), table, out)


def renew_reports(changed: Iterable[Path]) -> list[InputError]:
    """Write again the reports that tell of these files, and return why any of them could not be written.

    A check of the Cutting Game is told by the run or study beside it. A proof is told by its run and by that run's
    study, where they have a report.
    """
    folders: list[Path] = []
    for file in changed:
        home, is_run = file.parent, file.with_name(RESULTS_FILE).exists()
        if file.name == GRUNDY_FILE and (is_run or file.with_name(STUDY_FILE).exists()):
            folders.append(home)
        elif file.name in (*PROOF_FILES, PAGE) and is_run:
            folders += [folder for folder in (home, study_of(home)) if folder and (folder / REPORTS[0]).exists()]
    errors = []
    for folder in dict.fromkeys(folders):
        try:
            write_reports(folder)
        except InputError as error:
            errors.append(error)
    return errors


def compare_runs(folders: Sequence[str | Path], out: str | Path) -> list[Path]:
    """Make `out` the study that compares runs with the first of them. Otherwise as `write_reports`."""
    if not 2 <= len(folders) <= MAX_RUNS:
        raise InputError(f"a comparison takes 2 to {MAX_RUNS} runs, not {len(folders)}")
    runs, out = [run_folder(folder) for folder in folders], Path(out)
    study = Study(runs=tuple(os.path.relpath(run.resolve(), out.resolve()) for run in runs))
    claim_study(out, study)
    return _compare(runs, out, out, study)


def _compare(folders: Sequence[Path], home: Path, out: Path, new: Study | None = None) -> list[Path]:
    with _table_for(out) as table:
        instances = match_runs(runs := [*map(Survey, folders)])
        comparison_rows(table, runs, instances)
        document = comparison_document(runs, instances, read_comparison(home), home, out)
        del instances  # to make room for the plots
        if new is not None:
            write_study(home, new)
        return _write(document, table, out)


def run_folders(path: str | Path) -> list[Path]:
    """The runs of a study, or else the one run. Raises InputError."""
    folder = _named(path)
    if (study := read_study(folder)) is None:
        return [run_folder(folder)]
    paths = (folder / name for name in study.runs)
    return [run_folder(os.path.relpath(run.resolve()) if ".." in run.parts else run) for run in paths]


def read_replay(folder: str | Path, name: str | None = None) -> Viewer:
    """The viewer for the result of a run that has this name or id; None will do in a run of one. Raises InputError."""
    folder = run_folder(folder)
    named = (result for result in read_results(folder) if name in (None, result.name, result.id))
    found = list(itertools.islice(named, 2))
    if not found:
        raise InputError(f"{folder}: there is no result" + ("" if name is None else f" named {name!r}"))
    if len(found) > 1:
        choice = f"name, such as {found[0].name!r}" if name is None else f"id, such as {found[0].id}"
        raise InputError(f"{folder}: there are several results; choose one by its {choice}")
    return viewer_of(folder, ListedResult.of(found[0]))


def run_folder(path: str | Path) -> Path:
    """The folder of a run, given by its own name or by its results file. Raises InputError."""
    folder = _named(path)
    if not folder.is_dir():
        cause = "this is a file; give the folder that `reducer verify --out` wrote"
        raise InputError(f"{folder}: {cause if folder.exists() else 'no such folder'}")
    if read_study(folder):
        raise InputError(f"{folder}: this is a study; give the folder of one of its runs")
    if not (folder / RESULTS_FILE).exists():
        raise InputError(f"{folder}: there is no {RESULTS_FILE} here; `reducer verify --out` writes one")
    return folder


def _named(path: str | Path) -> Path:
    return Path(path).parent if Path(path).name == RESULTS_FILE else Path(path)


def _table_for(out: Path) -> TextIO:
    """Claim the reports in `out`, and open a scratch file for report.csv, which has no bound on its size."""
    careful().claim(*(out / name for name in REPORTS))
    return tempfile.TemporaryFile("w+", encoding="utf-8", newline="")


def _write(document: Document, table: TextIO, out: Path) -> list[Path]:
    """Nothing is written unless every file that would be replaced is reducer's own."""
    texts = {"html": html(document), "md": markdown(document), "tex": latex(document)}
    files = {f"report.{suffix}": text.encode() for suffix, text in texts.items()}
    files |= {name: text.encode() for name, text in float_files(document).items()}
    for plot in (block for block in document.blocks() if isinstance(block, Plot)):
        files[f"{PLOT_FOLDER}/{plot.name}.svg"] = plot.drawing.svg.encode()
        files[f"{PLOT_FOLDER}/{plot.name}.pdf"] = plot.drawing.pdf
    outputs = careful()
    outputs.claim(*(out / name for name in (*REPORTS, *files.keys() - REPORTS)))
    outputs.withdraw(set(report_files(out)) - {out / name for name in (*REPORTS, *files)})
    for name, content in files.items():
        with outputs.writing(out / name) as file:
            file.write(content)
    with outputs.writing(out / "report.csv") as file:
        table.seek(0)
        file.writelines(map(str.encode, table))
    return [out / name for name in REPORTS]
