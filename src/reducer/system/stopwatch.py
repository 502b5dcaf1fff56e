"""CPU seconds of one piece of work, without the libraries that it happens to be the first to load."""

import builtins
import contextlib
import resource
import time
from collections.abc import Iterator
from typing import Any, Self

_import = builtins.__import__
_loading, _loading_seconds = False, 0.0


def _spent() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


@contextlib.contextmanager
def loading() -> Iterator[None]:
    """No stopwatch counts this: an import, or machine code that is compiled or read from its cache."""
    global _loading, _loading_seconds
    if _loading:
        yield
        return
    _loading, start = True, _spent()
    try:
        yield
    finally:
        _loading, _loading_seconds = False, _loading_seconds + _spent() - start


def _untimed_import(*arguments: Any, **keywords: Any) -> Any:
    with loading():
        return _import(*arguments, **keywords)


class Stopwatch:
    """After `with Stopwatch() as watch`, `watch.seconds` is what this process and its children spent inside."""

    seconds = 0.0

    def __enter__(self) -> Self:
        self._outer, builtins.__import__ = builtins.__import__, _untimed_import
        self._start = _spent() - _loading_seconds
        return self

    def __exit__(self, *error: object) -> None:
        self.seconds = round(_spent() - _loading_seconds - self._start, 6)
        builtins.__import__ = self._outer
