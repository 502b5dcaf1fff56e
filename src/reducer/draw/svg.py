"""Linework as an SVG picture."""

from html import escape

from reducer.draw.shapes import GRID, Corners, Linework, Pen, Word


def svg(shapes: Linework, title: str, cell: int = 16) -> str:
    """A `cell` has so many pixels, or fewer if the picture would not fit."""
    width, height = shapes.width, shapes.height
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" viewBox="0 0 {width} {height}"'
            f' width="{width * cell}" height="{height * cell}"'
            ' font-family="Helvetica, Arial, sans-serif" style="max-width: 100%; height: auto">',
            f"<title>{escape(title)}</title>",
            f'<rect width="{width}" height="{height}" fill="#fff"/>',
            _lines(GRID, shapes.lines[GRID]),
            *(_area(colour, boxes) for colour, boxes in shapes.areas.items()),
            *(_lines(pen, lines) for pen, lines in shapes.lines.items() if lines and pen != GRID),
            *map(_word, shapes.words),
            "</svg>\n",
        ]
    )


def _area(colour: str, boxes: list[Corners]) -> str:
    path = "".join(f"M{left} {top}H{right}V{bottom}H{left}z" for left, top, right, bottom in boxes)
    return f'<path fill="{colour}" d="{path}"/>'


def _lines(pen: Pen, lines: list[Corners]) -> str:
    path = "".join(f"M{left} {top}L{right} {bottom}" for left, top, right, bottom in lines)
    style = 'stroke-dasharray=".5 .3"' if pen.dashed else 'stroke-linecap="square"'
    return f'<path stroke="{pen.colour}" stroke-width="{pen.width}" {style} d="{path}"/>'


def _word(word: Word) -> str:
    baseline = word.y + 0.36 * word.size
    place = f'x="{word.x:.2f}" y="{baseline:.2f}" font-size="{word.size:.2f}" text-anchor="{word.anchor}"'
    return f'<text {place} fill="{word.colour}">{escape(word.text)}</text>'
