"""CPU seconds of one piece of work, without the libraries that it happens to load or a clean-up that falls into it."""

import builtins
import contextlib
import gc
import resource
import time
from collections.abc import Iterator
from typing import Any, Self

_import = builtins.__import__
_is_untimed, _untimed_seconds = False, 0.0


def _spent() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


@contextlib.contextmanager
def untimed() -> Iterator[None]:
    """No stopwatch counts this, such as machine code that is compiled or read from its cache."""
    global _is_untimed, _untimed_seconds
    if _is_untimed:
        yield
        return
    _is_untimed, start = True, _spent()
    try:
        yield
    finally:
        _is_untimed, _untimed_seconds = False, _untimed_seconds + _spent() - start


def _untimed_import(*arguments: Any, **keywords: Any) -> Any:
    with untimed():
        return _import(*arguments, **keywords)


_collecting = contextlib.ExitStack()


def _untimed_full_collection(phase: str, about: dict[str, int]) -> None:
    """It walks all that the process holds, whichever work made it, and can double the time of a short search."""
    if phase == "start" and about["generation"] == 2:
        _collecting.enter_context(untimed())
    else:
        _collecting.close()


class Stopwatch:
    """After `with Stopwatch() as watch`, `watch.seconds` is what this process and its children spent inside."""

    seconds = 0.0

    def __enter__(self) -> Self:
        self._outer, builtins.__import__ = builtins.__import__, _untimed_import
        gc.callbacks.append(_untimed_full_collection)
        self._start = _spent() - _untimed_seconds
        return self

    def __exit__(self, *error: object) -> None:
        self.seconds = round(_spent() - _untimed_seconds - self._start, 6)
        gc.callbacks.remove(_untimed_full_collection)
        builtins.__import__ = self._outer
