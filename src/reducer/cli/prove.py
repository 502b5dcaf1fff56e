"""`reducer prove`, and the part of `reducer check` that takes a scheme."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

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
    warn,
    withdraw,
)
from reducer.system.budget import DEFAULT_TIMEOUT, Budget, OutOfBudget
from reducer.system.outputs import careful
from reducer.system.text import clip, printable

if TYPE_CHECKING:
    from reducer.prove import Conclusion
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
    from reducer.prove import scheme_of, write_proof
    from reducer.prove.prover import Prover
    from reducer.tetris import Variant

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
    if not json:
        print("\n".join(map(printable, _words(conclusion))), flush=True)
    written: list[str] = []
    try:
        with careful().answering(scheme):
            if conclusion.answer == "proved" and conclusion.proof:
                if certificate:
                    write_proof(conclusion.proof, certificate)
                if html or latex:
                    from reducer.report.theorem import write_theorem

                    write_theorem(conclusion, html=html, latex=latex, reduction=name, certificate=certificate)
                written = [str(path) for path in outputs]
            else:
                withdraw(*outputs)
    finally:
        if json:
            print_json(conclusion.record() | {"files": written})
    for path in () if json else written:
        print(printable(f"  Wrote {path}."))
    if outputs:
        from reducer.report import renew_reports

        careful().force = False  # that was given for the proof's own files
        for error in renew_reports(outputs):
            warn(f"the report beside the proof was not renewed: {error}")
    status.exit()


def _words(conclusion: "Conclusion") -> list[str]:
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


def is_scheme(name: str) -> bool:
    from reducer.schemes.files import BUILT_IN

    return name.lower().endswith(".toml") or (name in BUILT_IN and not Path(name).is_file())


def check_scheme(name: str, certificate: str, variant: "Variant", budget: Budget, json: bool) -> None:
    """A built-in scheme and a file are both read without the code of reductions or of the prover."""
    from reducer.check.scheme import check_proof
    from reducer.check.scheme.judge import read_proof
    from reducer.schemes import built_in, read_scheme

    scheme = (read_scheme(name) if name.lower().endswith(".toml") else built_in(name)).under(variant)
    record: dict[str, Any]
    try:
        with budget.enforced(reading=True):
            proof = read_proof(certificate)
        with budget.enforced():
            judgement = check_proof(scheme, proof, timeout=budget.timeout, memory=budget.memory)
    except OutOfBudget as stop:
        record, words = {"answer": "unknown", "proves": None, "reason": str(stop)}, f"the proof is unchecked: {stop}"
    else:
        record = {"answer": "proved" if judgement.proves else "unknown"}
        record |= {field: getattr(judgement, field) for field in ("proves", "fault", "sound", "complete", "theorem")}
        words = f"the proof is accepted. {judgement.theorem}"
        if not judgement.proves:
            words = f"the proof is rejected: {judgement.fault}"
    if json:
        print_json({"reduction": scheme.name, "rules": scheme.rules} | record)
    else:
        print(printable(f"{scheme.name}: {words}"))
    Status(mismatch=record["proves"] is False, undecided=record["proves"] is None).exit()
