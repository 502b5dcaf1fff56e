"""Games by name: the built-in ones, and those in a user's Python or GraphML file."""

import reprlib
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NoReturn

from reducer.errors import InputError
from reducer.grundy.classics import HeapGame, Nim, Wythoff
from reducer.grundy.cutting import Cutting
from reducer.grundy.game import ImpartialGame
from reducer.grundy.graphs import read_graph_game
from reducer.grundy.heaps import HeapRules
from reducer.grundy.numbers import parse_whole, split_numbers
from reducer.system.plugins import UserCode

GAMES = "cutting, nim, wythoff, grundy, subtraction:2,5,7, an octal code, FILE.py or FILE.graphml"
_NAMED: dict[str, Callable[[], ImpartialGame[Any]]] = {"cutting": Cutting, "nim": Nim, "wythoff": Wythoff}


def load_game(name: str | Path) -> ImpartialGame[Any]:
    """One of GAMES. Raises InputError."""
    path, word = Path(name), str(name).strip().lower()
    if path.suffix.lower() == ".py":
        return _FileGame(path)
    if path.suffix.lower() == ".graphml":
        return read_graph_game(path)
    if word in _NAMED:
        return _NAMED[word]()
    if word == "grundy":
        return HeapGame(HeapRules.grundy())
    if word.startswith("subtraction:"):
        return HeapGame(parse_subtraction(word.removeprefix("subtraction:")))
    if word.lstrip(".")[:1].isdigit():
        return HeapGame(HeapRules.octal(word))
    raise InputError(f"unknown game {reprlib.repr(str(name))}: give {GAMES}")


def parse_subtraction(amounts: str) -> HeapRules:
    return HeapRules.subtraction(parse_whole(word, "an amount to subtract") for word in split_numbers(amounts))


class _FileGame(ImpartialGame[Hashable]):
    """A file that defines `options(position)`, and perhaps `parse` and `label`. What it raises names its line."""

    def __init__(self, path: Path) -> None:
        self._code = UserCode.read(path)
        try:
            with self.running():
                self._module = self._code.load()
        except (Exception, SystemExit) as error:
            raise InputError(self._code.blame(error, "on loading")) from error
        if not callable(getattr(self._module, "options", None)):
            raise InputError(f"{path}: it must define a function options(position)")
        super().__init__(self._module.options, path.name)

    def running(self) -> AbstractContextManager[None]:
        return self._code.surroundings()

    def parse(self, text: str) -> Hashable:
        position: Hashable = self._call("parse", text) if hasattr(self._module, "parse") else super().parse(text)
        return position

    def label(self, position: Hashable) -> str:
        return str(self._call("label", position) if hasattr(self._module, "label") else position)

    def _call(self, function: str, argument: object) -> Any:
        try:
            with self.running():
                return getattr(self._module, function)(argument)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            self._failed(error, argument, function)

    def _failed(self, error: BaseException, position: object, function: str = "options") -> NoReturn:
        raise InputError(self._code.blame(error, f"in {function}({reprlib.repr(position)})")) from error
