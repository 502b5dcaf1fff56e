"""Ctrl-C inside PySAT, which takes the signal over and turns it into an error of its own."""

import contextlib
import signal
from collections.abc import Iterator


@contextlib.contextmanager
def interruptible() -> Iterator[None]:
    """Raise KeyboardInterrupt in place of that error, and leave the next Ctrl-C working.

    PySAT jumps out of its signal handler, so that the handler stays installed and the signal stays blocked.
    """
    try:
        yield
    except Exception as error:
        if "keyboard interrupt" not in str(error):
            raise
        signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT) or signal.SIG_DFL)
        if hasattr(signal, "pthread_sigmask"):
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        raise KeyboardInterrupt from None
