"""The folder of a run: one writer at a time, each result on disk when it is added, and safe to kill at any moment.

A result counts once its line is whole, and its witness files are written before that. Any other file is replaced
by renaming a finished copy.
"""

import contextlib
import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from reducer.compare.result import Result, decode, result_to_json
from reducer.errors import InputError
from reducer.partition import Instance
from reducer.runs.batch_record import STREAM, BatchRecord, input_name
from reducer.runs.disk import locked
from reducer.runs.other_options import take_over
from reducer.runs.stored import RESULTS_FILE, Run, current_lines, read_run, report_files, resumable, rewrite, study_of
from reducer.runs.witnesses import WITNESSES, Certificates, Witnesses, files_of
from reducer.system.outputs import PART, careful


@contextlib.contextmanager
def open_folder(path: Path, run: Run, sources: Iterable[str | Path] = (STREAM,)) -> Iterator["Folder"]:
    """Lock `path` for a batch of `run` that reads `sources`.

    Raises InputError if it is in use or damaged, and OSError if it cannot be written.
    """
    with locked(path):
        for part in (*path.glob(f".{RESULTS_FILE}.*{PART}"), *path.glob(f"{WITNESSES}/.*{PART}")):
            part.unlink()  # left by a run that was killed
        if (home := study_of(path)) and (present := read_run(path)) and present.fingerprint != run.fingerprint:
            careful().withdraw(report_files(home))  # the results that it compares are about to leave
        record = BatchRecord(path, take_over(path, run), sources)
        try:
            with contextlib.closing(Folder(path, record)) as folder:
                yield folder
        except sqlite3.OperationalError as error:
            raise OSError(0, f"the temporary index of {path} cannot be written: {error}") from None


class _Identity(msgspec.Struct):
    id: str = ""
    file: str | None = None
    verdict: str = ""


def _digest(result: Result, *name: object) -> str:
    """Of its instance."""
    given = json.dumps([*name, str(result.target), [*map(str, result.numbers)], result.expected])
    return hashlib.sha256(given.encode()).hexdigest()[:20]


class Folder:
    """The results stored for one set of options. Its index is a temporary database, so memory stays flat."""

    def __init__(self, path: Path, record: BatchRecord) -> None:
        self._path, self.record, self._reported = path, record, True
        self._results = path / RESULTS_FILE
        self._outputs, self._replaced, self._misread = careful(), False, False
        self.witnesses = Witnesses(path, self._outputs)
        self._files: dict[str, str] = {}  # each input file that has given an instance, and its name from here
        self._index = sqlite3.connect("", check_same_thread=False)
        self._index.executescript(
            "PRAGMA cache_size = -500; PRAGMA journal_mode = OFF;"
            "CREATE TABLE stored (id TEXT PRIMARY KEY, start INTEGER) WITHOUT ROWID;"
            "CREATE TABLE seen (digest TEXT PRIMARY KEY, times INTEGER) WITHOUT ROWID;"
            "CREATE TABLE given (id TEXT PRIMARY KEY, holds INTEGER) WITHOUT ROWID;"
            "CREATE TABLE decided (digest TEXT PRIMARY KEY) WITHOUT ROWID;"
        )
        self._results.open("ab").close()
        if self._results.stat().st_size:
            self._tidy()
            self._build_index()
        self.record.save()

    def close(self) -> None:
        self._index.close()
        with contextlib.suppress(OSError):  # it is on record as unfinished, and the first error is the one to tell
            self.record.save()
        if self._replaced:
            self._tidy()

    def count(self, ticket: int, item: Result | InputError, identity: str | None = None) -> None:
        """Note what became of one item of the input. Only an item that could be read has an `identity`."""
        if isinstance(item, InputError):
            self._drop_reports()
            self._misread |= identity is None
            self._index.execute("UPDATE given SET holds = 0 WHERE id = ?", [identity])
        elif item.verdict != "undecided":
            self._index.execute("REPLACE INTO decided VALUES (?)", [_digest(item)])
        self.record.count(ticket, item)

    def finish(self) -> None:
        """The input has been read to its end, and every item is counted."""
        self._drop_outdated()
        self.record.finish()

    def _drop_outdated(self) -> None:
        """A file that is read again replaces what it gave before, and so does a folder from which a file has gone.

        Not after bad input, which may hide any instance. A result also goes if its file has gone and its instance is
        decided for another, or if the reduction now refuses its instance and it is no mismatch.
        """
        read = set() if self._misread else set(self._files.values()) - {STREAM}

        def is_outdated(line: bytes) -> bool:
            known = decode(line, _Identity, self._results)
            if given := self._index.execute("SELECT holds FROM given WHERE id = ?", [known.id]).fetchone():
                return not given[0] and known.verdict != "mismatch"
            if known.file is None or (self._path / known.file).exists():
                return known.file in read
            digest = _digest(decode(line, Result, self._results))
            moved = self._index.execute("SELECT 1 FROM decided WHERE digest = ?", [digest]).fetchone()
            return bool(moved) or (self._is_input(known.file) and not self._misread)

        if any(is_outdated(line) for _, line in current_lines(self._results)):
            self._drop_reports()
            lines = (line for _, line in current_lines(self._results))
            outdated = (decode(line, Result, self._results) for line in lines if is_outdated(line))
            files = [name for result in outdated for name in files_of(result)]
            rewrite(self._results, (line for _, line in current_lines(self._results) if not is_outdated(line)))
            self.witnesses.withdraw(files)

    def _is_input(self, file: str) -> bool:
        return file in self.record.inputs or (os.path.dirname(file) or ".") in self.record.inputs

    def _drop_reports(self) -> None:
        """Reports that leave out what the folder has gained must not outlive a run that is killed."""
        if self._reported:
            for folder in filter(None, (self._path, study_of(self._path))):
                self._outputs.withdraw(report_files(folder))
            self._reported = False

    def identified(self, blank: Result, instance: Instance) -> Result:
        """The next instance of the input, with its id. One that is given twice, or by two files, gets two.

        An instance that is named only after its place in a file is known by the file, so that its line can move.
        """
        if instance.file is not None and instance.file not in self._files:
            self._files[instance.file] = input_name(instance.file, self._path)
        file = self._files.get(instance.file or "", STREAM)
        name = [file] if file != STREAM and instance.name == instance.place else blank.name
        digest = _digest(blank, name)
        (times,) = self._index.execute("SELECT times + 1 FROM seen WHERE digest = ?", [digest]).fetchone() or [1]
        while self._is_of_another_file(identity := digest if times == 1 else f"{digest}-{times}", file):
            times += 1
        self._index.execute("REPLACE INTO seen VALUES (?, ?)", [digest, times])
        self.record.first_is(digest)
        self._index.execute("REPLACE INTO given VALUES (?, 1)", [identity])
        return replace(blank, id=identity, file=None if file == STREAM else file)

    def _is_of_another_file(self, identity: str, file: str) -> bool:
        """One that this batch does not read. It keeps its result, whatever becomes of `file`."""
        stored = None if file == STREAM else self.find(identity)
        if stored is None or stored.file is None or stored.file == file:
            return False
        return not self._is_input(stored.file) and (self._path / stored.file).exists()

    def find(self, identity: str) -> Result | None:
        """The result that an earlier run stored under this id."""
        row = self._index.execute("SELECT start FROM stored WHERE id = ?", [identity]).fetchone()
        if row is None:
            return None
        with self._results.open("rb") as file:
            file.seek(row[0])
            return decode(file.readline(), Result, self._results)

    def add(self, result: Result, certificates: Certificates) -> Result:
        """Store a result and return it as stored."""
        stored = self.witnesses.stored(result, certificates)
        self._drop_reports()
        earlier = self.find(result.id)
        self._replaced |= result.attempt > 1
        with resumable(self._results), self._results.open("ab") as file:
            file.write(result_to_json(stored).encode() + b"\n")
            file.flush()
            os.fsync(file.fileno())
        if earlier is not None:
            self.witnesses.withdraw(files_of(earlier) - files_of(stored))
        return stored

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
            rewrite(self._results, (line for _, line in current_lines(self._results)))
