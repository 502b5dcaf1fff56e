"""Running a user's FILE.py."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from reducer.errors import InputError, TooLarge
from reducer.records import read_lines
from reducer.reductions.errors import MalformedGame, ReductionFailed
from reducer.text import clip

_LONGEST_MESSAGE = 300


@dataclass(frozen=True)
class Plugin:
    """A file's text with its path, so that a worker on another machine runs the same code."""

    path: str
    text: str

    @classmethod
    def read(cls, path: str | Path) -> "Plugin":
        return cls(str(path), "\n".join(read_lines(path)) + "\n")

    @contextmanager
    def running(self) -> Iterator[None]:
        """Around a call into the file: what it prints goes to standard error, and what it raises names its line."""
        folder = str(Path(self.path).absolute().parent)
        sys.path.append(folder)  # for the modules beside it
        try:
            with redirect_stdout(sys.stderr):
                yield
        except TooLarge:
            raise
        except (InputError, MalformedGame) as error:  # from Game(...) or a gadget
            raise MalformedGame(self._describe(error, str(error))) from None
        except (Exception, SystemExit) as error:
            cause = error.msg if isinstance(error, SyntaxError) else str(error)
            raise ReductionFailed(
                self._describe(error, f"{type(error).__name__}: {cause}".removesuffix(": "))
            ) from None
        finally:
            if folder in sys.path:
                del sys.path[-1 - sys.path[::-1].index(folder)]

    def _describe(self, error: BaseException, cause: str) -> str:
        numbers = [
            line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == self.path
        ]
        if isinstance(error, SyntaxError) and error.filename == self.path and error.lineno:
            numbers.append(error.lineno)
        cause = clip(" ".join(cause.split()), _LONGEST_MESSAGE)
        if not numbers:
            return f"{self.path}: {cause}"
        line = clip("".join(self.text.split("\n")[numbers[-1] - 1 : numbers[-1]]).strip(), _LONGEST_MESSAGE)
        return f"{self.path}, line {numbers[-1]}: {cause}, in `{line}`"


@lru_cache(maxsize=16)
def execute(plugin: Plugin) -> ModuleType:
    """The file as a module, run once in each process. Raises InputError."""
    module = ModuleType(f"reducer_plugin_{abs(hash(plugin)):x}")
    module.__file__ = plugin.path
    sys.modules[module.__name__] = module  # dataclasses look their module up here
    try:
        with plugin.running():
            exec(compile(plugin.text, plugin.path, "exec", dont_inherit=True), vars(module))
    except (MalformedGame, ReductionFailed) as error:
        raise InputError(str(error)) from None
    if not callable(getattr(module, "reduce", None)):
        raise InputError(f"{plugin.path}: the file defines no function reduce(numbers, target)")
    multiple = getattr(module, "TARGET_MULTIPLE", 1)
    if not isinstance(multiple, int) or multiple < 1:
        raise InputError(f"{plugin.path}: TARGET_MULTIPLE is {multiple!r}; it must be a whole number from 1 up")
    return module
