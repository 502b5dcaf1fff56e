"""Compile the kernel with numba. `python -m reducer.search.boards.compiler` does it ahead of the first long search."""

import ctypes
import functools
import hashlib
import inspect
from collections.abc import Callable
from pathlib import Path
from types import FunctionType
from typing import Any

import numba
import numpy
from numba import extending, types

from reducer.search.boards import kernel
from reducer.search.boards.kernel import bits
from reducer.search.boards.kernel.memory import Words
from reducer.search.boards.kernel.records import Search
from reducer.system.compiling import through_the_cache

_SHORT_BYTECODE = 700
"""A shorter function is inlined."""


def _count(word: int) -> int:
    """numba lacks `bit_count`. LLVM knows this sum of bits by halves, and makes one instruction of it."""
    x, u = numba.uint64(word), numba.uint64
    x -= x >> u(1) & u(0x5555555555555555)
    x = (x & u(0x3333333333333333)) + (x >> u(2) & u(0x3333333333333333))
    return int(((x + (x >> u(4))) & u(0x0F0F0F0F0F0F0F0F)) * u(0x0101010101010101) >> u(56))


def _lowest(word: int) -> int:
    return _count(~word & word - 1)


def _times(a: int, b: int) -> int:
    return int(numba.uint64(a) * numba.uint64(b) & numba.uint64(bits.ALL))


_IN_MACHINE_WORDS: dict[object, object] = {bits.count: _count, bits.lowest: _lowest, bits.times: _times}


class _Struct(types.Record):  # type: ignore[misc]
    """A record that may hold pointers. NumPy has no type for one, so to NumPy it is just bytes."""

    @property
    def dtype(self) -> Any:
        return numpy.dtype(f"V{self.size}")


extending.register_model(_Struct)(extending.models.RecordModel)


@functools.cache
def _type_of(kind: Any) -> Any:
    """A record has the layout that ctypes gave it, and an array is a bare pointer, so nothing is counted or checked."""
    plain = {int: types.int64, bool: types.boolean, None: types.void, Words: types.CPointer(types.int64)}
    if kind in plain:
        return plain[kind]
    fields = [
        (name, {"type": _type_of(held), "offset": getattr(kind, f"_{name}" if held is not int else name).offset})
        for name, held in kind.__annotations__.items()
    ]
    return _Struct(fields, ctypes.sizeof(kind), aligned=True)


@functools.cache
def _jitted(function: Any) -> Any:
    """A copy of the function that calls such copies, compiled once, for the types in its annotations."""
    function = _IN_MACHINE_WORDS.get(function, function)
    code, scope = function.__code__, dict(function.__globals__)
    inline = len(code.co_code) < _SHORT_BYTECODE and function.__name__ not in code.co_names
    options = {"forceinline": inline, "error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(**options)(FunctionType(code, scope))
    for name in code.co_names:
        if inspect.isfunction(callee := scope.get(name)):
            scope[name] = dispatcher if callee is function else _jitted(callee)
    *arguments, result = map(_type_of, function.__annotations__.values())
    dispatcher.compile(result(*arguments))
    dispatcher.disable_compile()
    return dispatcher


def _run(search: Search) -> int:
    raise NotImplementedError("only machine code calls this")


@extending.overload(_run)  # type: ignore[untyped-decorator]
def _compile_run(search: Any) -> Any:
    """numba asks for this only if its cache has no entry."""
    run = _jitted(kernel.run)

    def call(search: Any) -> Any:
        return run(search)

    return call


@functools.cache
def _entry_point() -> Any:
    """numba watches only this file for edits. It also keys its cache by a closure, so that holds all the sources."""
    folder = Path(__file__).parent / "kernel"
    version = hashlib.sha256(b"".join(map(Path.read_bytes, sorted(folder.glob("*.py"))))).digest()[:7]
    sources = int.from_bytes(version)

    def entry(search: Search) -> int:
        return _run(search) if sources >= 0 else 0

    signature = types.int64(_type_of(Search))
    what = "the search on whole boards (about 20 s, once)"
    return through_the_cache(what, lambda cache: numba.cfunc(signature, cache=cache, error_model="numpy")(entry))


def machine_code() -> Callable[[int], int]:
    """`kernel.run`, given the address of its record."""
    return ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(_entry_point().address)


if __name__ == "__main__":
    from reducer.search.boards import compiler  # the cache knows a function by its module's name

    compiler.machine_code()
