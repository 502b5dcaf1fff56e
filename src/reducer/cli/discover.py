"""`reducer discover`."""

import sys
from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from reducer.cli.common import Force, Json, Status, WorkerMemory, claim, positive, withdraw
from reducer.cli.prove import tell_and_store
from reducer.discover import Aim, Discovery, Theorem
from reducer.discover.catalogue import Catalogue
from reducer.discover.locks import obstacle
from reducer.discover.standings import standings
from reducer.errors import InputError
from reducer.report.discoveries import NOT_EASY, headline, table_paths, write_table
from reducer.report.theorem import write_theorem
from reducer.system.outputs import careful
from reducer.system.text import counted

app = typer.Typer()

_FILES = ("scheme.toml", "proof.json.gz", "proof.html")


@app.command()
def discover(
    pieces: Annotated[str | None, typer.Option(metavar="LETTERS", help="Use only these, such as OTJL.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Go through all 127 sets, and resume from --out.")] = False,
    rules: Annotated[str, typer.Option(help="hard-drop, srs or instantaneous.")] = "hard-drop",
    objective: Annotated[str, typer.Option(help="rows for clearing, or pieces for survival.")] = "rows",
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Write the schemes, proofs and pages here.")] = None,
    force: Force = False,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="S", callback=positive, help="Search for up to so many seconds.  [default: two rounds]"),
    ] = None,
    memory: WorkerMemory = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=1_000, help="Searches at once.  [default: one per core]")
    ] = None,
    seed: Annotated[int, typer.Option(help="For the order of the floors.")] = 0,
    json: Json = False,
) -> None:
    """Find a reduction that uses only some pieces, and prove it. Exit 0 if proved, and 3 if none was found."""
    if every == (pieces is not None):
        raise InputError("give either --pieces, such as --pieces OTJL, or --all")
    aim = Aim(pieces, rules, objective, seed)
    paths = _claim(aim, out, force)
    discovery = Discovery(aim, out, (lambda line: None) if json else lambda line: print(line, file=sys.stderr))
    try:
        discovery.run(timeout=timeout, memory=memory, jobs=jobs)
    except KeyboardInterrupt:
        discovery.stopped = "interrupted"
        if discovery.theorems:
            _finish(discovery, paths, json)
        raise
    status = Status(undecided=not discovery.theorems or (every and discovery.stopped is not None))
    _finish(discovery, paths, json)
    status.exit()


def _claim(aim: Aim, out: Path | None, force: bool) -> list[Path]:
    """The files that are written at the end."""
    if out is None:
        return []
    paths = [out / name for name in _FILES] if aim.pieces else table_paths(aim, out)
    claim(force, [], *paths, *(() if aim.pieces else Catalogue(aim, out).paths()))
    return paths


def _finish(discovery: Discovery, paths: list[Path], json: bool) -> None:
    aim, theorem = discovery.aim, next(iter(discovery.theorems.values()), None)
    lines = _all_sets(discovery) if not aim.pieces else _found(aim, theorem) if theorem else _not_found(discovery)
    tell_and_store(_record(discovery, theorem) if json else None, lines, partial(_store, discovery, theorem, paths))


def _store(discovery: Discovery, theorem: Theorem | None, paths: list[Path]) -> list[Path]:
    if not paths:
        return []
    if not (aim := discovery.aim).pieces:
        return write_table(discovery, paths[0].parent)
    with careful().answering(aim.pieces, aim.rules, aim.objective):
        if theorem is None:
            withdraw(*paths)
            return []
        scheme, proof, page = paths
        theorem.write(scheme, proof)
        write_theorem(theorem.conclusion(), html=page, reduction=scheme, certificate=proof)
    return paths


def _found(aim: Aim, theorem: Theorem) -> Iterator[str]:
    design = theorem.design
    yield f"{aim.pieces} under {aim.rules}, {aim.goal}: proved, with the pieces {' '.join(theorem.pieces)}"
    yield "  The bucket, from its floor up:"
    wall = design.wall * max(1, 2 // len(design.wall))
    for height, row in reversed(list(enumerate(design.floor + wall))):
        yield f"    #{row}#" + "  repeats" * (height >= len(design.floor))
    yield f"  The block for a number a: {design.block}"
    ending = [f"the closer {design.closer} for each bucket"] if design.closer else []
    if ending := ending + [f"the shaft's {' and '.join(theorem.lock.keys)}"] * bool(theorem.lock.keys):
        yield f"  After the blocks: {', then '.join(ending)}"
    yield f"  Theorem. {theorem.statement}"
    yield "  The independent checker has accepted the proof."


def _not_found(discovery: Discovery) -> Iterator[str]:
    yield f"{discovery.aim.pieces} under {discovery.aim.rules}, {discovery.aim.goal}: not found"
    yield from (f"  {_reason(discovery)}", f"  {NOT_EASY}")


def _reason(discovery: Discovery) -> str:
    aim, searched = discovery.aim, discovery.checkpoint.searched
    if why := obstacle(aim, aim.pieces or ""):
        return f"No scheme of this kind can exist: {why}."
    said = "No search was finished."
    if efforts := searched.values():
        floors, widest = sum(each.floors for each in efforts), max(each.widest for each in efforts)
        letters = ", ".join(searched) if aim.pieces else counted(len(searched), "set of letters", "sets of letters")
        said = f"Searched {counted(floors, 'floor')}, up to {widest} columns wide, for blocks of {letters}."
        if unproved := sum(len(each.unproved) for each in efforts):
            said += f" The prover could not prove {counted(unproved, 'candidate')}."
    return f"{said} " + (
        f"Stopped: {discovery.stopped}." if discovery.stopped else "A longer --timeout searches further."
    )


def _all_sets(discovery: Discovery) -> Iterator[str]:
    yield f"{headline(discovery)}."
    for pieces in sorted(theorems := discovery.theorems, key=lambda pieces: (len(pieces), pieces)):
        yield f"  {pieces:5} {theorems[pieces].design.block}"
    yield from (f"  {_reason(discovery)}", f"  {NOT_EASY}")


def _record(discovery: Discovery, theorem: Theorem | None) -> dict[str, Any]:
    aim = discovery.aim
    record = asdict(aim) | {"answer": "proved" if theorem else "unknown", "stopped": discovery.stopped}
    record["searched"] = {letters: each.floors for letters, each in discovery.checkpoint.searched.items()}
    if not aim.pieces:
        rows = standings(aim, discovery.theorems)
        return record | {"covered": sum(bool(row.by) for row in rows), "sets": [row._asdict() for row in rows]}
    if not theorem:
        return record | {"theorem": None, "reason": _reason(discovery)}
    found = {"uses": theorem.pieces, "design": asdict(theorem.design), "keys": theorem.lock.keys}
    return record | found | {"scheme": theorem.text, "theorem": theorem.statement, "reason": None}
