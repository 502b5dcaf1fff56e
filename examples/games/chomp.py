"""Chomp: eat a square of a chocolate bar with all that lies above it and to its right. The corner is poisoned.

A position is the lengths of the rows, from the bottom up. Nobody eats the corner, so whoever is left with it loses.

    reducer sg value examples/games/chomp.py 4x3 --check
"""


def parse(text):
    """Optional: how a position is typed on the command line, as 4x3, or row by row as 4/4/1."""
    if "/" in text:
        return tuple(map(int, text.split("/")))
    width, height = map(int, text.split("x"))
    return (width,) * height


def options(rows):
    for y, length in enumerate(rows):
        for x in range(length):
            if (x, y) != (0, 0):
                above = tuple(min(row, x) for row in rows[y:]) if x else ()
                yield [rows[:y] + above]


def label(rows):
    """Optional: how a position is printed."""
    return f"{rows[0]}x{len(rows)}" if len(set(rows)) == 1 else "/".join(map(str, rows))
