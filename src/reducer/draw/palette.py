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
