"""The folder of a run: one writer at a time, each result on disk when it is added, and safe to kill at any moment.

A result counts once its line is whole, and its witness files are written before that. Any other file is replaced
by renaming a finished copy.
"""

import contextlib
import fcntl
import hashlib
import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from reducer.compare.result import Result, decode, result_to_json
from reducer.errors import InputError
from reducer.partition import Instance
from reducer.runs import stored
from reducer.runs.batch_record import STREAM, BatchRecord, input_name
from reducer.runs.other_options import take_over
from reducer.runs.stored import LOCK_FILE, RESULTS_FILE, WITNESSES, ResultHead, Run, Study, current_lines
from reducer.runs.witnesses import Certificates, Witnesses, files_of
from reducer.system.outputs import PART, careful

_INDEX = """
    PRAGMA cache_size = -500;
    PRAGMA journal_mode = OFF;
    -- Where each earlier result starts in its file, and whether this batch has been given its instance, or refused it.
    CREATE TABLE stored (id TEXT PRIMARY KEY, start INTEGER, file TEXT, fate TEXT) WITHOUT ROWID;
    CREATE TABLE seen (digest TEXT PRIMARY KEY, times INTEGER) WITHOUT ROWID;
    CREATE TABLE decided (digest TEXT PRIMARY KEY) WITHOUT ROWID;
"""


@contextlib.contextmanager
def locked(path: Path) -> Iterator[None]:
    """Be the one writer to a folder, which is made, or raise InputError. The lock ends with its process."""
    refuse_a_file(path)
    path.mkdir(parents=True, exist_ok=True)
    with (path / LOCK_FILE).open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{path}: another run is writing to this folder") from None
        yield


def refuse_a_file(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise InputError(f"{path}: this is a file, and results need a folder")


@contextlib.contextmanager
def open_folders(home: Path, runs: dict[str, Run], sources: Collection[str | Path]) -> Iterator[list["Folder"]]:
    """`home` itself for one run. Several make it a study, with a folder for each by its name."""
    with contextlib.ExitStack() as stack:
        if len(runs) == 1:
            yield [stack.enter_context(open_folder(home, run, sources)) for run in runs.values()]
            return
        stored.claim_study(home, study := Study(runs=tuple(runs)))
        stack.enter_context(locked(home))
        folders = [stack.enter_context(open_folder(home / name, run, sources)) for name, run in runs.items()]
        stored.write_study(home, study)
        yield folders


@contextlib.contextmanager
def open_folder(path: Path, run: Run, sources: Iterable[str | Path] = (STREAM,)) -> Iterator["Folder"]:
    """Lock `path` for a batch of `run` that reads `sources`.

    Raises InputError if it is in use or damaged, and OSError if it cannot be written.
    """
    if stored.sound_study(path):
        raise InputError(f"{path}: this folder holds a study of several runs; choose another for one run")
    with locked(path):
        for part in (*path.glob(f".{RESULTS_FILE}.*{PART}"), *path.glob(f"{WITNESSES}/.*{PART}")):
            part.unlink()  # left by a run that was killed
        record = BatchRecord(path, take_over(path, run), sources)
        try:
            with contextlib.closing(Folder(path, record)) as folder:
                yield folder
        except sqlite3.OperationalError as error:
            raise OSError(0, f"the temporary index of {path} cannot be written: {error}") from None


def _digest(result: Result, *name: object) -> str:
    """Of its instance."""
    given = json.dumps([*name, str(result.target), [*map(str, result.numbers)], result.expected])
    return hashlib.sha256(given.encode()).hexdigest()[:20]


class Folder:
    """The results stored for one set of options. Its index is a temporary database, so memory stays flat."""

    def __init__(self, path: Path, record: BatchRecord) -> None:
        self._path, self._results, self.record = path, path / RESULTS_FILE, record
        self._has_reports, self._has_replaced, self._had_bad_input = True, False, False
        self.witnesses = Witnesses(path)
        self._files: dict[str, str] = {}  # each input file that has given an instance, and its name from here
        self._index = sqlite3.connect("", check_same_thread=False)
        self._index.executescript(_INDEX)
        self._results.open("ab").close()
        self._tidy()
        start = 0
        for place, line in current_lines(self._results):
            result = decode(line, Result, place)
            self._index.execute("REPLACE INTO stored VALUES (?, ?, ?, 'not given')", [result.id, start, result.file])
            start += len(line)
        self.record.save()

    def close(self) -> None:
        self._index.close()
        if self._has_replaced:
            self._tidy()

    def identified(self, blank: Result, instance: Instance) -> Result:
        """The next instance of the input, with its id. One that is given twice, or by two files, gets two.

        An instance that is named only after its place in a file is known by the file, so that its line can move.
        """
        if instance.file is not None and instance.file not in self._files:
            self._files[instance.file] = input_name(instance.file, self._path)
        file = self._files.get(instance.file or "", STREAM)
        digest = _digest(blank, [file] if file != STREAM and instance.name == instance.place else blank.name)
        (times,) = self._index.execute("SELECT times + 1 FROM seen WHERE digest = ?", [digest]).fetchone() or [1]
        while self._is_of_another_file(identity := digest if times == 1 else f"{digest}-{times}", file):
            times += 1
        self._index.execute("REPLACE INTO seen VALUES (?, ?)", [digest, times])
        self._index.execute("UPDATE stored SET fate = 'given' WHERE id = ?", [identity])
        self.record.batch.first = self.record.batch.first or digest
        return replace(blank, id=identity, file=None if file == STREAM else file)

    def _is_of_another_file(self, identity: str, file: str) -> bool:
        """One that this batch does not read. It keeps its result, whatever becomes of `file`."""
        (other,) = self._index.execute("SELECT file FROM stored WHERE id = ?", [identity]).fetchone() or [None]
        if file == STREAM or other in (None, file):
            return False
        return not self.record.reads(other) and (self._path / other).exists()

    def find(self, identity: str) -> Result | None:
        """The result that an earlier batch stored under this id."""
        row = self._index.execute("SELECT start FROM stored WHERE id = ?", [identity]).fetchone()
        if row is None:
            return None
        with self._results.open("rb") as file:
            file.seek(row[0])
            return decode(file.readline(), Result, self._results)

    def add(self, result: Result, certificates: Certificates) -> Result:
        """Store a result in place of any earlier attempt, and return it as stored."""
        if (earlier := self.find(result.id)) is not None:
            result, self._has_replaced = replace(result, attempt=earlier.attempt + 1), True
        result = self.witnesses.stored(result, certificates)
        self._drop_reports()
        with stored.resumable(self._results), self._results.open("ab") as file:
            file.write(result_to_json(result).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        if earlier is not None:
            self.witnesses.withdraw(files_of(earlier) - files_of(result))
        return result

    def count(self, result: Result) -> None:
        """An instance of this batch has its result, new or reused."""
        self.record.batch.done += 1
        if result.verdict != "undecided":
            self._index.execute("REPLACE INTO decided VALUES (?)", [_digest(result)])

    def leave_out(self, error: InputError, identity: str | None) -> None:
        """An item of the input gets no result. Only one that could be read has an `identity`."""
        self._drop_reports()
        self._had_bad_input |= identity is None
        self._index.execute("UPDATE stored SET fate = 'refused' WHERE id = ?", [identity])
        self.record.leave_out(error)

    def finish(self) -> None:
        """The input has been read to its end, so what it no longer gives can go."""
        read, outdated, files = set(self._files.values()) - {STREAM}, set[str](), list[str]()
        for identity, fate in self._index.execute("SELECT id, fate FROM stored WHERE fate != 'given'"):
            if (result := self.find(identity)) and self._is_outdated(result, fate, read):
                outdated.add(identity)
                files += files_of(result)
        if outdated:
            self._drop_reports()
            lines = current_lines(self._results)
            kept = (line for place, line in lines if decode(line, ResultHead, place).id not in outdated)
            stored.rewrite(self._results, kept)
            self.witnesses.withdraw(files)
        self.record.batch.finished = True
        self.record.save()

    def _is_outdated(self, result: Result, fate: str, read: set[str]) -> bool:
        """A file that is `read` again replaces what it gave before, and so does a folder from which a file has gone.

        Not after bad input, which may hide any instance. A result also goes if its file has gone and its instance is
        decided for another, or if the reduction now refuses its instance and it is no mismatch.
        """
        if fate == "refused":
            return result.verdict != "mismatch"
        if result.file is None or (self._path / result.file).exists():
            return result.file in read and not self._had_bad_input
        moved = self._index.execute("SELECT 1 FROM decided WHERE digest = ?", [_digest(result)]).fetchone()
        return bool(moved) or (self.record.reads(result.file) and not self._had_bad_input)

    def _drop_reports(self) -> None:
        """Reports that leave out what the folder has gained must not outlive a run that is killed."""
        if self._has_reports:
            for folder in filter(None, (self._path, stored.study_of(self._path))):
                careful().withdraw(stored.report_files(folder))
            self._has_reports = False

    def _tidy(self) -> None:
        """Drop a torn last line and the attempts that were replaced."""
        with self._results.open("rb") as file:
            tidy = all(file.readline() == line for _, line in current_lines(self._results)) and not file.read(1)
        if not tidy:
            stored.rewrite(self._results, (line for _, line in current_lines(self._results)))
