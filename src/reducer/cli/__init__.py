"""The command line: arguments and printing only. Only the module of the command that is run is imported."""

import contextlib
import errno
import gc
import importlib
import logging
import os
import re
import sys
from collections.abc import Sequence
from typing import Annotated, Any, NoReturn

import typer
import typer.core

from reducer.cli.common import BAD_INPUT, INTERRUPTED, UNDECIDED, Status, warn
from reducer.errors import InputError
from reducer.system.budget import OutOfBudget
from reducer.system.outputs import Outputs
from reducer.system.streams import guard_streams
from reducer.version import __version__

_CONTENTS = {
    "A study": {
        "generate": "Make 3-Partition instances",
        "verify": "Solve each one directly and as a Tetris game, and compare",
        "report": "Write a run's reports again, or compare several runs",
    },
    "A reduction of your own": {
        "explain": "See its game's regions, counts and lock",
        "hunt": "Look for its smallest counterexample",
        "prove": "Prove it right for every instance",
        "matrix": "Try it under every rule set",
        "discover": "Find a proved one for a set of pieces",
    },
    "One step at a time": {
        "solve": "Decide instances directly",
        "reduce": "Print the game of each instance",
        "search": "Decide games, blind",
        "check": "Check a play, a refutation or a proof",
        "show": "Draw a board or a play",
    },
    "More": {
        "sg": "Sprague-Grundy values of impartial games",
        "list": "The built-in reductions and rule sets",
        "convert": "Write instances in another format",
        "export": "Write a model for other solvers",
        "check-drat": "Check the DRAT proof of a NO instance",
        "climb": "Search for the instance that costs an engine most",
        "sweep": "Measure answers and effort across sizes",
    },
}
"""The commands as `--help` lists them: by what people do, the most needed first."""

_COMMANDS = [name for commands in _CONTENTS.values() for name in commands]
_MODULES = {
    "list": "reduce",
    "convert": "generate",
    "check-drat": "solve",
    "climb": "experiments",
    "sweep": "experiments",
}
"""Of the commands that are not in a module of their own name."""

_WANTED = {
    r"^Invalid value for '([^']*)'(?: / '[^']*')*: (?:Input should|must) be": r"\1 must be",
    r"a valid integer.*": "a whole number in digits, such as 2",
    r"a (?:valid|finite) number.*": "a number in digits, such as 2.5",
    "greater than or equal to": "at least",
    "less than or equal to": "at most",
}


def _version(asked: bool) -> None:
    if asked:
        print(f"reducer {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Test hardness proofs by running them.

    `reducer verify` alone runs the bundled instances. `reducer COMMAND --help` has each command's options.

    Exit codes: 1 a mismatch, 2 bad input, 3 something undecided, 0 all decided and agreed.
    """


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


class _Contents(typer.core.TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, commands in _CONTENTS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:10}", line) for name, line in commands.items()])


def _app(word: str) -> typer.Typer:
    """With the command that `word` names. For a word that names none it has them all, to suggest the nearest."""
    app = typer.Typer(
        cls=_Contents, callback=_root, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    names = [word] if word in _COMMANDS else [] if word in ("--help", "--version") else _COMMANDS
    for module in {_MODULES.get(name, name) for name in names}:
        app.add_typer(importlib.import_module(f"reducer.cli.{module}").app)
    return app


def _head_start(arguments: Sequence[str]) -> contextlib.AbstractContextManager[None]:
    """A command's first worker loads while the command itself does, which takes about as long."""
    plugin = any(word.lower().endswith((".py", ".toml")) for word in arguments)
    if "--help" in arguments or not (arguments[0] == "verify" or (arguments[0] == "explain" and plugin)):
        return contextlib.nullcontext()
    from reducer.runs.workers import head_start

    return head_start("reducer.runs.job", "reducer.search" if arguments[0] == "verify" else "reducer.runs.provenance")


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit code. A mismatch that was found stays 1, whatever fails afterwards."""
    logging.getLogger("reducer").handlers = [_Warnings()]
    Status.latest = None
    try:
        code = _invoke(arguments or ["--help"])
    except (KeyboardInterrupt, typer.Abort):
        with contextlib.suppress(OSError):
            sys.stdout.flush()
        return INTERRUPTED
    except Exception as error:
        code = _failed(error)
    try:
        sys.stdout.flush()
    except OSError as error:
        if not _reader_gone(error):
            code = _first(code, _failed(error))
    return code


def _invoke(arguments: Sequence[str]) -> int:
    try:
        with _head_start(arguments), Outputs().in_charge():
            command = typer.main.get_command(_app(arguments[0]))
            with command.make_context("reducer", list(arguments)) as context:
                command.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    return 0


def _failed(error: Exception) -> int:
    """Say what ended a command. A failure of the program is 3, since 1 would read as a mismatch."""
    code = BAD_INPUT
    if isinstance(error, typer.TyperException):
        warn(_usage(error))
    elif isinstance(error, InputError):
        warn(error)
    elif isinstance(error, OutOfBudget):
        warn(f"undecided: {error}")
        code = UNDECIDED
    elif _reader_gone(error):
        code = UNDECIDED
    elif isinstance(error, OSError):
        warn(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
        code = BAD_INPUT if error.filename else UNDECIDED
    elif isinstance(error, MemoryError):
        warn("the system has no more memory")
        code = UNDECIDED
    else:
        if os.environ.get("REDUCER_TRACEBACK"):
            sys.excepthook(type(error), error, error.__traceback__)
        warn(f"the program failed: {type(error).__name__}: {error} (REDUCER_TRACEBACK=1 shows where)")
        code = UNDECIDED
    return _first(code, Status.latest.code if Status.latest else 0)


def _usage(error: typer.TyperException) -> str:
    """What an option wants, in our own words. typer passes on those of the library that validates for it."""
    message = error.format_message()
    for theirs, ours in _WANTED.items():
        message = re.sub(theirs, ours, message)
    return message


def _first(*codes: int) -> int:
    """The exit codes 1, 2 and 3 outrank one another in that order."""
    return min(filter(None, codes), default=0)


def _reader_gone(error: Exception) -> bool:
    """As with `| head`, which is no fault to report."""
    return isinstance(error, OSError) and error.errno == errno.EPIPE


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    guard_streams()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or NumPy starts a thread for each core, and they spin
    gc.set_threshold(20_000)  # at the usual 700, the collector takes a fifth of the time that imports do
    code = run(sys.argv[1:] if arguments is None else arguments)
    gc.freeze()  # the interpreter's exit would walk every object again
    sys.exit(code)
