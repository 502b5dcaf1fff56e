"""A document as one HTML file."""

import base64
import itertools
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from reducer.draw.page import render
from reducer.draw.svg import svg
from reducer.report.document import Block, Document, Listing, Plot, spell
from reducer.version import __version__


def html(document: Document) -> str:
    blocks = (block for section in document.sections for block in section.blocks)
    listing = next((block for block in blocks if isinstance(block, Listing)), None)
    return render(
        "report.html",
        ["reducer.report", "reducer.draw"],
        title=f"{document.headline} | {document.subject}",
        document=document,
        listing=listing and _listing(listing),
        version=__version__,
        by_kind=_by_kind,
        spell=spell,
        svg=svg,
        source=_source,
    )


def _by_kind(blocks: Sequence[Block]) -> list[tuple[str, list[Block]]]:
    """Neighbours of one kind, which stand side by side where there is room."""
    return [(kind.__name__, list(run)) for kind, run in itertools.groupby(blocks, key=type)]


def _source(plot: Plot) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(plot.drawing.svg.encode()).decode()


def _listing(listing: Listing) -> dict[str, Any]:
    return {
        "columns": [asdict(column) for column in listing.table.columns],
        "rows": [[spell(value) for value in row] for row in listing.table.rows],
        "tones": list(listing.tones),
        "replays": {row: list(by_run.items()) for row, by_run in listing.replays.items()},
        "first": listing.first,
    }
