"""A game's board as a notebook shows it. `reducer.draw` has the full pictures."""

import re
from collections.abc import Sequence

_MOST_CELLS = 100_000
_CELL_PIXELS, _MOST_PIXELS = 16, 640
_HEADROOM = 4


def sketch(rows: Sequence[str], width: int, height: int) -> str | None:
    """SVG of `rows`, top first, under a few of the empty rows. None if there are too many cells to show."""
    shown = min(height, len(rows) + _HEADROOM)
    if width * shown > _MOST_CELLS:
        return None
    scale = min(_CELL_PIXELS, max(2, _MOST_PIXELS // max(width, shown)))
    runs = (
        f"M{run.start()} {y}h{len(run[0])}v1H{run.start()}z"
        for y, row in enumerate(rows, shown - len(rows))
        for run in re.finditer("#+", row)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width * scale}" height="{shown * scale}" '
        f'viewBox="0 0 {width} {shown}" shape-rendering="crispEdges">'
        f'<rect width="{width}" height="{shown}" fill="#eee"/><path fill="#666" d="{"".join(runs)}"/></svg>'
    )
