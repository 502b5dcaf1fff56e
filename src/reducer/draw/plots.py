"""The look that every matplotlib plot shares, and how one is saved. No pyplot, so no window and no global state."""

import contextlib
from collections.abc import Iterator
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reducer.draw.palette import GRID, INK, SERIES
from reducer.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMATS = (".svg", ".png", ".pdf")

_STYLE: dict[Any, Any] = {
    "axes.edgecolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "font.size": 10,
    "grid.color": GRID,
    "legend.frameon": False,
    "savefig.dpi": 160,
    "svg.hashsalt": "reducer",  # the same plot gives the same bytes
}


@contextlib.contextmanager
def plot(path: Path | StringIO, size: tuple[float, float] = (6.4, 4.0)) -> Iterator["Figure"]:
    """A figure of `size` inches to draw on, saved to `path` when the block ends. A StringIO gets SVG."""
    suffix = path.suffix.lower() if isinstance(path, Path) else ".svg"
    if suffix not in FORMATS:
        raise InputError(f"{path}: a picture's name must end in {', '.join(FORMATS)}")
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE | {"axes.prop_cycle": f"cycler('color', {list(SERIES)})"}):
        figure = Figure(figsize=size, layout="constrained")
        yield figure
        figure.savefig(path, format=suffix[1:], metadata={"Date": None} if suffix == ".svg" else None)
