"""The look that every matplotlib plot shares, and how one is saved. No pyplot, so no window and no global state."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from reducer.draw.palette import GRID, INK, SERIES
from reducer.errors import InputError
from reducer.system.outputs import replacing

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
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "savefig.dpi": 160,
    "svg.hashsalt": "reducer",  # the same plot gives the same bytes
}


_UNDATED: dict[str, Any] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


@dataclass
class Drawing:
    """A plot in memory: as SVG for a page, and as PDF for LaTeX."""

    svg: str = ""
    pdf: bytes = b""


@contextlib.contextmanager
def plot(path: Path | Drawing, size: tuple[float, float] = (6.4, 4.0)) -> Iterator["Figure"]:
    """A figure of `size` inches to draw on, saved to `path` when the block ends."""
    if isinstance(path, Path) and path.suffix.lower() not in FORMATS:
        raise InputError(f"{path}: a picture's name must end in {', '.join(FORMATS)}")
    import matplotlib
    from matplotlib.figure import Figure

    def save(file: BinaryIO, suffix: str) -> None:
        figure.savefig(file, format=suffix[1:], metadata=_UNDATED.get(suffix))

    with matplotlib.rc_context(_STYLE | {"axes.prop_cycle": f"cycler('color', {list(SERIES)})"}):
        figure = Figure(figsize=size, layout="constrained")
        yield figure
        if isinstance(path, Path):
            with replacing(path) as file:
                save(file, path.suffix.lower())
        else:
            save(svg := BytesIO(), ".svg")
            figure.set_layout_engine("none")  # the layout is found once
            save(pdf := BytesIO(), ".pdf")
            path.svg, path.pdf = svg.getvalue().decode(), pdf.getvalue()
