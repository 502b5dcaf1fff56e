"""Replacing a file in one step, and never a report that reducer did not write. `records.Inputs` guards inputs."""

import contextlib
import hashlib
import json
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from reducer.errors import InputError

REPORTS = ("report.html", "report.md", "report.csv", "report.tex")
PLOT_FOLDER = "report-plots"

DIGESTS_FILE = ".reports.json"
"""Beside the reports of a folder: the digest of each as it was written."""

_OPENINGS = {
    ".html": rb"<!doctype html>.*content=\"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src",
    ".md": rb"# [^\n]*\n\n(3-Partition to Tetris|Comparison of|Stored results)[^\n]*\n\n",
    ".csv": rb"\xef\xbb\xbfrow,name,(s,target,numbers,expected,reduction|target,numbers,change),",
    ".tex": rb"% Each table needs the packages array, booktabs and longtable",
    ".svg": rb"<\?xml .*<dc:title>Matplotlib",
    ".pdf": rb"%PDF-1\.4\n%\xac\xdc \xab\xba\n",  # matplotlib's
}
"""How the reports begin in a folder that has no digests, such as one of the first release."""


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on the disk. An OSError names `path`."""
    part = path.with_name(f"{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with part.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            part.replace(path)
        finally:
            part.unlink(missing_ok=True)
    except OSError as error:  # such as a full disk, which comes without a name
        raise OSError(error.errno, error.strerror, str(path)) from None


class Reports:
    """The reports and plots of a folder. A file is reducer's own for as long as it is just as reducer wrote it.

    Files are named relative to the folder, as in "report.tex" or "report-plots/seconds.svg".
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._digests: dict[str, list[str]] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):  # then the openings decide
            self._digests = {name: [*each] for name, each in dict(json.loads(self._record.read_bytes())).items()}

    def check(self, names: Iterable[str] = REPORTS) -> None:
        """Raise InputError if writing these would replace a file that is not reducer's own."""
        for name in names:
            if os.path.lexists(path := self._folder / name) and not self._is_own(name):
                cause = "reducer did not write this file, or it has been edited since"
                raise InputError(f"{path}: {cause}; move it, or choose another folder")

    def own(self) -> list[str]:
        plots = (f"{PLOT_FOLDER}/{path.name}" for path in sorted(self._folder.glob(f"{PLOT_FOLDER}/*")))
        return [name for name in (*REPORTS, *plots) if self._is_own(name)]

    def remove(self, names: Iterable[str]) -> None:
        """Delete those of `names` that are reducer's own."""
        for name in filter(self._is_own, names):
            (self._folder / name).unlink()

    @contextlib.contextmanager
    def writing(self, name: str) -> Iterator[BinaryIO]:
        """As `replacing`. Raises InputError, as `check` does, before anything is written."""
        self.check([name])
        path = self._folder / name
        with replacing(path) as file:
            yield file
            file.flush()
            # The old digest stays, in case this process is killed before the new file takes its place.
            self._digests[name] = [_digest(each) for each in (path, Path(file.name)) if each.exists()]
            with replacing(self._record) as record:
                record.write(json.dumps(self._digests, indent=1).encode())

    @property
    def _record(self) -> Path:
        return self._folder / DIGESTS_FILE

    def _is_own(self, name: str) -> bool:
        path = self._folder / name
        if not path.is_file():
            return False
        if name in self._digests:
            return _digest(path) in self._digests[name]
        if self._digests and name not in REPORTS:
            return False
        with path.open("rb") as file:
            return path.suffix in _OPENINGS and bool(re.match(_OPENINGS[path.suffix], file.read(2000), re.DOTALL))


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
