"""One source, run in two ways: by Python at first, and as machine code once there is enough work to repay loading it.

The kernel is plain Python over integers of 62 bits, `Words` and `Struct`s. Both ways work on the same memory and take
the same steps, so a search can change from one to the other at any pause.
"""

import ctypes
import logging
import math
import time
from collections.abc import Callable

from reducer.search.boards import kernel
from reducer.search.boards.kernel.records import Search
from reducer.system.text import clip

PATIENCE_SECONDS = 0.05
"""The CPU time for which a process runs the kernel in Python. Most need a millisecond, or else more than a second."""


class Runner:
    """Runs the kernel's one entry point. `machine_code` is None until it has been loaded."""

    def __init__(self, patience: float = PATIENCE_SECONDS) -> None:
        self._patience = patience
        self.machine_code: Callable[[int], int] | None = None

    def __call__(self, search: Search) -> int:
        if self.machine_code is not None:
            return self.machine_code(ctypes.addressof(search))
        start = time.thread_time()
        status = kernel.run(search)
        self._patience -= time.thread_time() - start
        if self._patience < 0:
            self.load()
        return status

    def load(self) -> bool:
        """Load the machine code, or compile it. If that fails, Python goes on with the search."""
        try:
            from reducer.search.boards.compiler import machine_code

            self.machine_code = machine_code()
        except Exception as error:
            self._patience = math.inf
            cause = clip(" ".join(f"{type(error).__name__}: {error}".split()), 200)
            logging.getLogger("reducer").warning(f"numba failed ({cause}), so the search on whole boards is slow")
        return self.machine_code is not None
