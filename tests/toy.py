"""A toy reduction for testing the machinery around the search: a plug-in whose games have one piece."""

import textwrap
import time
from pathlib import Path

import psutil

from reducer.partition import Instance

YES = Instance([4, 4, 5, 4, 4, 5], name="yes")
NO = Instance([4, 4, 4, 4, 4, 6], name="no")

_TEXT = '''
import ctypes, itertools, os, signal, subprocess, sys, time
from pathlib import Path

HERE = Path(__file__).parent


def stick():
    """Hang in native code that holds the interpreter lock and survives every polite signal."""
    signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    ctypes.PyDLL(None).sleep(120)


def reduce(numbers, target):
    with open(HERE / "calls", "a") as calls:
        print(target, os.getpid(), file=calls)
    yes = any(sum(triple) == target for triple in itertools.combinations(numbers, 3))
    game = dict(width=4, height=4, rows=[], pieces="I", k=1 if yes else 2)
{inside}
    return game

{after}
'''


def plugin(folder, inside="", after=""):
    """Write the plug-in, with more code `inside` reduce and `after` it. It is right for s of 1 and 2."""
    path = Path(folder) / "plugin.py"
    path.write_text(_TEXT.format(inside=textwrap.indent(textwrap.dedent(inside), "    "), after=textwrap.dedent(after)))
    return path


def triple(number):
    """A YES whose target is 3 x `number`."""
    return Instance([number] * 3, name=f"triple-{number}")


def calls(folder):
    """The target and the process of each call of reduce so far."""
    path = Path(folder) / "calls"
    return [tuple(map(int, line.split())) for line in path.read_text().splitlines()] if path.exists() else []


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
