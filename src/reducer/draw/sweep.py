"""The picture of a sweep: for each kind of instance, the share of YES above each engine's effort."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from reducer.draw.palette import SERIES
from reducer.draw.plots import plot

_MARKERS = "osD^vP*"


def plot_sweep(rows: Iterable[Any], path: str | Path) -> None:
    """Draw the rows of `verify.sweep`, at least one. Targets are divided by s^2, which lines up the peaks."""
    rows = sorted(rows, key=lambda row: row.target)
    kinds, units = list(dict.fromkeys(row.kind for row in rows)), {row.engine: row.unit for row in rows}
    with plot(Path(path), size=(2 + 3.6 * len(kinds), 2.2 * (len(units) + 1))) as figure:
        grid = figure.subplots(len(units) + 1, len(kinds), sharex=True, sharey="row", squeeze=False)
        for kind, (share, *panels) in zip(kinds, grid.T, strict=True):
            own = [row for row in rows if row.kind == kind]
            surest = {(row.s, row.target): row for row in sorted(own, key=lambda row: -row.unknown)}
            _lines(share, [surest[size] for size in sorted(surest)], "share_yes")
            share.set(title=f"{kind}: share of YES", ylim=(-0.05, 1.05))
            for axes, (engine, unit) in zip(panels, units.items(), strict=True):
                _lines(axes, [row for row in own if row.engine == engine], "median_effort")
                axes.set_yscale("symlog", linthresh=1, linscale=0.4)
                top = max(1, *(row.median_effort for row in rows if row.engine == engine))
                axes.set(title=f"{engine}: median {unit}", ylim=(0, 2 * top))
                axes.yaxis.set_major_formatter("{x:,.0f}")
            panels[-1].set_xscale("log", base=2)
            panels[-1].xaxis.set_major_formatter("{x:g}")
            panels[-1].set_xlabel("T / s²")
        figure.legend(*grid[0][0].get_legend_handles_labels(), loc="outside right upper")
        if any(row.unknown for row in rows):
            figure.supxlabel("Ringed: some instances stayed undecided, so the effort is a lower bound.", size="small")


def _lines(axes: Any, rows: list[Any], field: str) -> None:
    for index, s in enumerate(sorted({row.s for row in rows})):
        colour, marker = SERIES[index % len(SERIES)], _MARKERS[index % len(_MARKERS)]
        own = [row for row in rows if row.s == s]
        cut = [row for row in own if row.unknown]
        axes.plot(*_points(own, field), color=colour, marker=marker, markersize=4, label=f"s = {s}", clip_on=False)
        if cut:
            axes.plot(*_points(cut, field), "o", color=colour, markersize=10, fillstyle="none", clip_on=False)


def _points(rows: list[Any], field: str) -> tuple[list[float], list[float | None]]:
    return [row.target / row.s**2 for row in rows], [getattr(row, field) for row in rows]
