"""The command line: arguments and printing only. Commands import the library late, so that --help is quick."""

import contextlib
import importlib
import logging
import os
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from reducer.cli.common import BAD_INPUT, INTERRUPTED, UNDECIDED, warn
from reducer.errors import InputError
from reducer.version import __version__

_MODULES = "verify solve reduce search check show generate export hunt matrix explain experiments report sg"


def _version(asked: bool) -> None:
    if asked:
        print(f"reducer {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Test hardness proofs by running them.

    Exit codes: 1 a mismatch, 2 bad input, 3 something undecided, 0 all decided and agreed.
    """


class _Warnings(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        warn(record.getMessage())


def _app() -> typer.Typer:
    app = typer.Typer(callback=_root, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
    for module in _MODULES.split():
        app.add_typer(importlib.import_module(f"reducer.cli.{module}").app)
    return app


def _head_start(arguments: Sequence[str]) -> contextlib.AbstractContextManager[None]:
    """The first worker of `verify` loads while the arguments are still being parsed, which takes about as long."""
    if list(arguments[:1]) != ["verify"] or "--help" in arguments:
        return contextlib.nullcontext()
    from reducer.runs.workers import head_start

    return head_start("reducer.runs.job", "reducer.search")


def run(arguments: Sequence[str]) -> int:
    """Run one command and return its exit code. A failure of the program is 3, since 1 would read as a mismatch."""
    logging.getLogger("reducer").handlers = [_Warnings()]
    try:
        with _head_start(arguments):
            command = typer.main.get_command(_app())
            with command.make_context("reducer", list(arguments) or ["--help"]) as context:
                command.invoke(context)
        sys.stdout.flush()
    except typer.Exit as stop:
        return stop.exit_code
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except typer.TyperException as error:
        warn(error.format_message())
        return BAD_INPUT
    except InputError as error:
        warn(error)
        return BAD_INPUT
    except BrokenPipeError:  # the reader has gone, as `head` does; keep the flush at exit quiet too
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return UNDECIDED
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error)
        return BAD_INPUT if error.filename else UNDECIDED
    except Exception as error:
        if os.environ.get("REDUCER_TRACEBACK"):
            sys.excepthook(type(error), error, error.__traceback__)
        warn(f"the program failed: {type(error).__name__}: {error} (REDUCER_TRACEBACK=1 shows where)")
        return UNDECIDED
    return 0


def main() -> NoReturn:
    sys.exit(run(sys.argv[1:]))
