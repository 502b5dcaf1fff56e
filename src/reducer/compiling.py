"""Machine code for a hot loop."""

import functools
from collections.abc import Callable
from typing import TypeVar, cast

F = TypeVar("F", bound=Callable[..., object])


def compiled(function: F) -> F:
    """`function` compiled by numba, which is imported only now. The machine code is kept on disk for the next run."""
    return cast(F, _compiled(function))


@functools.cache
def _compiled(function: Callable[..., object]) -> object:
    import numba

    try:
        return numba.njit(cache=True)(function)
    except RuntimeError:  # no folder to keep the machine code in, as in a read-only container
        return numba.njit(function)
