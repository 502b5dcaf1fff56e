"""The folder of a search through all sets: a scheme and a proof for each smallest set, and how far it has come."""

from pathlib import Path
from typing import Literal

import msgspec

from reducer.discover.aims import Aim, subsets, within
from reducer.discover.designs import Design
from reducer.discover.finder import Searched
from reducer.discover.theorems import Theorem, file_names
from reducer.errors import InputError
from reducer.system.outputs import careful, write_bytes
from reducer.system.records import read_text
from reducer.tetris.rules import PIECES


class Checkpoint(msgspec.Struct, kw_only=True):
    """What a search needs to go on. It vouches for nothing: each proof is checked again."""

    format: Literal["reducer-discovery/1"] = "reducer-discovery/1"
    seed: int
    searched: dict[str, Searched] = {}
    designs: list[Design] = []


class Catalogue:
    """Its files' names begin with the aim's, so one folder can hold several."""

    def __init__(self, aim: Aim, folder: Path) -> None:
        self.folder, self._aim, self._path = folder, aim, folder / f"{aim.name}.progress.json"
        self._written: dict[str, Theorem] = {}

    def paths(self) -> list[Path]:
        """All that it may write."""
        return [self._path, *(path for pieces in subsets(PIECES) for path in self._files(pieces))]

    def _files(self, pieces: str) -> list[Path]:
        return [self.folder / name for name in file_names(self._aim, pieces)]

    def read(self) -> Checkpoint:
        """Under another seed the buckets are kept, and the search begins again. Raises InputError."""
        if not self._path.exists():
            return Checkpoint(seed=self._aim.seed)
        try:
            checkpoint = msgspec.json.decode(read_text(self._path), type=Checkpoint)
        except msgspec.DecodeError as error:
            raise InputError(f"{self._path}: cannot resume from this ({error}); delete it to begin again") from None
        if checkpoint.seed != self._aim.seed:
            return Checkpoint(seed=self._aim.seed, designs=checkpoint.designs)
        return checkpoint

    def write(self, checkpoint: Checkpoint, theorems: dict[str, Theorem]) -> None:
        """The files of a set go once a smaller one is proved."""
        write_bytes(self._path, msgspec.json.encode(checkpoint) + b"\n")
        for pieces, theorem in theorems.items():
            if self._written.get(pieces) is not theorem:
                theorem.write(*self._files(pieces))
                self._written[pieces] = theorem
                larger = [each for each in subsets(PIECES) if each != pieces and within(pieces, each)]
                careful().withdraw(path for each in larger for path in self._files(each))
