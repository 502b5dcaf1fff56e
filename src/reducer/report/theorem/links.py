"""A report and the page of its proof point to each other. Whatever writes the report sets both links."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from reducer.report.document import Link
from reducer.report.html import html
from reducer.report.theorem.argument import proof_document
from reducer.report.theorem.claim import ProvedScheme
from reducer.system.outputs import careful

PAGE = "proof.html"

_BACK = Link("Back to the report of the run", "report.html")
_ANCHOR = f'<a href="{_BACK.file}">{_BACK.text}</a>'.encode()


@contextlib.contextmanager
def linked(theorem: ProvedScheme | None, folder: Path, out: Path) -> Iterator[Link | None]:
    """The link for the report of `folder`, which is written into `out` meanwhile. Then that page is written too."""
    outputs, page = careful(), _page(theorem, folder, out) if theorem else None
    yield Link("Read the proof.", page.name) if page else None
    if theorem and page and (not page.exists() or outputs.owns(page)):
        with outputs.writing(page) as file:
            file.write(html(proof_document(theorem, _BACK)).encode())
    for other in sorted(out.glob("proof*.html")):
        if other == page or not outputs.owns(other) or _ANCHOR not in (text := other.read_bytes()):
            continue
        if other.name == PAGE:  # it may have been asked for, so only its link goes
            with outputs.writing(other) as file:
                file.write(text.replace(_ANCHOR, b""))
        else:
            outputs.withdraw([other])


def _page(theorem: ProvedScheme, folder: Path, out: Path) -> Path:
    """`reducer prove` writes a run's reports again when it changes the PAGE beside them. Anywhere else, and where that
    name is taken, the page is named by its fingerprint, so that no other proof can come to stand in its place."""
    page = out / PAGE
    free = not page.exists() or theorem.is_on(page)
    return page if free and out.resolve() == folder.resolve() else out / f"proof-{theorem.fingerprint}.html"
