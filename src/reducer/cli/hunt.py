"""`reducer hunt`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.text import Text

from reducer import verify
from reducer.cli.common import (
    EntryOption,
    Force,
    Hold,
    Json,
    LossOption,
    Memory,
    Rules,
    Status,
    claim,
    print_json,
    print_lines,
    warn,
)
from reducer.cli.reduce import ReductionName, Scale, typed_reduction
from reducer.compare.options import Options
from reducer.counterexamples.suspects import MOST_GROUPS
from reducer.diagnosis.facts import Diagnosis
from reducer.diagnosis.labels import labelled
from reducer.diagnosis.layout import lay_out
from reducer.reductions.reduction import title
from reducer.system.budget import DEFAULT_TIMEOUT
from reducer.system.outputs import careful
from reducer.system.text import counted, printable
from reducer.verify import Result
from reducer.verify.findings import SAVED, hunt_to_dict, save_hunt
from reducer.verify.hunting import CutShort, Hunt
from reducer.verify.rechecking import certainty

app = typer.Typer()

_MOST_ROWS = 120
_MOST_LISTED = 10


@app.command()
def hunt(
    name: ReductionName = "dhl2002",
    rules: Rules = None,
    entry: EntryOption = None,
    loss: LossOption = None,
    hold: Hold = None,
    scale: Scale = "minimal",
    timeout: Annotated[float, typer.Option(metavar="S", max=1e9, help="Seconds for the whole hunt.")] = DEFAULT_TIMEOUT,
    memory: Memory = 2000,
    count: Annotated[int | None, typer.Option(metavar="N", min=1, help="Stop after this many instances.")] = None,
    seed: Annotated[int, typer.Option(help="For the random instances.")] = 0,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the mismatch, its game and its play.")] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Look for the smallest instance on which a reduction is wrong."""
    reduction = typed_reduction(name, rules, entry, loss, hold)
    options = Options(reduction=reduction, scale=scale, timeout=timeout, memory=memory)
    claim(force, [name, rules], *(out / file for file in SAVED) if out else ())
    interrupted = False
    try:
        with Console(stderr=True).status("hunting") as spinner:

            def progress(result: Result) -> None:
                spinner.update(Text(f"hunting: {result.name}: {result.kind or result.verdict}"))

            found = verify.hunt(options, count=count, seed=seed, progress=progress)
    except CutShort as stop:
        found, interrupted = stop.found, True
    status = Status(mismatch=found.verdict == "mismatch" or found.rejected, undecided=found.verdict == "undecided")
    try:
        if json:
            print_json(hunt_to_dict(found))
        else:
            print_lines(_lines(found))
    finally:
        paths = _save(found, options, out) if out and (found.mismatch or not interrupted) else []
    if paths and not json:
        print(f"\nSaved {', '.join(map(printable, paths))}")
    if interrupted:
        raise KeyboardInterrupt
    status.exit()


def _save(found: Hunt, options: Options, out: Path) -> list[Path]:
    """A counterexample to the same reduction is not outdated by a hunt that found none."""
    reduction, outputs = options.find_reduction(), careful()
    imported = reduction.plugin.sources() if reduction.plugin and reduction.runs_code else []
    with outputs.answering(reduction, options.scale, [path.read_bytes() for path in imported]):
        if found.mismatch is None and outputs.answers(out / SAVED[1]):
            warn(f"{out} keeps the counterexample that an earlier hunt found for this reduction")
            return []
        return save_hunt(found, out)


def _lines(found: Hunt) -> Iterator[str]:
    example = found.example
    heading = title(example.reduction, example.reconstruction) + (f" under {example.played}" if example.played else "")
    if (result := found.mismatch) is None:
        yield f"{heading}: {_headline(found)}"
    else:
        yield f"{heading}: MISMATCH {result.kind}"
        yield from _mismatch(found, result)
    if found.theorem:
        yield f"  {found.theorem}"
    if found.covered:
        yield from ("", "Agreed:" if result or found.theorem else "Agreed, which is evidence and not a proof:")
    for row in found.covered:
        whole = "" if row.up_to is None else f", with every ascending one up to T = {row.up_to}"
        settled = f"; {row.settled:,} won by the forward map, and not found blind" if row.settled else ""
        count = counted(row.agreed, f"{row.answer.upper()} instance")
        yield f"  s = {row.s}: {count}, the largest T = {row.largest_target}{whole}{settled}"
    if found.skipped:
        yield from ("", f"Skipped: {counted(found.skipped, 'instance')} that the reduction does not admit")
    if found.undecided:
        yield from ("", f"Undecided: {counted(len(found.undecided), 'instance')}")
        yield from (f"  {result.name}: {result.reason}" for result in found.undecided[:_MOST_LISTED])
    if len(found.undecided) > _MOST_LISTED:
        yield "  ... and larger ones, which --json lists"
    if not (result or found.covered or found.undecided or found.skipped):
        yield "The time ran out before any instance was decided."


def _headline(found: Hunt) -> str:
    """Finding nothing says little if one of the two directions was never put to the test."""
    seconds = f"in {found.seconds:.0f} s"
    if found.theorem:
        return f"no mismatch {seconds}, and the checker accepted a proof for every size."
    if not found.untested:
        return f"no mismatch {seconds}."
    answers = {"soundness": "NO ", "completeness": "YES "}[found.untested[0]] if len(found.untested) == 1 else ""
    return f"{' and '.join(found.untested).upper()} UNTESTED: no {answers}instance was decided {seconds}."


def _mismatch(found: Hunt, result: Result) -> Iterator[str]:
    scaled = f" (multiplied by {result.scale} for the construction)" if result.scale > 1 else ""
    yield f"  {result.name}{scaled}: {result.reason}."
    if (diagnosis := found.diagnosis) is not None:
        yield from (f"  {text}" for text in [fact.text for fact in diagnosis.facts] or [diagnosis.text])
    if (other := found.map_fault) is not None:
        yield f"  Also {other.kind} on {other.name}: {other.reason}."
    if found.smallest:
        yield f"  It is the smallest: every smaller ascending instance of up to {MOST_GROUPS} groups was decided."
    else:
        yield "  It is the smallest found; some smaller instances were not reached or stayed undecided."
    if said := certainty(result):
        yield f"  {said[0].upper()}{said[1:]}."
    if diagnosis is not None:
        yield from _evidence(result, diagnosis)


def _evidence(result: Result, diagnosis: Diagnosis) -> Iterator[str]:
    """The ledger and the cheating play; or the furthest play; or else the regions whose count is wrong."""
    from reducer.draw import Picture
    from reducer.draw.causes import ledger_lines, piece_lines, region_lines, share_lines

    game, play = result.tetris.game, result.tetris.play
    if game is None:
        return
    if diagnosis.ledger:
        yield from ("", *ledger_lines(diagnosis.ledger))
    if play is not None:
        if diagnosis.piece:
            yield from ("", *piece_lines(game, play, diagnosis.piece))
        top = len(game.rows) + 4
        yield from ("", "The cheating play, which the checker has replayed, at its fullest:")
        yield from Picture(game, play, rows=range(top - _MOST_ROWS, top)).text().splitlines()
    elif (furthest := diagnosis.furthest) and furthest.play:
        yield from ("", "The play that gets furthest" + (", with that cell marked *:" if furthest.cell else ":"))
        yield from piece_lines(game, furthest.play, len(furthest.play), furthest.cell)
    else:
        game = labelled(game, [result.scale * int(number) for number in result.numbers])
        layout = lay_out(game)
        yield from ("", *region_lines(game, layout), "", *share_lines(layout))
