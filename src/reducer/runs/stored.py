"""What the folder of a run or a study holds, and how it is read. `folder` is the writer of results."""

import contextlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from reducer.compare.result import Result, decode, encode
from reducer.errors import InputError, Unwritable
from reducer.system.outputs import careful, in_one_step, written_in
from reducer.system.records import opened, read_bytes
from reducer.tetris.reading import read_play, read_stored_game

RESULTS_FILE = "results.jsonl"
RUN_FILE = "run.json"
REPORTS = ("report.html", "report.md", "report.csv", "report.tex")
PLOT_FOLDER, TABLE_FOLDER = "report-plots", "report-tables"
STUDY_FILE = "study.json"
WITNESSES, OTHER_OPTIONS, LOCK_FILE = "witnesses", "other-options", ".lock"

MAX_RUNS = 26
"""In a study. Its CSV file names each by a letter."""

LISTED = 1000
"""A batch lists this many of the instances that it refused, and of those that it skipped. It counts them all."""


@dataclass(kw_only=True)
class Batch:
    """What one command did with its `inputs`. It is `finished` once it has read them to the end.

    `done` instances have a result, and `first` is the id of the first. Others were `refused` as bad input, or
    `skipped` by a precondition of the reduction; `refusals` and `skips` give the place and the cause of the first ones.
    An unfinished batch has the `total` of its inputs, if they could be counted, and `stopped_at` gives the place of
    each of the first instances that it left open, with how far that had come. After a kill, all may be a second old.
    """

    inputs: tuple[str, ...] = ()
    first: str = ""
    finished: bool = False
    done: int = 0
    refused: int = 0
    skipped: int = 0
    refusals: tuple[str, ...] = ()
    skips: tuple[str, ...] = ()
    total: int | None = None
    stopped_at: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Run:
    """How the results of a folder were made. Runs with the same `fingerprint` may share results.

    `options` holds the fields of `Options`. `commands` lists each distinct command line that wrote to the folder.
    `source` is the reduction's citation, and `started` is in ISO 8601. `batches` has the last one for each set of
    inputs; the first release kept none. `rotation` is the table of a rule file, and `scheme` the text of a reduction
    that is one.
    """

    format: Literal["reducer-run/1"] = "reducer-run/1"
    fingerprint: Annotated[str, msgspec.Meta(pattern=r"\A[0-9A-Za-z]+\Z")]
    started: str
    commands: tuple[str, ...] = ()
    options: dict[str, Any]
    reduction: str
    source: str = ""
    reconstruction: bool = False
    versions: dict[str, str]
    rotation: dict[str, Any] | None = None
    batches: tuple[Batch, ...] = ()
    scheme: str | None = None

    @property
    def finished(self) -> bool | None:
        """Whether every batch read its inputs to the end. None if that was not recorded."""
        return all(batch.finished for batch in self.batches) if self.batches else None

    @property
    def refused(self) -> int:
        return sum(batch.refused for batch in self.batches)

    @property
    def refusals(self) -> tuple[str, ...]:
        return tuple(line for batch in self.batches for line in batch.refusals)

    @property
    def skipped(self) -> int:
        return sum(batch.skipped for batch in self.batches)

    @property
    def skips(self) -> tuple[str, ...]:
        return tuple(line for batch in self.batches for line in batch.skips)


@dataclass(frozen=True, kw_only=True)
class Study:
    """The `runs` that a folder compares, the first as the baseline. Each is a folder, relative to this one."""

    format: Literal["reducer-study/1"] = "reducer-study/1"
    runs: Annotated[tuple[str, ...], msgspec.Meta(min_length=2, max_length=MAX_RUNS)]


def read_run(folder: str | Path) -> Run | None:
    """The record of the run in a folder, if it has one. Raises InputError."""
    path = Path(folder) / RUN_FILE
    return decode(read_bytes(path), Run, path) if path.exists() else None


def write_run(folder: Path, run: Run) -> None:
    rewrite(folder / RUN_FILE, [msgspec.json.format(encode(run)), b"\n"])


def read_study(folder: str | Path) -> Study | None:
    """The record of the study in a folder, if it has one and is not that of a run. Raises InputError."""
    path = Path(folder) / STUDY_FILE
    is_study = path.exists() and not (Path(folder) / RESULTS_FILE).exists()
    return decode(read_bytes(path), Study, path) if is_study else None


def sound_study(folder: Path) -> Study | None:
    """As `read_study`, where a file of that name may as well be the user's own."""
    with contextlib.suppress(InputError):
        return read_study(folder)
    return None


def claim_study(folder: Path, study: Study) -> None:
    """Before the work: raise InputError unless the folder can become that of this study."""
    if (folder / RESULTS_FILE).exists():
        raise InputError(f"{folder}: a comparison would replace the reports of the run there; choose another folder")
    if sound_study(folder) != study:
        careful().claim(folder / STUDY_FILE)


def write_study(folder: Path, study: Study) -> None:
    """The reports of any other study go."""
    if sound_study(folder) != study:
        careful().withdraw(report_files(folder))
        with careful().writing(folder / STUDY_FILE) as file:
            file.write(msgspec.json.format(encode(study)) + b"\n")


def study_of(run: Path) -> Path | None:
    """The folder of the study that this folder lies directly in, and is a run of."""
    real = run.resolve()
    home = run.parent if run.parent.resolve() == real.parent else real.parent
    return home if (study := sound_study(home)) and real.name in study.runs else None


def report_files(folder: Path) -> list[Path]:
    """The reports in a folder, and each plot and table that they have had."""
    return [*(folder / name for name in REPORTS), *written_in(folder / PLOT_FOLDER), *written_in(folder / TABLE_FOLDER)]


def read_results(folder: str | Path) -> Iterator[Result]:
    """The results in a folder, one at a time, without a torn last line or replaced attempts. Raises InputError."""
    return (decode(line, Result, place) for place, line in current_lines(Path(folder) / RESULTS_FILE))


class ResultHead(msgspec.Struct):
    """A few fields of a result, which are much quicker to decode than all."""

    id: str = ""
    attempt: int = 1


def current_lines(path: Path) -> Iterator[tuple[str, bytes]]:
    """The place and text of each line of a results file that no later attempt has replaced."""
    heads = (decode(line, ResultHead, place) for place, line in _whole_lines(path))
    latest = {head.id: head.attempt for head in heads if head.attempt > 1}
    for place, line in _whole_lines(path):
        if not latest or (head := decode(line, ResultHead, place)).attempt >= latest.get(head.id, 1):
            yield place, line


def _whole_lines(path: Path) -> Iterator[tuple[str, bytes]]:
    with opened(path, most=sys.maxsize) as file:
        for number, line in enumerate(file, 1):
            if line.strip() and not _torn(line):
                yield f"{path}, line {number}", line.removesuffix(b"\n") + b"\n"


def _torn(line: bytes) -> bool:
    """Whether this is a last line that a crash cut short, and not just one without its ending."""
    if b"\n" in line or b"\r" in line:
        return False
    try:
        decode(line, ResultHead, "")
    except InputError:
        return True
    return False


def with_witness(folder: str | Path, result: Result) -> Result:
    """A stored result with `tetris.game` and `tetris.play` read from their files. Raises InputError."""
    tetris = result.tetris
    if tetris.game_file is not None:
        tetris = replace(tetris, game=read_stored_game(_inside(Path(folder), tetris.game_file)))
    if tetris.play_file is not None:
        tetris = replace(tetris, play=read_play(_inside(Path(folder), tetris.play_file)))
    return replace(result, tetris=tetris)


def _inside(folder: Path, name: str) -> Path:
    if not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{folder / RESULTS_FILE}: the witness file {name!r} lies outside the folder")
    return folder / name


def rewrite(path: Path, chunks: Iterable[bytes]) -> None:
    """For the results and the record of the run, whose contents were read and are carried over."""
    with resumable(path), in_one_step(path) as file:
        file.writelines(chunks)


@contextlib.contextmanager
def resumable(path: Path) -> Iterator[None]:
    """Name the file in an error such as a full disk, which comes without one."""
    try:
        yield
    except OSError as error:
        advice = "the results so far are kept, and the same command resumes"
        cause = error if isinstance(error, Unwritable) else f"{path}: {(error.strerror or '').lower()}"
        raise Unwritable(f"{cause}; {advice}") from None
