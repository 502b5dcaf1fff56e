"""A scheme's proof for people: its lemmas, invariant and cases with pictures, as HTML and as LaTeX."""

from pathlib import Path

from reducer.errors import InputError
from reducer.prove import Conclusion
from reducer.report.theorem import argument, output
from reducer.system.outputs import write_text

__all__ = ["write_theorem"]


def write_theorem(conclusion: Conclusion, *, html: str | Path | None = None, latex: str | Path | None = None) -> None:
    """Write the proof to either file or both. Raises InputError unless the scheme was proved."""
    if conclusion.answer != "proved":
        raise InputError(f"{conclusion.scheme.name} was not proved, so there is no proof to write")
    paper = argument.paper(conclusion)
    for path, spell in ((html, output.html), (latex, output.latex)):
        if path is not None:
            write_text(path, [spell(paper)])
