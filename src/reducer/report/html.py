"""A document as one HTML file. web/report.html has the markup of each kind of block."""

import base64
import itertools
from collections.abc import Sequence
from typing import Any

from reducer.draw.page import render
from reducer.draw.svg import svg
from reducer.report.document import Block, Document, Listing, Plot, parts, spell
from reducer.version import __version__


def html(document: Document) -> str:
    listing = next((_listing(block) for block in document.blocks() if isinstance(block, Listing)), None)
    title, packages = f"{document.headline} | {document.subject}", ["reducer.report", "reducer.draw"]
    helpers = {"by_kind": _by_kind, "parts": parts, "source": _source, "spell": spell, "svg": svg}
    return render(
        "report.html", packages, title=title, document=document, listing=listing, version=__version__, **helpers
    )


def _by_kind(blocks: Sequence[Block]) -> list[tuple[str, list[Block]]]:
    """Neighbours of one kind, which stand side by side where there is room."""
    return [(kind.__name__, list(run)) for kind, run in itertools.groupby(blocks, key=type)]


def _source(plot: Plot) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(plot.drawing.svg.encode()).decode()


def _listing(listing: Listing) -> dict[str, Any]:
    """What listing.js takes."""
    rows = [[*map(spell, row)] for row in listing.rows]
    return vars(listing) | {"columns": [*map(vars, listing.columns)], "rows": rows}
