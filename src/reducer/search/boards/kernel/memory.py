"""Arrays and records that Python and machine code can both work on."""

import ctypes
import mmap
from array import array
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeAlias, cast

if TYPE_CHECKING:
    Words: TypeAlias = array[int]
else:
    Words = array


def words(values: Iterable[int]) -> Words:
    return array("q", values)


def zeros(count: int) -> Words:
    return array("q", (0,)) * count


def lazy_zeros(count: int) -> Words:
    """They take up memory only where they are written."""
    return cast(Words, memoryview(mmap.mmap(-1, 8 * count, access=mmap.ACCESS_COPY)).cast("q"))


class Struct(ctypes.Structure):
    """Fields that machine code can reach, declared by annotations: `int`, `Words`, or another record.

    Machine code knows only where an array starts. A field NAME_length follows the length of the array NAME.
    """


def laid_out(kind: Any) -> Any:
    """Give a record's class its fields. Python keeps an array or a record as it is, and machine code sees `_NAME`."""
    fields = []
    for name, held in kind.__annotations__.items():
        fields.append((name if held is int else f"_{name}", ctypes.c_int64 if held in (int, Words) else held))
        if held is not int:
            setattr(kind, name, _Reference(name, f"{name}_length" in kind.__annotations__))
    kind._fields_ = fields
    return kind


class _Reference:
    """With no `__get__`, a read goes straight to the record's dictionary. Machine code gets a copy of a record."""

    def __init__(self, name: str, measured: bool) -> None:
        self._name, self._field, self._length = name, f"_{name}", f"{name}_length" if measured else None

    def __set__(self, record: Struct, value: Any) -> None:
        vars(record)[self._name] = value
        if self._length:
            setattr(record, self._length, len(value))
        if isinstance(value, array):
            value = value.buffer_info()[0]
        elif isinstance(value, memoryview):
            value = ctypes.addressof(ctypes.c_char.from_buffer(value))
        setattr(record, self._field, value)
