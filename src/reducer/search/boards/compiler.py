"""Compile the kernel with numba. `python -m reducer.search.boards.compiler` does it ahead of the first long search.

This runs in a process of its own, because it replaces the kernel's functions by numba's.
"""

import hashlib
import inspect
import operator
import os
import sys
import time
from functools import cache
from pathlib import Path
from typing import Any

import numba
from llvmlite import binding, ir
from numba import extending, types

from reducer.search.boards import kernel, native
from reducer.search.boards.kernel import bits

_WORD = ir.IntType(64)
_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class _RecordType(types.Type):  # type: ignore[misc]
    """The address of a `Record`."""

    def __init__(self, kind: type) -> None:
        self.kind = kind
        super().__init__(kind.__name__)


class _WordsType(types.Type):  # type: ignore[misc]
    """The address and length of an array. Indices are not checked, as they are when Python runs the kernel."""


_WORDS = _WordsType("Words")


def _type_of(kind: Any) -> Any:
    return {int: types.int64, bool: types.boolean, None: types.void, native.Words: _WORDS}.get(kind) or _record(kind)


@cache
def _record(kind: type) -> Any:
    return _RecordType(kind)


def _word_at(builder: Any, address: Any, index: Any) -> Any:
    return builder.gep(address, [index], inbounds=True)


def _slot(builder: Any, record: Any, address: Any, name: str) -> Any:
    return _word_at(builder, address, _WORD(getattr(record.kind, name).offset // 8))


def _teach_records() -> None:
    pointer, model = _WORD.as_pointer(), extending.models.PrimitiveModel
    extending.register_model(_RecordType)(lambda manager, kind: model(manager, kind, pointer))

    @extending.infer_getattr
    class Fields(numba.core.typing.templates.AttributeTemplate):  # type: ignore[misc]
        key = _RecordType

        def generic_resolve(self, record: Any, name: str) -> Any:
            return _type_of(record.kind.__annotations__[name])

    def read(context: Any, builder: Any, record: Any, address: Any, name: str) -> Any:
        held = record.kind.__annotations__[name]
        if held is int:
            return builder.load(_slot(builder, record, address, name))
        start = builder.inttoptr(builder.load(_slot(builder, record, address, f"{name}_address")), pointer)
        if held is not native.Words:
            return start
        length = builder.load(_slot(builder, record, address, f"{name}_length"))
        return numba.core.cgutils.make_anonymous_struct(builder, [start, length])

    def write(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
        value = context.cast(builder, arguments[1], signature.args[1], types.int64)
        builder.store(value, _slot(builder, signature.args[0], arguments[0], name))

    extending.lower_getattr_generic(_RecordType)(read)
    extending.lower_setattr_generic(_RecordType)(write)


def _teach_words() -> None:
    members = [("start", types.CPointer(types.int64)), ("length", types.int64)]
    extending.register_model(_WordsType)(lambda manager, kind: extending.models.StructModel(manager, kind, members))

    def item(builder: Any, words: Any, index: Any) -> Any:
        return _word_at(builder, builder.extract_value(words, 0), index)

    operations: dict[Any, tuple[Any, Any]] = {
        len: (types.int64(_WORDS), lambda builder, words: builder.extract_value(words, 1)),
        operator.getitem: (types.int64(_WORDS, types.int64), lambda builder, *at: builder.load(item(builder, *at))),
        operator.setitem: (
            types.void(_WORDS, types.int64, types.int64),
            lambda builder, words, index, value: builder.store(value, item(builder, words, index)) and None,
        ),
        bits.count: (types.int64(types.int64), lambda builder, word: builder.ctpop(word)),
        bits.lowest: (types.int64(types.int64), lambda builder, word: builder.cttz(word, ir.IntType(1)(0))),
        bits.times: (
            types.int64(types.int64, types.int64),
            lambda builder, a, b: builder.and_(builder.mul(a, b), _WORD(bits.ALL)),
        ),
    }
    for function, (signature, emit) in operations.items():
        _teach(function, signature, emit)


def _teach(function: Any, signature: Any, emit: Any) -> None:
    templates = numba.core.typing.templates
    templates.infer_global(function)(type("Case", (templates.ConcreteTemplate,), {"cases": [signature]}))
    extending.lower_builtin(function, *signature.args)(lambda context, builder, _, values: emit(builder, *values))


def _compile_functions() -> Any:
    """Each function is compiled once, for the types in its annotations, after those that it calls."""
    compiled: dict[Any, Any] = {function: function for function in (bits.count, bits.lowest, bits.times)}

    def compile_(function: Any) -> Any:
        if function not in compiled:
            scope = function.__globals__
            inline = len(function.__code__.co_code) < 700 and function.__name__ not in function.__code__.co_names
            dispatcher = compiled[function] = numba.njit(forceinline=inline, **_OPTIONS)(function)
            for name in function.__code__.co_names:
                if inspect.isfunction(scope.get(name)):
                    scope[name] = compile_(scope[name])
            *arguments, result = map(_type_of, function.__annotations__.values())
            dispatcher.compile(result(*arguments))
            dispatcher.disable_compile()
        return compiled[function]

    return compile_(kernel.run)


def machine_code() -> bytes:
    """An object file whose function `kernel` is `kernel.run`. It needs nothing from Python or numba."""
    _teach_records()
    _teach_words()
    run = _compile_functions()
    entry = numba.cfunc(run.nopython_signatures[0], error_model="numpy", _nrt=False)(lambda search: run(search))
    module, machine = binding.parse_assembly(entry.inspect_llvm()), native.target_machine()
    for function in module.functions:
        if function.name == entry.native_name:
            function.name = "kernel"
        elif not function.is_declaration:
            function.linkage = "internal"
    builder = binding.create_pass_builder(machine, binding.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    needed = [each.name for each in module.functions if each.is_declaration and not each.name.startswith("llvm.")]
    if needed:
        raise RuntimeError(f"the kernel's machine code would need {', '.join(needed)}")
    return bytes(machine.emit_object(module))


def main(path: Path) -> None:
    """The unfinished file is also a lock, so that several workers start only one compilation."""
    unfinished = path.with_suffix(".part")
    while not path.exists():
        try:
            file = unfinished.open("xb")
        except FileExistsError:
            time.sleep(0.2)
            if _age(unfinished) > native.COMPILE_SECONDS:
                unfinished.unlink(missing_ok=True)
            continue
        try:
            with file:
                code = machine_code()
                file.write(hashlib.sha256(code).digest() + code)
            os.replace(unfinished, path)
        finally:
            unfinished.unlink(missing_ok=True)


def _age(path: Path) -> float:
    try:
        return time.time() - path.stat().st_mtime
    except FileNotFoundError:
        return 0


if __name__ == "__main__":
    os.environ["NUMBA_OPT"] = "0"  # not function by function, since the whole is optimised at the end
    numba.core.config.reload_config()
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else native.object_file())
