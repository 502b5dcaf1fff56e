"""One source, run in two ways: by Python at first, and as machine code once there is enough work to repay loading it.

The kernel is plain Python over integers of 62 bits, `Words` and `Record`s. Both ways work on the same memory and take
the same steps, so a search can change from one to the other at any pause. `compiler` makes the machine code with
numba, in a process of its own, and keeps it in a file. Loading that file takes only numba's LLVM.
"""

import ctypes
import hashlib
import mmap
import os
import subprocess
import sys
import tempfile
import time
from array import array
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

if TYPE_CHECKING:
    Words: TypeAlias = array[int]
else:
    Words = array

PATIENCE_SECONDS = 0.06
"""How long a process runs the kernel in Python before it turns to machine code: about half of what loading costs."""

COMPILE_SECONDS = 300
"""A compiler that has not delivered by then has died."""

_FOLDER = Path(__file__).parent


def words(values: Iterable[int]) -> Words:
    return array("q", values)


def zeros(count: int) -> Words:
    return array("q", (0,)) * count


def lazy_zeros(count: int) -> Words:
    """They take up memory only where they are written."""
    return cast(Words, memoryview(mmap.mmap(-1, 8 * count, access=mmap.ACCESS_COPY)).cast("q"))


class Record(ctypes.Structure):
    """Fields that machine code can reach, declared by annotations: `int`, `Words`, or another record."""


def laid_out(kind: Any) -> Any:
    """Give a record's class its fields. An array or a record is kept as it is, beside its address and length."""
    slots = []
    for name, held in kind.__annotations__.items():
        slots += [name] if held is int else [f"{name}_address", f"{name}_length"]
        if held is not int:
            setattr(kind, name, _Reference(name))
    kind._fields_ = [(slot, ctypes.c_int64) for slot in slots]
    return kind


class _Reference:
    """With no `__get__`, a read goes straight to the record's dictionary."""

    def __init__(self, name: str) -> None:
        self._name, self._address, self._length = name, f"{name}_address", f"{name}_length"

    def __set__(self, record: Record, value: Any) -> None:
        vars(record)[self._name] = value
        if isinstance(value, array):
            address, length = value.buffer_info()
        elif isinstance(value, memoryview):
            address, length = ctypes.addressof(ctypes.c_char.from_buffer(value)), len(value)
        else:
            address, length = ctypes.addressof(value), 0
        setattr(record, self._address, address)
        setattr(record, self._length, length)


class Runner:
    """Runs the kernel's one entry point. `machine_code` is None until it has been loaded."""

    def __init__(self, function: Callable[[Any], int]) -> None:
        self._function = function
        self._patience = PATIENCE_SECONDS
        self._compiler: subprocess.Popen[bytes] | None = None
        self._engine: object = None
        self.machine_code: Callable[[int], int] | None = None

    @property
    def is_waiting(self) -> bool:
        return self._compiler is not None and self.machine_code is None

    def __call__(self, record: Record) -> int:
        if self.machine_code is not None:
            return self.machine_code(ctypes.addressof(record))
        start = time.monotonic()
        result = self._function(record)
        self._patience -= time.monotonic() - start
        if self._patience < 0:
            self._patience = PATIENCE_SECONDS
            self.load()
        return result

    def load(self, wait: bool = False) -> bool:
        """Load the machine code, or else see that it is being made. A compiler finishes even if this process ends."""
        path = object_file()
        if not path.exists() and self._compiler is None:
            command = [sys.executable, "-P", "-m", f"{__package__}.compiler", str(path)]
            quiet: dict[str, Any] = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
            found = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
            self._compiler = subprocess.Popen(command, env=found, start_new_session=True, **quiet)
        if wait and self._compiler is not None:
            self._compiler.wait()
        if self.machine_code is None and path.exists():
            self._engine, self.machine_code = _load(path)
        return self.machine_code is not None


@cache
def target() -> tuple[str, str, str]:
    """This machine, as LLVM names it: the system, the processor and its features."""
    from llvmlite import binding

    return binding.get_process_triple(), binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


def target_machine() -> Any:
    from llvmlite import binding

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    triple, cpu, features = target()
    return binding.Target.from_triple(triple).create_target_machine(cpu, features, opt=3, jit=True)


@cache
def object_file() -> Path:
    """Where the machine code of these sources for this machine is kept: the first folder that has it or can take it."""
    sources = [_FOLDER / "native.py", _FOLDER / "compiler.py", *sorted((_FOLDER / "kernel").glob("*.py"))]
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, sources)) + repr(target()).encode())
    name = f"kernel-{digest.hexdigest()[:24]}.o"
    user = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    for folder in (_FOLDER / "__pycache__", Path(user, "reducer")):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            continue
        if (folder / name).exists() or os.access(folder, os.W_OK):
            return folder / name
    return Path(tempfile.mkdtemp(prefix="reducer-"), name)


def _load(path: Path) -> tuple[object, Callable[[int], int] | None]:
    """The file is a checksum and then the code. A damaged one is removed, to be made again."""
    from llvmlite import binding

    data = path.read_bytes()
    if hashlib.sha256(data[32:]).digest() != data[:32]:
        path.unlink(missing_ok=True)
        return None, None
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())
    engine.add_object_file(binding.ObjectFileRef.from_data(data[32:]))
    engine.finalize_object()
    return engine, ctypes.PYFUNCTYPE(ctypes.c_int64, ctypes.c_int64)(engine.get_function_address("kernel"))
