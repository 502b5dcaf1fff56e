"""A reduction in a user's FILE.py."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import ModuleType

from reducer.errors import InputError, TooLarge
from reducer.reductions.errors import MalformedGame, ReductionFailed
from reducer.system.plugins import UserCode


class Plugin(UserCode):
    @contextmanager
    def running(self) -> Iterator[None]:
        """Around a call into the file: what it prints goes to standard error, and what it raises names its line."""
        try:
            with self.surroundings():
                yield
        except TooLarge:
            raise
        except (InputError, MalformedGame) as error:  # from Game(...) or a gadget
            raise MalformedGame(self.describe(error, str(error))) from None
        except (Exception, SystemExit) as error:
            raise ReductionFailed(self.blame(error)) from None


@lru_cache(maxsize=16)
def execute(plugin: Plugin) -> ModuleType:
    """The file as a module, run once in each process. Raises InputError."""
    try:
        with plugin.running():
            module = plugin.load()
    except (MalformedGame, ReductionFailed) as error:
        raise InputError(str(error)) from None
    if not callable(getattr(module, "reduce", None)):
        raise InputError(f"{plugin.path}: the file defines no function reduce(numbers, target)")
    multiple = getattr(module, "TARGET_MULTIPLE", 1)
    if not isinstance(multiple, int) or multiple < 1:
        raise InputError(f"{plugin.path}: TARGET_MULTIPLE is {multiple!r}; it must be a whole number from 1 up")
    return module
