"""The section on the Cutting Game, from what `reducer sg verify` stored."""

from collections.abc import Iterator
from functools import partial

from reducer.draw.grundy import stored_heat_map
from reducer.grundy import Comparison
from reducer.report.document import Block, Plot, Table, Text, Tone, Value, figures, words

CUTTING: dict[str, tuple[str, Tone]] = {
    "agree": ("The routes to the Cutting Game's Sprague-Grundy values agree, and the control was caught", "good"),
    "mismatch": ("The check of the Cutting Game's Sprague-Grundy values has failed", "bad"),
    "undecided": ("The check of the Cutting Game's Sprague-Grundy values left some positions undecided", "open"),
}
"""The conclusion for each verdict."""

_LARGEST_SIDE = 12


def cutting_blocks(comparison: Comparison) -> Iterator[Block]:
    yield Text(
        "The usual solution of the Cutting Game is a reduction too, so it is tested in the same way: independent "
        "routes must give the same answers. A control is wrong on purpose, and must be caught."
    )
    checks = [
        (" against ".join(check.routes), check.scope, check.agreed, check.mismatched, check.undecided, check.summary)
        for check in comparison.checks
    ]
    columns = words("Routes", "Positions") + figures("Agreed", "Mismatched", "Undecided") + words("Verdict")
    yield Table("The routes to the Cutting Game, set against each other", columns, checks, "grundy-routes")
    yield Text("A position is lost for the player to move exactly if the values of its sheets have an xor of 0.")
    corner = [row[: _LARGEST_SIDE - 1] for row in comparison.table[: _LARGEST_SIDE - 1]]
    columns = words("Width") + figures(*map(str, range(2, 2 + len(corner))))
    rows: list[list[Value]] = [[str(width), *row] for width, row in enumerate(corner, 2)]
    note = "Each column is a height. The player to move loses a sheet whose value is 0."
    yield Table("Sprague-Grundy values of small sheets", columns, rows, "grundy-values", note)
    caption = "The Sprague-Grundy value of each sheet, by the mex table."
    yield Plot("grundy", caption, partial(stored_heat_map, comparison))
