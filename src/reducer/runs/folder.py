"""The folder of a run: one writer at a time, each result on disk when it is added, and safe to kill at any moment.

A result counts once its line is whole, and its witness files are written before that. Any other file is replaced
by renaming a finished copy.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from reducer.compare.result import (
    PLOT_FOLDER,
    RESULTS_FILE,
    RUN_FILE,
    Batch,
    Result,
    Run,
    current_lines,
    decode,
    encode,
    read_run,
    report_files,
    result_to_json,
)
from reducer.errors import InputError, Unwritable
from reducer.partition import Instance
from reducer.runs import ledger
from reducer.system.outputs import DIGESTS_FILE, PART, Outputs, careful, in_one_step
from reducer.tetris import game_to_dict
from reducer.tetris.files import play_json

WITNESSES = "witnesses"
OTHER_OPTIONS = "other-options"

_LOCK_FILE = ".lock"
_CONTENTS = (RESULTS_FILE, WITNESSES)
_LEDGER_SECONDS = 1.0
_SAVED_AT_ONCE = 20


@contextlib.contextmanager
def open_folder(path: Path, run: Run, sources: Iterable[str | Path] = (ledger.STREAM,)) -> Iterator["Folder"]:
    """Lock `path` for a batch of `run` that reads `sources`.

    Raises InputError if it is in use or damaged, and OSError if it cannot be written.
    """
    if path.exists() and not path.is_dir():
        raise InputError(f"{path}: this is a file, and results need a folder")
    path.mkdir(parents=True, exist_ok=True)
    with locked(path):
        for part in (*path.glob(f".{RESULTS_FILE}.*{PART}"), *path.glob(f"{WITNESSES}/.*{PART}")):
            part.unlink()  # left by a run that was killed
        run = _take_over(path, run)
        try:
            with contextlib.closing(Folder(path, run, ledger.begun(sources, path))) as folder:
                yield folder
        except sqlite3.OperationalError as error:
            raise OSError(0, f"the temporary index of {path} cannot be written: {error}") from None


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Be the one writer to a folder, or raise InputError. The lock ends with its process."""
    with (path / _LOCK_FILE).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{path}: another run is writing to this folder") from None
        yield


class _Known(msgspec.Struct):
    id: str = ""
    file: str | None = None


def _witnesses(result: Result) -> list[str]:
    partition, tetris = result.partition, result.tetris
    return [
        *filter(None, (tetris.game_file, tetris.play_file)),
        *partition.certificate_files,
        *tetris.certificate_files,
    ]


class Folder:
    """The results stored for one set of options. Its index is a temporary database, so memory stays flat."""

    def __init__(self, path: Path, run: Run, batch: Batch) -> None:
        self._path, self._run, self._batch = path, run, batch
        self._saved, self._reported = 0.0, True
        self._results = path / RESULTS_FILE
        self._outputs, self._replaced = careful(), False
        self._files: dict[str, str] = {}  # each input file that has given an instance, and its name from here
        self._index = sqlite3.connect("", check_same_thread=False)
        self._index.executescript(
            "PRAGMA cache_size = -500; PRAGMA journal_mode = OFF;"
            "CREATE TABLE stored (id TEXT PRIMARY KEY, start INTEGER) WITHOUT ROWID;"
            "CREATE TABLE seen (digest TEXT PRIMARY KEY, times INTEGER) WITHOUT ROWID;"
            "CREATE TABLE given (id TEXT PRIMARY KEY) WITHOUT ROWID;"
        )
        self._results.open("ab").close()
        if self._results.stat().st_size:
            self._tidy()
            self._build_index()
        self._save()

    def close(self) -> None:
        self._index.close()
        if not self._batch.finished:
            with contextlib.suppress(OSError):  # it is on record as unfinished, and the first error is the one to tell
                self._save()
        if self._replaced:
            self._tidy()

    def count(self, item: Result | InputError) -> None:
        """Note what became of one item of the input."""
        batch = self._batch
        self._batch = replace(batch, done=batch.done + 1) if isinstance(item, Result) else ledger.without(batch, item)
        if isinstance(item, InputError):
            self._drop_reports()
        first_left_out = isinstance(item, InputError) and batch.refused + batch.skipped < _SAVED_AT_ONCE
        if first_left_out or time.monotonic() - self._saved > _LEDGER_SECONDS:
            self._save()

    def finish(self) -> None:
        """The input has been read to its end, and every item is counted."""
        self._drop_outdated()
        self._batch = replace(self._batch, finished=True)
        self._save()

    def _drop_outdated(self) -> None:
        """A file that is read again replaces what it gave before, and so does a folder from which a file has gone."""
        read = set(self._files.values()) - {ledger.STREAM}

        def is_outdated(line: bytes) -> bool:
            known = decode(line, _Known, self._results)
            if known.file is None or self._index.execute("SELECT 1 FROM given WHERE id = ?", [known.id]).fetchone():
                return False
            in_a_folder = (os.path.dirname(known.file) or ".") in self._batch.inputs
            return known.file in read or (in_a_folder and not (self._path / known.file).exists())

        if any(is_outdated(line) for _, line in current_lines(self._results)):
            self._drop_reports()
            lines = (line for _, line in current_lines(self._results))
            files = [
                name for line in filter(is_outdated, lines) for name in _witnesses(decode(line, Result, self._results))
            ]
            _write(self._results, (line for _, line in current_lines(self._results) if not is_outdated(line)))
            self._withdraw(files)

    def _withdraw(self, witnesses: Iterable[str]) -> None:
        paths = (self._path / name for name in witnesses)
        self._outputs.withdraw(path for path in paths if path.parent == self._path / WITNESSES)

    def _save(self) -> None:
        _write_run(self._path, replace(self._run, batches=ledger.after(self._run.batches, self._batch)))
        self._saved = time.monotonic()

    def _drop_reports(self) -> None:
        """Reports that leave out what the folder has gained must not outlive a run that is killed."""
        if self._reported:
            self._outputs.withdraw(report_files(self._path))
            self._reported = False

    def identified(self, blank: Result, instance: Instance) -> Result:
        """The next instance of the input, with its id. One that is given twice gets two.

        An instance that is named only after its place in a file is known by the file, so that its line can move.
        """
        if instance.file is not None and instance.file not in self._files:
            self._files[instance.file] = ledger.input_name(instance.file, self._path)
        file = self._files.get(instance.file or "", ledger.STREAM)
        name = [file] if file != ledger.STREAM and instance.name == instance.place else blank.name
        given = json.dumps([name, str(blank.target), [*map(str, blank.numbers)], blank.expected])
        digest = hashlib.sha256(given.encode()).hexdigest()[:20]
        (times,) = self._index.execute("SELECT times + 1 FROM seen WHERE digest = ?", [digest]).fetchone() or [1]
        self._index.execute("REPLACE INTO seen VALUES (?, ?)", [digest, times])
        self._batch = replace(self._batch, first=self._batch.first or digest)
        identity = digest if times == 1 else f"{digest}-{times}"
        self._index.execute("REPLACE INTO given VALUES (?)", [identity])
        return replace(blank, id=identity, file=None if file == ledger.STREAM else file)

    def find(self, identity: str) -> Result | None:
        """The result that an earlier run stored under this id."""
        row = self._index.execute("SELECT start FROM stored WHERE id = ?", [identity]).fetchone()
        if row is None:
            return None
        with self._results.open("rb") as file:
            file.seek(row[0])
            return decode(file.readline(), Result, self._results)

    def add(self, result: Result, certificates: Mapping[str, Mapping[str, bytes]]) -> Result:
        """Store a result and return it as stored. `certificates` holds each side's files, by their endings."""
        tetris = result.tetris
        if tetris.game is not None:
            name = self._witness(result, "game.json", [encode(game_to_dict(tetris.game)), b"\n"])
            tetris = replace(tetris, game=None, game_file=name)
        if tetris.play is not None:
            name = self._witness(result, "play.json", map(str.encode, play_json(tetris.play)))
            tetris = replace(tetris, play=None, play_file=name)

        def files(side: str) -> tuple[str, ...]:
            added = (self._witness(result, end, [data]) for end, data in certificates.get(side, {}).items())
            return tuple(added) or getattr(result, side).certificate_files

        stored = replace(
            result,
            partition=replace(result.partition, certificate_files=files("partition")),
            tetris=replace(tetris, certificate_files=files("tetris")),
        )
        self._drop_reports()
        earlier = self.find(result.id)
        self._replaced |= result.attempt > 1
        with _writing(self._results), self._results.open("ab") as file:
            file.write(result_to_json(stored).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        if earlier is not None:
            self._withdraw(set(_witnesses(earlier)) - set(_witnesses(stored)))
        return stored

    def _witness(self, result: Result, ending: str, chunks: Iterable[bytes]) -> str:
        """A file goes beside its game. A new game has a new name, so an earlier result stays whole until replaced."""
        label = "-".join(re.findall("[A-Za-z0-9]+", result.name))[-40:].strip("-")
        stem = f"{label or 'instance'}-{result.id}" + f"-try{result.attempt}" * (result.attempt > 1)
        if result.tetris.game_file:
            stem = Path(result.tetris.game_file).name.partition(".")[0]
        name = f"{WITNESSES}/{stem}.{ending}"
        with _writing(self._path / name), self._outputs.writing(self._path / name) as file:
            file.writelines(chunks)
        return name

    def _build_index(self) -> None:
        start = 0
        for place, line in current_lines(self._results):
            self._index.execute("REPLACE INTO stored VALUES (?, ?)", [decode(line, Result, place).id, start])
            start += len(line)

    def _tidy(self) -> None:
        """Drop a torn last line and the attempts that were replaced."""
        with self._results.open("rb") as file:
            tidy = all(file.readline() == line for _, line in current_lines(self._results)) and not file.read(1)
        if not tidy:
            _write(self._results, (line for _, line in current_lines(self._results)))


def _take_over(path: Path, run: Run) -> Run:
    """Make `path` hold this run's results: put those of other options aside, and bring back its own.

    RUN_FILE says whose the contents are. It is copied before they leave and replaced before others arrive, so a
    swap that is cut short is finished by the next run.
    """
    present, results = read_run(path), path / RESULTS_FILE
    if present is None and results.exists() and results.stat().st_size:
        raise InputError(f"{results}: there is no {RUN_FILE} to say which options made it; choose another folder")
    shelf = path / OTHER_OPTIONS / run.fingerprint
    earlier = present
    if present is None or present.fingerprint != run.fingerprint:
        earlier = read_run(shelf)
        if present is not None:
            aside = path / OTHER_OPTIONS / present.fingerprint
            _write_run(aside, present)
            _move_contents(path, aside)
    if earlier is not None:
        commands = tuple(dict.fromkeys(earlier.commands + run.commands))
        run = replace(run, started=earlier.started, commands=commands, batches=earlier.batches)
    _write_run(path, run)
    if shelf.exists():
        _move_contents(shelf, path)
        (shelf / RUN_FILE).unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # it stays if the user has put something there
            shelf.rmdir()
    return run


def _move_contents(source: Path, destination: Path) -> None:
    """Reports go with their results. A file of the user's stays where it is, on either side."""
    _move(source, destination, _CONTENTS)
    outputs = Outputs()  # `--force` moves no file of the user's
    for old, new in zip(report_files(source), report_files(destination), strict=True):
        if outputs.owns(old):
            with contextlib.suppress(InputError), outputs.writing(new) as file:
                file.write(old.read_bytes())
            outputs.withdraw([old])
    for folder in (source / PLOT_FOLDER, source):
        if folder.is_dir() and not set(os.listdir(folder)) - {DIGESTS_FILE, RUN_FILE, _LOCK_FILE, OTHER_OPTIONS}:
            (folder / DIGESTS_FILE).unlink(missing_ok=True)
    with contextlib.suppress(OSError):
        (source / PLOT_FOLDER).rmdir()


def _move(source: Path, destination: Path, names: Iterable[str]) -> None:
    for name in names:
        if (source / name).is_dir() and (destination / name).is_dir():
            _move(source / name, destination / name, os.listdir(source / name))
            (source / name).rmdir()
        elif (source / name).exists():
            (source / name).rename(destination / name)


def _write_run(path: Path, run: Run) -> None:
    _write(path / RUN_FILE, [msgspec.json.format(encode(run)), b"\n"])


def _write(path: Path, chunks: Iterable[bytes]) -> None:
    """For the results and the record of the run, whose contents were read and are carried over."""
    with _writing(path), in_one_step(path) as file:
        file.writelines(chunks)


@contextlib.contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Name the file in an error such as a full disk, which comes without one."""
    try:
        yield
    except OSError as error:
        advice = "the results so far are kept, and the same command resumes"
        cause = error if isinstance(error, Unwritable) else f"{path}: {(error.strerror or '').lower()}"
        raise Unwritable(f"{cause}; {advice}") from None
