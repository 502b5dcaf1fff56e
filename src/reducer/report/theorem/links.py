"""A report and the page of its proof point to each other. Whatever writes the report sets both links."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from reducer.report.document import Link
from reducer.report.html import html
from reducer.report.theorem.argument import proof_document
from reducer.report.theorem.claim import Theorem
from reducer.system.outputs import careful

PAGE = "proof.html"

_BACK = Link("Back to the report of the run", "report.html")
_ANCHOR = f'<a href="{_BACK.file}">{_BACK.text}</a>'.encode()


@contextlib.contextmanager
def linked(theorem: Theorem | None, folder: Path, out: Path) -> Iterator[Link | None]:
    """The link for the report of `folder`, which is written into `out` meanwhile. Then that page is written too.

    `reducer prove` writes a run's reports again when it changes the PAGE beside them. Anywhere else, and where that
    name is taken, the page is named by its fingerprint, so that no other proof can come to stand in its place.
    """
    outputs, page = careful(), None
    if theorem:
        page = out / PAGE
        if out.resolve() != folder.resolve() or (
            page.exists() and theorem.fingerprint.encode() not in page.read_bytes()
        ):
            page = out / f"proof-{theorem.fingerprint}.html"
    yield Link("Read the proof.", page.name) if page else None
    if theorem and page and (not page.exists() or outputs.owns(page)):
        with outputs.writing(page) as file:
            file.write(html(proof_document(theorem, _BACK)).encode())
    for other in (each for each in sorted(out.glob("proof*.html")) if each != page and outputs.owns(each)):
        if _ANCHOR in (text := other.read_bytes()):
            with outputs.writing(other) as file:
                file.write(text.replace(_ANCHOR, b""))
