"""`reducer hunt`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from reducer.budget import DEFAULT_TIMEOUT
from reducer.cli.common import Json, Memory, Rules, Status, print_json
from reducer.cli.reduce import ReductionName, Scale
from reducer.text import counted, printable

if TYPE_CHECKING:
    from reducer.experiments.hunting import Hunt
    from reducer.verify import Result

app = typer.Typer()

_MARGIN_ROWS = 6
_MOST_ROWS = 120
_MOST_LISTED = 10


@app.command()
def hunt(
    name: ReductionName = "dhl2002",
    rules: Rules = None,
    scale: Scale = "minimal",
    timeout: Annotated[float, typer.Option(metavar="S", max=1e9, help="Seconds for the whole hunt.")] = DEFAULT_TIMEOUT,
    memory: Memory = 2000,
    count: Annotated[int | None, typer.Option(metavar="N", min=1, help="Stop after this many instances.")] = None,
    seed: Annotated[int, typer.Option(help="For the random instances.")] = 0,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the mismatch, its game and its play.")] = None,
    json: Json = False,
) -> None:
    """Look for the smallest instance on which a reduction is wrong."""
    from rich.console import Console
    from rich.text import Text

    from reducer.experiments.findings import hunt_to_dict, save_hunt
    from reducer.experiments.hunting import hunt as run_hunt
    from reducer.verify import Options

    options = Options(reduction=name, rules=rules, scale=scale, timeout=timeout, memory=memory)
    if out is not None:
        out.mkdir(parents=True, exist_ok=True)
    with Console(stderr=True).status("hunting") as spinner:

        def progress(result: "Result") -> None:
            spinner.update(Text(f"hunting: {result.name}: {result.kind or result.verdict}"))

        found = run_hunt(options, count=count, seed=seed, progress=progress)
    if json:
        print_json(hunt_to_dict(found))
    else:
        print("\n".join(map(printable, _lines(found))))
    if out is not None:
        paths = save_hunt(found, out)
        if not json:
            print(f"\nSaved {', '.join(map(printable, paths))}")
    Status(mismatch=found.verdict == "mismatch", undecided=found.verdict == "undecided").exit()


def _lines(found: "Hunt") -> Iterator[str]:
    from reducer.reductions.reduction import title

    heading = title(found.reduction, found.reconstruction) + (f" under {found.rules}" if found.rules else "")
    if (result := found.mismatch) is None:
        yield f"{heading}: no mismatch in {found.seconds:.0f} s."
    else:
        yield f"{heading}: MISMATCH {result.kind}"
        yield from _mismatch(found, result)
    if found.covered:
        yield from ("", "Agreed:" if result else "Agreed, which is evidence and not a proof:")
    for row in found.covered:
        whole = "" if row.up_to is None else f", with every ascending one up to T = {row.up_to}"
        count = counted(row.agreed, f"{row.answer.upper()} instance")
        yield f"  s = {row.s}: {count}, the largest T = {row.largest_target}{whole}"
    if found.undecided:
        yield from ("", f"Undecided: {counted(len(found.undecided), 'instance')}")
        yield from (f"  {result.name}: {result.reason}" for result in found.undecided[:_MOST_LISTED])
    if len(found.undecided) > _MOST_LISTED:
        yield "  ... and larger ones, which --json lists"
    if not (result or found.covered or found.undecided):
        yield "The time ran out before any instance was decided."


def _mismatch(found: "Hunt", result: "Result") -> Iterator[str]:
    from reducer.experiments.suspects import MOST_GROUPS

    scaled = f" (multiplied by {result.scale} for the construction)" if result.scale > 1 else ""
    yield f"  {result.name}{scaled}: {result.reason}."
    if found.smallest:
        yield f"  It is the smallest: every smaller ascending instance of up to {MOST_GROUPS} groups was decided."
    else:
        yield "  It is the smallest found; some smaller instances were not reached or stayed undecided."
    if found.diagnosis is not None:
        yield f"  {found.diagnosis.text}"
    if (other := found.map_fault) is not None:
        yield f"  Also {other.kind} on {other.name}: {other.reason}."
    piece = found.diagnosis.piece if found.diagnosis else None
    if result.kind == "no-became-yes":
        yield from _pictures(result, piece)
    elif result.kind == "yes-became-no" and (alive := result.tetris.alive)[1:]:
        first = max(0, len(alive) - _MOST_LISTED)
        yield f"  States alive after pieces {first} to {len(alive)}: {' '.join(map(str, alive[first:]))} 0"


def _pictures(result: "Result", piece: int | None) -> Iterator[str]:
    """The cheating play: around `piece`, and at its fullest."""
    from reducer.draw import Picture

    game, play = result.tetris.game, result.tetris.play
    if game is None or play is None:
        return
    if piece is not None and (cells := play[piece - 1].cells):
        heights = [y for _, y in cells]
        rows = range(min(heights) - _MARGIN_ROWS, max(heights) + _MARGIN_ROWS + 1)
        yield from ("", *Picture(game, play, piece, rows).text().partition("\nqueue:")[0].splitlines()[1:])
    top = len(game.rows) + 4
    yield from ("", "The cheating play, which the checker has replayed, at its fullest:")
    yield from Picture(game, play, rows=range(top - _MOST_ROWS, top)).text().splitlines()
