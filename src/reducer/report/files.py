"""From the folder of a run to its reports, its replays, or a comparison with other runs."""

import contextlib
import itertools
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from reducer.draw import Viewer
from reducer.errors import InputError
from reducer.grundy import read_comparison
from reducer.report import matching
from reducer.report.comparison import comparison_document
from reducer.report.document import Document
from reducer.report.html import html
from reducer.report.latex import latex
from reducer.report.listing import CSV_COLUMNS
from reducer.report.markdown import markdown
from reducer.report.replays import viewer_of
from reducer.report.run import run_document
from reducer.report.spreadsheet import Field, csv_writer
from reducer.report.survey import Entry, survey
from reducer.verify.result import RESULTS_FILE, Result, read_results, read_run

PLOT_FOLDER = "report-plots"

_PLOTS = ("seconds", "states", "engines", "grundy", "cactus", "times")


def write_reports(folder: str | Path, out: str | Path | None = None) -> list[Path]:
    """Write the reports of the run stored in `folder`, into `out` or else beside it.

    Returns report.html, report.md, report.csv and report.tex. Raises InputError if the folder holds no run or a
    damaged one, and OSError if a file cannot be written.
    """
    folder = _named(folder)
    grundy = read_comparison(folder)
    only_grundy = grundy is not None and not (folder / RESULTS_FILE).exists()
    results = () if only_grundy else read_results(run_folder(folder))
    run, out = read_run(folder), folder if out is None else Path(out)
    with _replacing(out / "report.csv") as file:
        found = survey(_copied(results, csv_writer(file, list(CSV_COLUMNS))))
    return _write(run_document(folder, found, run, grundy), out)


def compare_runs(folders: Sequence[str | Path], out: str | Path) -> list[Path]:
    """Write the reports that compare runs with the first of them, into `out`. Otherwise as `write_reports`."""
    if not 2 <= len(folders) <= len(matching.LETTERS):
        raise InputError(f"a comparison takes 2 to {len(matching.LETTERS)} runs, not {len(folders)}")
    if (Path(out) / RESULTS_FILE).exists():
        raise InputError(f"{out}: a comparison would replace the reports of the run there; choose another folder")
    runs, rows = matching.match_runs([run_folder(folder) for folder in folders])
    with _replacing(Path(out) / "report.csv") as file:
        add = csv_writer(file, matching.csv_headings(runs))
        for row in rows:
            add(matching.csv_row(runs, row))
    return _write(comparison_document(runs, rows), Path(out))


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
    return viewer_of(folder, Entry.of(0, found[0]))


def run_folder(path: str | Path) -> Path:
    """The folder of a run, given by its own name or by its results file. Raises InputError."""
    folder = _named(path)
    if not folder.is_dir():
        cause = "this is a file; give the folder that `reducer verify --out` wrote"
        raise InputError(f"{folder}: {cause if folder.exists() else 'no such folder'}")
    if not (folder / RESULTS_FILE).exists():
        raise InputError(f"{folder}: there is no {RESULTS_FILE} here; `reducer verify --out` writes one")
    return folder


def _named(path: str | Path) -> Path:
    return Path(path).parent if Path(path).name == RESULTS_FILE else Path(path)


def _copied(results: Iterable[Result], add: Callable[[Iterable[Field]], None]) -> Iterator[Result]:
    for result in results:
        add(field(result) for field in CSV_COLUMNS.values())
        yield result


def _write(document: Document, out: Path) -> list[Path]:
    texts = {"report.html": html(document), "report.md": markdown(document, PLOT_FOLDER), "report.tex": latex(document)}
    plots = {f"{PLOT_FOLDER}/{plot.name}.svg": plot.svg for plot in document.plots}
    for stale in {f"{PLOT_FOLDER}/{name}.svg" for name in _PLOTS} - plots.keys():
        (out / stale).unlink(missing_ok=True)
    for name, text in (texts | plots).items():
        with _replacing(out / name) as file:
            file.write(text)
    return [out / f"report.{suffix}" for suffix in ("html", "md", "csv", "tex")]


@contextlib.contextmanager
def _replacing(path: Path) -> Iterator[TextIO]:
    """A file that takes the place of `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    part = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        with part.open("w", encoding="utf-8", newline="") as file:
            yield file
        part.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        part.unlink(missing_ok=True)
