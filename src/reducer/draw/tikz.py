"""Linework as a TikZ picture, to `\\input` into a paper that loads the tikz package."""

from collections.abc import Iterator

from reducer.draw.palette import MUTED
from reducer.draw.shapes import GRID, Arrow, Corners, Linework, Pen, Word

_FONT = r"\sffamily\fontsize{10}{10}\selectfont"
_PAGE = (345.0, 500.0)
"""The room in points that a figure has in LaTeX's article class."""

_ANCHORS = {"start": "west", "middle": "center", "end": "east"}
_BOXES_PER_PATH = 6
"""TikZ takes time quadratic in the length of a path."""


def tikz(shapes: Linework, title: str, cell: float = 8.0, least_type: float = 0.0) -> str:
    """A `cell` has so many points, or fewer to fit a page. The words are letters and numbers, and need no escaping."""
    unit = min(cell, _PAGE[0] / shapes.width, _PAGE[1] / shapes.height)
    colours = {MUTED, *shapes.areas, *(pen.colour for pen in shapes.lines), *(word.colour for word in shapes.words)}
    lines = [
        f"% {title}",
        rf"\begin{{tikzpicture}}[x={unit:.4f}pt, y=-{unit:.4f}pt, inner sep=0pt, font={_FONT}]",
        *(rf"\definecolor{{{_name(colour)}}}{{HTML}}{{{colour[1:].upper()}}}" for colour in sorted(colours)),
        *_paths(_stroke(GRID, unit), "--", shapes.lines[GRID]),
    ]
    for colour, boxes in shapes.areas.items():  # stroked too, or viewers show hairlines between rectangles
        lines += _paths(rf"\filldraw[{_name(colour)}, line width={0.03 * unit:.3f}pt]", "rectangle", boxes)
    for pen, boxes in shapes.lines.items():
        lines += _paths(_stroke(pen, unit), "--", boxes) if pen != GRID else []
    lines += [*map(_arrow, shapes.arrows), *(_word(word, unit, least_type) for word in shapes.words)]
    return "\n".join([*lines, "\\end{tikzpicture}%\n"])


def _name(colour: str) -> str:
    return f"reducer{colour[1:]}"


def _stroke(pen: Pen, unit: float) -> str:
    style = "dashed" if pen.dashed else "line cap=rect"
    return rf"\draw[{_name(pen.colour)}, line width={pen.width * unit:.3f}pt, {style}]"


def _paths(command: str, join: str, boxes: list[Corners]) -> Iterator[str]:
    for start in range(0, len(boxes), _BOXES_PER_PATH):
        some = boxes[start : start + _BOXES_PER_PATH]
        yield f"{command} {' '.join(f'({left},{top}) {join} ({right},{bottom})' for left, top, right, bottom in some)};"


def _arrow(arrow: Arrow) -> str:
    start, control, end = (f"({at.real:.2f},{at.imag:.2f})" for at in (arrow.start, arrow.aside(2 / 3), arrow.end))
    return rf"\draw[-latex, {_name(MUTED)}] {start} .. controls {control} .. {end};"


def _word(word: Word, unit: float, least: float) -> str:
    style = f"text={_name(word.colour)}, scale={max(least, word.size * unit) / 10:.3f}, anchor={_ANCHORS[word.anchor]}"
    style += ", fill=white, inner sep=1pt" * word.boxed
    return rf"\node[{style}] at ({word.x:g},{word.y:g}) {{{word.text}}};"
