"""`reducer prove`."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from reducer.cli.common import (
    EntryOption,
    Force,
    Hold,
    Json,
    LossOption,
    Memory,
    Rules,
    Status,
    Timeout,
    claim,
    print_json,
    print_lines,
    warn,
    withdraw,
)
from reducer.prove import Conclusion, scheme_of, write_proof
from reducer.prove.prover import Prover
from reducer.system.budget import DEFAULT_TIMEOUT, Budget, OutOfBudget
from reducer.system.outputs import careful
from reducer.system.text import clip
from reducer.tetris import Variant

app = typer.Typer()


@app.command()
def prove(
    name: Annotated[
        str, typer.Option("--reduction", metavar="R", help="A FILE.toml, or a built-in reduction that is a scheme.")
    ] = "dhl2002",
    rules: Rules = None,
    entry: EntryOption = None,
    loss: LossOption = None,
    hold: Hold = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the proof for `reducer check`, in gzip if FILE ends .gz.")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the proof as a page, with pictures.")] = None,
    latex: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the proof as LaTeX with TikZ.")] = None,
    force: Force = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    memory: Memory = None,
    json: Json = False,
) -> None:
    """Prove a scheme right for every instance. Exit 0 if proved, 1 if refuted, and 3 if unknown."""
    outputs = [path for path in (certificate, html, latex) if path is not None]
    claim(force, [name, rules], *outputs)
    budget = Budget(timeout, memory)
    scheme = scheme_of(name, Variant.typed(rules, entry, loss, hold))
    prover = Prover(scheme, budget)
    try:
        with budget.enforced():
            conclusion = prover.run(refute=True)
    except OutOfBudget as stop:
        conclusion = prover.stopped(stop)
    status = Status(mismatch=conclusion.answer == "refuted", undecided=conclusion.answer == "unknown")

    def store() -> list[Path]:
        with careful().answering(scheme):
            if conclusion.answer != "proved" or conclusion.proof is None:
                withdraw(*outputs)
                return []
            if certificate:
                write_proof(conclusion.proof, certificate)
            if html or latex:
                from reducer.report.theorem import write_theorem

                write_theorem(conclusion, html=html, latex=latex, reduction=name, certificate=certificate)
        return outputs

    tell_and_store(conclusion.record() if json else None, _words(conclusion), store)
    if outputs:
        from reducer.report import renew_reports

        careful().force = False  # that was given for the proof's own files
        for error in renew_reports(outputs):
            warn(f"the report beside the proof was not renewed: {error}")
    status.exit()


def tell_and_store(record: dict[str, Any] | None, lines: Iterable[str], store: Callable[[], list[Path]]) -> None:
    """Print an answer as a `record` or else as `lines`, and `store` its files. Each is done even if the other fails."""
    written: list[Path] = []
    try:
        if record is None:
            print_lines(lines)
    finally:
        try:
            written = store()
        finally:
            if record is not None:
                print_json(record | {"files": [*map(str, written)]})
    if record is None and written:
        print_lines(f"  Wrote {path}." for path in written)


def _words(conclusion: Conclusion) -> list[str]:
    scheme, found = conclusion.scheme, conclusion.counterexample
    lines = [f"{scheme.name} under {scheme.rules}: {conclusion.answer} ({conclusion.seconds:.1f} s)"]
    if conclusion.answer == "proved":
        return [*lines, f"  Theorem. {conclusion.theorem}", "  The independent checker has accepted the proof."]
    if found:
        lines.append(f"  {found.target}: {clip(' '.join(map(str, found.numbers)), 2000)}: {found.reason}.")
    lines.append(f"  The proof fails at {conclusion.reason}.")
    if conclusion.theorem:
        lines.append(f"  It is proved {'sound' if conclusion.sound else 'complete'}. {conclusion.theorem}")
    elif not found:
        lines.append("  Neither half is proved.")
    return lines if found else [*lines, "  No counterexample was found; `reducer hunt` can look for longer."]
