"""Linework as a TikZ picture, to `\\input` into a paper that loads the tikz package."""

from collections.abc import Iterator

from reducer.draw.shapes import GRID, Corners, Linework, Pen, Word

FONT = r"\sffamily\fontsize{10}{10}\selectfont"
PAGE = (345.0, 500.0)
"""The room in points that a figure has in LaTeX's article class."""

_BOXES_PER_PATH = 6
"""TikZ takes time quadratic in the length of a path."""


def tikz(shapes: Linework, title: str, cell: float = 8.0) -> str:
    """A `cell` has so many points, or fewer to fit a page. The words are letters and numbers, and need no escaping."""
    unit = min(cell, PAGE[0] / shapes.width, PAGE[1] / shapes.height)
    colours = {*shapes.areas, *(pen.colour for pen in shapes.lines), *(word.colour for word in shapes.words)}
    lines = [
        f"% {title}",
        rf"\begin{{tikzpicture}}[x={unit:.4f}pt, y=-{unit:.4f}pt, inner sep=0pt, font={FONT}]",
        *map(define_colour, sorted(colours)),
        *_paths(_stroke(GRID, unit), "--", shapes.lines[GRID]),
    ]
    for colour, boxes in shapes.areas.items():  # stroked too, or viewers show hairlines between rectangles
        lines += _paths(rf"\filldraw[{colour_name(colour)}, line width={0.03 * unit:.3f}pt]", "rectangle", boxes)
    for pen, boxes in shapes.lines.items():
        lines += _paths(_stroke(pen, unit), "--", boxes) if pen != GRID else []
    return "\n".join([*lines, *(_word(word, unit) for word in shapes.words), "\\end{tikzpicture}%\n"])


def colour_name(colour: str) -> str:
    return f"reducer{colour[1:]}"


def define_colour(colour: str) -> str:
    return rf"\definecolor{{{colour_name(colour)}}}{{HTML}}{{{colour[1:].upper()}}}"


def _stroke(pen: Pen, unit: float) -> str:
    style = "dashed" if pen.dashed else "line cap=rect"
    return rf"\draw[{colour_name(pen.colour)}, line width={pen.width * unit:.3f}pt, {style}]"


def _paths(command: str, join: str, boxes: list[Corners]) -> Iterator[str]:
    for start in range(0, len(boxes), _BOXES_PER_PATH):
        some = boxes[start : start + _BOXES_PER_PATH]
        yield f"{command} {' '.join(f'({left},{top}) {join} ({right},{bottom})' for left, top, right, bottom in some)};"


def _word(word: Word, unit: float) -> str:
    anchor = "east" if word.anchor == "end" else "center"
    style = f"text={colour_name(word.colour)}, scale={word.size * unit / 10:.3f}, anchor={anchor}"
    return rf"\node[{style}] at ({word.x:g},{word.y:g}) {{{word.text}}};"
