"""A scheme's proof for people: its lemmas, invariant and cases with pictures, as HTML and as LaTeX."""

from pathlib import Path
from typing import TYPE_CHECKING

from reducer.errors import InputError
from reducer.report.html import html as as_html
from reducer.report.latex import latex as as_latex
from reducer.report.theorem.argument import proof_document
from reducer.report.theorem.claim import ProvedScheme
from reducer.system.outputs import write_text

if TYPE_CHECKING:
    from reducer.prove import Conclusion

__all__ = ["write_theorem"]


def write_theorem(
    conclusion: "Conclusion",
    *,
    html: str | Path | None = None,
    latex: str | Path | None = None,
    reduction: str | Path | None = None,
    certificate: str | Path | None = None,
) -> None:
    """Write the proof to either file or both. Raises InputError unless the scheme was proved.

    `reduction` and `certificate` are the files of the scheme and of its proof, for the command that checks it again.
    """
    scheme, proof = conclusion.scheme, conclusion.proof
    if conclusion.answer != "proved" or proof is None:
        raise InputError(f"{scheme.name} was not proved, so there is no proof to write")
    document = proof_document(
        ProvedScheme(scheme, proof, conclusion.judgement, str(reduction or scheme.name), certificate)
    )
    if html is not None:
        write_text(html, [as_html(document)])
    if latex is not None:
        write_text(latex, [as_latex(document)])
