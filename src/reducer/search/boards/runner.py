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

PATIENCE_SECONDS, _SHARE = 0.05, 0.1
"""The kernel may take this share of the CPU time in Python, and so many seconds more. The short endings of a batch stay
within that, and are spared numba's start-up and its 120 MB."""


class Runner:
    """Runs the kernel's one entry point. `machine_code` is None until it has been loaded."""

    def __init__(self, patience: float = PATIENCE_SECONDS) -> None:
        self._patience = self._left = patience
        self._paused = 0.0
        self.machine_code: Callable[[int], int] | None = None

    def __call__(self, search: Search) -> int:
        if self.machine_code is not None:
            return self.machine_code(ctypes.addressof(search))
        start = time.process_time()
        left = min(self._patience, self._left + _SHARE * (start - self._paused))
        status = kernel.run(search)
        self._paused = time.process_time()
        self._left = left - (self._paused - start)
        if self._left < 0:
            self.load()
        return status

    def load(self) -> bool:
        """Load the machine code, or compile it. If that fails, Python goes on with the search."""
        try:
            from reducer.search.boards.compiler import machine_code

            self.machine_code = machine_code()
        except Exception as error:
            self._patience = self._left = math.inf
            cause = clip(" ".join(f"{type(error).__name__}: {error}".split()), 200)
            logging.getLogger("reducer").warning(f"numba failed ({cause}), so the search on whole boards is slow")
        return self.machine_code is not None
