"""Pictures of Sprague-Grundy values: a heat map of a table, and a plot of the values of heaps."""

import math
import textwrap
from pathlib import Path

from reducer.draw.palette import BLUE, INK, VERMILION
from reducer.draw.plots import Drawing, plot
from reducer.grundy import Comparison, HeapValues, Table
from reducer.system.text import clip, printable

_MOST_STEPS = 20
"""Up to this many values, each has its own step on the colour bar."""
_MOST_POINTS = 1_000
"""The most columns in a picture. Past it a heat map shows every k-th, and a plot merges k heaps into one."""
_REPORT_SIDE = 100


def heat_map(table: Table, path: str | Path | Drawing) -> None:
    """Draw `table` to an .svg, .png or .pdf file. Value 0, a loss for the player to move, stands out from the scale."""
    row = table.values.ndim == 1
    body = table.body[:, None] if row else table.body
    with plot(path if isinstance(path, Drawing) else Path(path), (8.0, 2.6) if row else (6.0, 5.0)) as figure:
        from matplotlib import colormaps, colors, ticker

        top = max(int(table.body.max()), 1)
        stepped = top < _MOST_STEPS
        shades = colormaps["Blues"]([0.15 + 0.85 * step / top for step in range(1, top + 1)])
        rows, columns = (table.first + side for side in body.shape)
        axes = figure.subplots()
        image = axes.imshow(
            body[:: _stride(len(body)), :: _stride(len(body.T))].T,
            cmap=colors.ListedColormap([VERMILION, *shades]),
            vmin=-0.5,
            vmax=top + 0.5,
            origin="lower",
            extent=(table.first - 0.5, rows - 0.5, table.first - 0.5, columns - 0.5),
            aspect="equal" if rows == columns else "auto",
            interpolation="none",
        )
        title = "Misère outcomes, not values" if table.misere else "Sprague-Grundy values"
        axes.set_title(f"{title}: {clip(printable(table.game), 40)}", parse_math=False)
        axes.set(xlabel=table.axes[0], ylabel=table.axes[1])
        axes.yaxis.set_visible(not row)
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
        ticks = range(top + 1) if stepped else None
        label = "the player to move" if table.misere else "value (0, in orange: the player to move loses)"
        bar = figure.colorbar(image, ticks=ticks, label=label, location="bottom" if row else "right")
        if table.misere:
            bar.set_ticks([0, 1], labels=["loses", "wins"])


def stored_heat_map(comparison: Comparison, drawing: Drawing) -> None:
    import numpy as np

    body = np.array(comparison.table, np.int16)[: _REPORT_SIDE - 1, : _REPORT_SIDE - 1]
    heat_map(Table("cutting", ("width", "height"), 2, np.pad(body, (2, 0), constant_values=-1)), drawing)


def plot_values(found: HeapValues, path: str | Path) -> None:
    """Draw value against heap to an .svg, .png or .pdf file, with the first period marked if it is proved."""
    with plot(Path(path), (8.0, 4.0)) as figure:
        import numpy as np
        from matplotlib import ticker

        values = np.asarray(found.values)
        stride = _stride(len(values))
        columns = [np.unique(values[heap : heap + stride]) for heap in range(0, len(values), stride)]
        heaps = np.repeat(np.arange(0, len(values), stride), [len(column) for column in columns])
        axes = figure.subplots()
        size = 4 if stride == 1 or values.max() < 60 else 1.5
        axes.plot(heaps, np.concatenate(columns), ".", color=BLUE, ms=size, mew=0, rasterized=stride > 1)
        title = "no period proved"
        if found.period is not None and found.preperiod is not None:
            axes.axvspan(found.preperiod - 0.5, found.preperiod + found.period - 0.5, color=INK, alpha=0.12, lw=0)
            axes.axvline(found.preperiod - 0.5, color=VERMILION, lw=1)
            title = f"period {found.period:,} from heap {found.preperiod:,} on"
        name = textwrap.shorten(found.game.replace(",", ", "), 50, placeholder=" ...")
        axes.set(title=f"{name}: {title}", xlabel="heap", ylabel="value")
        for axis in axes.xaxis, axes.yaxis:
            axis.set_major_locator(ticker.MaxNLocator(integer=True, min_n_ticks=1))
        axes.xaxis.set_major_formatter("{x:,.0f}")


def _stride(length: int) -> int:
    return math.ceil(length / _MOST_POINTS)
