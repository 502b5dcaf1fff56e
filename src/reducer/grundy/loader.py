"""Games by name: the built-in ones, and those in a user's Python or GraphML file."""

import reprlib
import sys
import traceback
import types
from collections.abc import Hashable
from pathlib import Path
from typing import Any, NoReturn

from reducer.errors import InputError
from reducer.grundy.classics import HeapGame, Nim, Wythoff
from reducer.grundy.cutting import Cutting
from reducer.grundy.game import ImpartialGame
from reducer.grundy.graphs import read_graph_game
from reducer.grundy.heaps import HeapRules
from reducer.grundy.numbers import parse_whole, split_numbers
from reducer.records import read_lines


def load_game(name: str | Path) -> ImpartialGame[Any]:
    """`cutting`, `nim`, `wythoff`, `grundy`, `subtraction:2,5,7`, an octal code, `FILE.py` or `FILE.graphml`."""
    path, word = Path(name), str(name).strip().lower()
    if path.suffix.lower() == ".py":
        return _FileGame(path)
    if path.suffix.lower() == ".graphml":
        return read_graph_game(path)
    match word.partition(":"):
        case ("cutting", "", _):
            return Cutting()
        case ("nim", "", _):
            return Nim()
        case ("wythoff", "", _):
            return Wythoff()
        case ("grundy", "", _):
            return HeapGame(HeapRules.grundy())
        case ("subtraction", ":", amounts):
            return HeapGame(parse_subtraction(amounts))
    if word.lstrip(".")[:1].isdigit():
        return HeapGame(HeapRules.octal(word))
    raise InputError(
        f"unknown game {reprlib.repr(str(name))}: give cutting, nim, wythoff, grundy, subtraction:2,5,7, "
        "an octal code, FILE.py or FILE.graphml"
    )


def parse_subtraction(amounts: str) -> HeapRules:
    return HeapRules.subtraction(parse_whole(word, "an amount to subtract") for word in split_numbers(amounts))


class _FileGame(ImpartialGame[Hashable]):
    """A file that defines `options(position)`, and perhaps `parse(text)`. What it raises names its line."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._module = types.ModuleType(f"reducer_game_{path.stem}")
        self._module.__file__ = str(path)
        sys.modules[self._module.__name__] = self._module  # dataclasses look their module up there
        source = "\n".join(read_lines(path))
        try:
            exec(compile(source, path, "exec"), vars(self._module))
        except (Exception, SystemExit) as error:
            raise self._blame(error, "on loading") from error
        if not callable(getattr(self._module, "options", None)):
            raise InputError(f"{path}: it must define a function options(position)")
        super().__init__(self._module.options, path.name)

    def _failed(self, error: BaseException, position: Hashable) -> NoReturn:
        raise self._blame(error, f"in options({reprlib.repr(position)})") from error

    def parse(self, text: str) -> Hashable:
        try:
            position: Hashable = getattr(self._module, "parse", super().parse)(text)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            raise self._blame(error, f"in parse({reprlib.repr(text)})") from error
        return position

    def _blame(self, error: BaseException, when: str) -> InputError:
        file, message = str(self._path), str(error)
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
        if isinstance(error, SyntaxError) and error.filename == file:
            lines, message = [error.lineno], error.msg
        place = f"{file}, line {lines[-1]}" if lines else file
        return InputError(f"{place}: {type(error).__name__} {when}: {message}")
