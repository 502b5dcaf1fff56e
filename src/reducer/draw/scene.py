"""Small boards, words and arrows on a sheet, for matplotlib or for TikZ. A cell is one unit, and the top is y = 0."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from reducer.draw.palette import INK, MUTED, WALL, WHITE
from reducer.draw.plots import plot
from reducer.draw.tikz import FONT, PAGE, colour_name, define_colour
from reducer.system.text import printable

_INCHES_PER_CELL = 0.075
_POINTS_PER_CELL = 72 * _INCHES_PER_CELL
_LEAST_POINTS = 6
_BEND = 0.1


class _Bar(NamedTuple):
    x: float
    y: float
    cells: int
    colour: str


class _Lettering(NamedTuple):
    x: float
    y: float
    text: str
    colour: str
    centred: bool
    size: int
    boxed: bool


@dataclass
class Scene:
    width: float
    bottom: float = 0.0
    _runs: list[_Bar] = field(default_factory=list)
    _labels: list[_Lettering] = field(default_factory=list)
    _arrows: list[tuple[complex, complex]] = field(default_factory=list)

    def draw(self, x: float, y: float, lines: list[str], colour: str) -> None:
        """A board, top line first, from its bottom left corner. Letters take the `colour`."""
        for v, line in enumerate(reversed(lines)):
            for run in re.finditer(r"#+|[^#.]+", line):
                self._runs.append(_Bar(x + run.start(), y + v, len(run[0]), WALL if "#" in run[0] else colour))

    def label(
        self,
        x: float,
        y: float,
        text: str,
        colour: str = INK,
        *,
        centred: bool = False,
        size: int = 8,
        boxed: bool = False,
    ) -> None:
        self._labels.append(_Lettering(x, y, text, colour, centred, size, boxed))

    def arrow(self, start: complex, end: complex) -> complex:
        """It bends to the right, so that two that run opposite ways lie apart. Returns its middle."""
        self._arrows.append((start, end))
        return (start + end) / 2 - 0.5j * _BEND * (end - start)

    def save(self, path: Path) -> None:
        from matplotlib.collections import PolyCollection
        from matplotlib.patches import FancyArrowPatch

        cells = [(run.x + u, run.y, run.colour) for run in self._runs for u in range(run.cells)]
        squares = [[(x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)] for x, y, _ in cells]
        with plot(path) as figure:
            axes = figure.add_axes((0, 0, 1, 1), aspect="equal")
            axes.axis("off")
            colours = [colour for _, _, colour in cells]
            axes.add_collection(PolyCollection(squares, facecolors=colours, edgecolors=WHITE, linewidths=0.2))
            for a, b in self._arrows:
                ends, bend = ((a.real, a.imag), (b.real, b.imag)), f"arc3,rad={_BEND}"
                arrow = FancyArrowPatch(*ends, connectionstyle=bend, arrowstyle="-|>", mutation_scale=9, color=MUTED)
                axes.add_patch(arrow).set_linewidth(0.8)
            for x, y, text, colour, centred, size, boxed in self._labels:
                box = {"facecolor": WHITE, "edgecolor": "none", "pad": 1} if boxed else None
                axes.text(
                    x, y, text, color=colour, size=size, ha="center" if centred else "left", bbox=box, parse_math=False
                )
            axes.set(xlim=(0, self.width), ylim=(self.bottom, 0))
            figure.set_layout_engine("none")
            figure.set_size_inches(self.width * _INCHES_PER_CELL, -self.bottom * _INCHES_PER_CELL)

    def tikz(self, title: str) -> str:
        """It shrinks to fit a page. The labels must need no escaping; the `title` is only a comment."""
        unit = min(_POINTS_PER_CELL, PAGE[0] / self.width, PAGE[1] / -self.bottom)
        colours = {MUTED, *(run.colour for run in self._runs), *(label.colour for label in self._labels)}
        lines = [
            f"% {printable(title)}",
            rf"\begin{{tikzpicture}}[x={unit:.4f}pt, y={unit:.4f}pt, inner sep=1pt, font={FONT}]",
            *map(define_colour, sorted(colours)),
        ]
        for x, y, cells, colour in self._runs:
            lines.append(
                rf"\filldraw[{colour_name(colour)}, line width=0.1pt] ({x:.2f},{y:.2f}) rectangle ++({cells},1);"
            )
        for a, b in self._arrows:
            via = (a + b) / 2 - 2j / 3 * _BEND * (b - a)
            start, control, end = (f"({at.real:.2f},{at.imag:.2f})" for at in (a, via, b))
            lines.append(rf"\draw[-latex, {colour_name(MUTED)}] {start} .. controls {control} .. {end};")
        for x, y, text, colour, centred, size, boxed in self._labels:
            style = f"text={colour_name(colour)}, scale={max(_LEAST_POINTS, size * unit / _POINTS_PER_CELL) / 10:.3f}"
            style += ", anchor=base" + " west" * (not centred) + ", fill=white" * boxed
            lines.append(rf"\node[{style}] at ({x:.2f},{y:.2f}) {{{text}}};")
        return "\n".join([*lines, "\\end{tikzpicture}%\n"])
