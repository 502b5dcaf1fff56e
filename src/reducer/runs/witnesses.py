"""The files beside a stored result: its game, its play and its certificates."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from reducer.compare.result import Result, TetrisSide
from reducer.runs.stored import WITNESSES, resumable
from reducer.system.outputs import careful
from reducer.tetris.packing import game_file, play_file

Certificates = Mapping[str, Mapping[str, bytes]]
"""For each side, the contents of its files by their endings."""


class Witnesses:
    def __init__(self, folder: Path) -> None:
        self._folder, self._outputs = folder, careful()

    def stored(self, result: Result, certificates: Certificates) -> Result:
        """Write the files, and return the result that names them."""
        game, play = result.tetris.game, result.tetris.play
        named: dict[str, dict[str, Any]] = {"partition": {}, "tetris": {"game": None, "play": None}}
        if game is not None:
            named["tetris"]["game_file"] = self._write(result, *game_file(game))
        if play is not None:
            named["tetris"]["play_file"] = self._write(result, *play_file(play))
        for side, files in certificates.items():
            if files:
                named[side]["certificate_files"] = tuple(self._write(result, end, [files[end]]) for end in files)
        sides = {side: replace(getattr(result, side), **names) for side, names in named.items() if names}
        return replace(result, **sides)

    def still_shown(self, result: Result) -> Result:
        """A stored result without whatever rests on a file that has gone, so that a run makes that again."""

        def lacks(*names: str | None) -> bool:
            return not all(os.path.exists(os.path.join(self._folder, name)) for name in names if name)

        for name in ("partition", "tetris"):
            if (side := getattr(result, name)).certified and lacks(*side.certificate_files):
                sides: dict[str, Any] = {name: replace(side, certified=False, certificate_files=())}
                result = replace(result, **sides)
        if lacks(result.tetris.game_file, result.tetris.play_file) and not result.rejected:
            return replace(result, tetris=TetrisSide(), verdict="undecided", kind=None, crashed=True)
        return result

    def partition_certificate(self, result: Result) -> dict[str, bytes] | None:
        """Its files by their endings, or None if one has gone or has been edited."""
        paths = [self._folder / name for name in result.partition.certificate_files]
        if not all(path.parent == self._folder / WITNESSES and self._outputs.owns(path) for path in paths):
            return None
        return {path.name.partition(".")[2]: path.read_bytes() for path in paths}

    def withdraw(self, names: Iterable[str]) -> None:
        paths = (self._folder / name for name in names)
        self._outputs.withdraw(path for path in paths if path.parent == self._folder / WITNESSES)

    def _write(self, result: Result, ending: str, chunks: Iterable[bytes]) -> str:
        """A file goes beside its game. A new game has a new name, so an earlier result stays whole until replaced."""
        label = "-".join(re.findall("[A-Za-z0-9]+", result.name))[-40:].strip("-")
        stem = f"{label or 'instance'}-{result.id}" + f"-try{result.attempt}" * (result.attempt > 1)
        if result.tetris.game_file:
            stem = Path(result.tetris.game_file).name.partition(".")[0]
        name = f"{WITNESSES}/{stem}.{ending}"
        with resumable(self._folder / name), self._outputs.writing(self._folder / name) as file:
            file.writelines(chunks)
        return name


def files_of(result: Result) -> set[str]:
    partition, tetris = result.partition, result.tetris
    played = filter(None, (tetris.game_file, tetris.play_file))
    return {*played, *partition.certificate_files, *tetris.certificate_files}
