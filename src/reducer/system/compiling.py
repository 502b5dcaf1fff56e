"""Machine code for a hot loop, made by numba and kept in its cache. numba is imported only when it is needed."""

import contextlib
import functools
import logging
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

from reducer.system.budget import UNCHARGED
from reducer.system.stopwatch import untimed

F = TypeVar("F", bound=Callable[..., object])
T = TypeVar("T")


class Patience:
    """Keeps short jobs in plain Python until they have cost so many CPU `seconds`, enough to repay loading numba."""

    def __init__(self, seconds: float = 3.0) -> None:
        self._left = seconds

    @property
    def lasts(self) -> bool:
        return self._left > 0

    def run(self, function: Callable[..., T], *arguments: object) -> T:
        start = time.process_time()
        result = function(*arguments)
        self._left -= time.process_time() - start
        return result


def compiled(function: F, *helpers: Callable[..., object]) -> F:
    """`function` as machine code, with the `helpers` that it calls, which make no arrays of their own.

    They must all be in one file, since numba would miss an edit in another.
    """
    return cast(F, _compiled(function, helpers))


@functools.cache
def _compiled(function: Callable[..., object], helpers: tuple[Callable[..., object], ...]) -> Callable[..., object]:
    ready: Any = None

    def call(*arguments: object) -> object:
        nonlocal ready
        if ready is None:
            import numba

            for helper in helpers:
                _register(helper)
            types = tuple(map(numba.typeof, arguments))
            ready = through_the_cache(function.__name__.strip("_"), lambda cache: _jitted(function, types, cache))
        return ready(*arguments)

    return call


@functools.cache  # a second registration would have it compiled again
def _register(helper: Callable[..., object]) -> None:
    import numba.extending

    numba.extending.register_jitable(_nrt=False)(helper)  # counting references would take most of the time


def _jitted(function: Callable[..., object], types: tuple[object, ...], cache: bool) -> object:
    import numba

    dispatcher = numba.njit(cache=cache)(function)
    dispatcher.compile(types)
    return dispatcher


def through_the_cache(what: str, build: Callable[[bool], T]) -> T:
    """`build(True)`, or `build(False)` if numba's cache has no folder, or cannot be read or written.

    If numba does compile, that is said on standard error and charged to no budget.
    """
    with _announced(what), untimed():
        try:
            return build(True)
        except Exception as error:  # a damaged file fails in any way; a fault of the code itself comes again
            built = build(False)
            advice = "set NUMBA_CACHE_DIR to an empty folder of your own"
            logging.getLogger("reducer").warning(f"numba's cache cannot be used ({type(error).__name__}); {advice}")
            return built


@contextlib.contextmanager
def _announced(what: str) -> Iterator[None]:
    from numba.core import event

    class Listener(event.Listener):  # type: ignore[misc]
        def on_start(self, _: object) -> None:
            if not UNCHARGED.under_way:
                logging.getLogger("reducer").warning(f"compiling {what}, which no timeout is charged for")
                stack.enter_context(UNCHARGED.spending())

        def on_end(self, _: object) -> None:
            pass

    with contextlib.ExitStack() as stack, event.install_listener("numba:compile", Listener()):
        yield
