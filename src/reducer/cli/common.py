"""What every command shares: exit codes, printing, and options."""

import json
import shlex
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, ClassVar, NoReturn, TypeVar

import typer

from reducer.errors import InputError, Skipped
from reducer.system.budget import Budget
from reducer.system.outputs import Outputs, careful
from reducer.system.text import printable

T = TypeVar("T")

MISMATCH, BAD_INPUT, UNDECIDED, INTERRUPTED = 1, 2, 3, 130

_READ_AHEAD_SECONDS = 0.005


def positive(value: float | None) -> float | None:
    if value is not None and not 0 < value < 1e9:
        raise typer.BadParameter("must be more than 0 and less than 1e9")
    return value


Json = Annotated[bool, typer.Option("--json", help="Print one JSON object per line and nothing else.")]
Rules = Annotated[
    str | None, typer.Option(help="Play by this rule set: instantaneous, hard-drop, srs, 20g, or your own FILE.toml.")
]
EntryOption = Annotated[str | None, typer.Option("--entry", help="Where a piece enters: centre or anywhere.")]
LossOption = Annotated[str | None, typer.Option("--loss", help="Judge the limit after-clear or before-clear.")]
Hold = Annotated[bool | None, typer.Option("--hold/--no-hold", help="Let the player keep one piece in reserve.")]
Without = Annotated[
    list[str] | None, typer.Option(metavar="STEP,...", help="Switch these steps of the search off. May be repeated.")
]
Timeout = Annotated[float, typer.Option(metavar="S", callback=positive, help="Seconds before the answer is unknown.")]
Memory = Annotated[
    float | None, typer.Option(metavar="MB", callback=positive, help="Megabytes before the answer is unknown.")
]
WorkerMemory = Annotated[
    float | None,
    typer.Option(
        metavar="MB", callback=positive, help="Megabytes for each worker.  [default: its share of the machine's]"
    ),
]
Force = Annotated[
    bool, typer.Option("--force", help="Also replace files that reducer did not write, or that were edited.")
]


def claim(force: bool, inputs: Iterable[str | Path | None], *paths: Path | None) -> Outputs:
    """Before the work: the command reads `inputs`, and will write `paths`. Raises InputError if it could not."""
    outputs = careful()
    outputs.force = force
    outputs.spare(inputs)
    outputs.claim(*paths)
    return outputs


def typed_command(context: typer.Context) -> str:
    """The command line, rebuilt from its arguments and the options that differ from their defaults."""
    words = context.command_path.split()
    for parameter in context.command.params:
        value, flag = context.params[parameter.name or ""], parameter.opts[0]
        if value is False and parameter.default is not False:
            words += parameter.secondary_opts[:1]
        elif value and value != parameter.default and flag != "--force":
            for item in value if isinstance(value, list | tuple) else [value]:
                words += [flag] * flag.startswith("-") + [str(item)] * (item is not True)
    return shlex.join(words)


def withdraw(*paths: Path | None) -> None:
    """These were claimed, but the new answer has no such files, so those of an earlier one go."""
    for path in careful().withdraw(paths):
        warn(f"{path} was outdated, and has been removed")


def read_within(items: Iterable[T], sources: Iterable[str], timeout: float, memory: float | None) -> Iterator[T]:
    """The items of a reader, each read within the limits. Small ones are read a few at a time. Raises OutOfBudget."""
    remaining, found, ended = iter(items), list[T](), False
    piped = any(source == "-" or Path(source).is_fifo() for source in sources)  # to wait for a pipe is no work
    while not ended:
        try:
            with (budget := Budget(None if piped else timeout, memory)).enforced(reading=True):
                for item in remaining:
                    found.append(item)
                    if piped or budget.elapsed > _READ_AHEAD_SECONDS:
                        break
                else:
                    ended = True
        except Exception:
            yield from found
            raise
        while found:
            yield found.pop(0)


def warn(message: object) -> None:
    print(f"reducer: {printable(message)}", file=sys.stderr)


def print_lines(lines: Iterable[object]) -> None:
    print("\n".join(map(printable, lines)), flush=True)


def print_json(record: object) -> None:
    print(json.dumps(record), flush=True)


@dataclass
class Status:
    """What has happened in a command so far, and the exit code that follows from it.

    The `latest` one still counts if its command ends in an error, so set a field before printing what it stands for.
    """

    latest: "ClassVar[Status | None]" = None

    mismatch: bool = False
    bad_input: bool = False
    undecided: bool = False
    refused: int = 0
    skipped: int = 0

    def __post_init__(self) -> None:
        Status.latest = self

    def refuse(self, error: InputError) -> None:
        """Report what cannot run. Of the instances that a reduction skips, which are no fault, only the first."""
        if not isinstance(error, Skipped):
            self.bad_input, self.refused = True, self.refused + 1
            warn(error)
            return
        if not self.skipped:
            warn(f"{error}; it is skipped, as any like it will be")
        self.skipped += 1

    def good(self, items: Iterable[T | InputError]) -> Iterator[T]:
        """The items that could be read; each fault is reported on the way."""
        for item in items:
            if isinstance(item, InputError):
                self.refuse(item)
            else:
                yield item

    @property
    def code(self) -> int:
        return MISMATCH if self.mismatch else BAD_INPUT if self.bad_input else UNDECIDED * self.undecided

    def exit(self) -> NoReturn:
        raise typer.Exit(self.code)
