"""Colours that colour-blind readers can tell apart: those of Okabe and Ito (Color Universal Design, 2008)."""

BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, YELLOW = (
    "#0072b2",
    "#e69f00",
    "#009e73",
    "#cc79a7",
    "#56b4e9",
    "#d55e00",
    "#f0e442",
)
SERIES = (BLUE, ORANGE, GREEN, PINK, SKY, VERMILION, YELLOW)

INK = "#1d2430"
GRID = "#e3e6eb"
MUTED = "#5b6575"
WHITE = "#ffffff"
WALL = "#c3c9d3"
"""The cells that are filled when a game begins."""

SLATE = "#465062"
"""A piece that stands for no number, in a queue where others do."""

PIECE_COLOURS = (SKY, ORANGE, GREEN, YELLOW, PINK, BLUE, VERMILION)


def ink_on(colour: str) -> str:
    """The colour of text on a piece."""
    return WHITE if colour in (BLUE, SLATE) else INK
