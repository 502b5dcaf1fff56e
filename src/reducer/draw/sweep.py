"""The picture of a sweep: for each kind of instance, the share of YES above each engine's effort."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from reducer.draw.palette import SERIES
from reducer.draw.plots import plot

_MARKERS = "osD^vP*"

Row = Mapping[str, Any]


def plot_sweep(rows: Iterable[Row], path: str | Path) -> None:
    """`rows` are a sweep's cells as dicts, at least one. Targets are divided by s^2, which lines up the peaks."""
    cells = sorted(rows, key=lambda cell: cell["target"])
    kinds, units = list(dict.fromkeys(cell["kind"] for cell in cells)), {cell["engine"]: cell["unit"] for cell in cells}
    with plot(Path(path), size=(2 + 3.6 * len(kinds), 2.2 * (len(units) + 1))) as figure:
        grid = figure.subplots(len(units) + 1, len(kinds), sharex=True, sharey="row", squeeze=False)
        for kind, (share, *panels) in zip(kinds, grid.T, strict=True):
            own = [cell for cell in cells if cell["kind"] == kind]
            surest = {(cell["s"], cell["target"]): cell for cell in sorted(own, key=lambda cell: -cell["unknown"])}
            _lines(share, [surest[size] for size in sorted(surest)], "share_yes")
            share.set(title=f"{kind}: share of YES", ylim=(-0.05, 1.05))
            for axes, (engine, unit) in zip(panels, units.items(), strict=True):
                _lines(axes, [cell for cell in own if cell["engine"] == engine], "median_effort")
                axes.set_yscale("symlog", linthresh=1, linscale=0.4)
                top = max(1, *(cell["median_effort"] for cell in cells if cell["engine"] == engine))
                axes.set(title=f"{engine}: median {unit}", ylim=(0, 2 * top))
                axes.yaxis.set_major_formatter("{x:,.0f}")
            panels[-1].set_xscale("log", base=2)
            panels[-1].xaxis.set_major_formatter("{x:g}")
            panels[-1].set_xlabel("T / s²")
        figure.legend(*grid[0][0].get_legend_handles_labels(), loc="outside right upper")
        if any(cell["unknown"] for cell in cells):
            figure.supxlabel("Ringed: some instances stayed undecided, so the effort is a lower bound.", size="small")


def _lines(axes: Any, cells: list[Row], field: str) -> None:
    for index, s in enumerate(sorted({cell["s"] for cell in cells})):
        colour, marker = SERIES[index % len(SERIES)], _MARKERS[index % len(_MARKERS)]
        own = [cell for cell in cells if cell["s"] == s]
        cut = [cell for cell in own if cell["unknown"]]
        axes.plot(*_points(own, field), color=colour, marker=marker, markersize=4, label=f"s = {s}", clip_on=False)
        if cut:
            axes.plot(*_points(cut, field), "o", color=colour, markersize=10, fillstyle="none", clip_on=False)


def _points(cells: list[Row], field: str) -> tuple[list[float], list[float | None]]:
    return [cell["target"] / cell["s"] ** 2 for cell in cells], [cell[field] for cell in cells]
