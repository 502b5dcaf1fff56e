"""The section on the Cutting Game, from what `reducer sg verify` stored."""

from reducer.grundy import Comparison
from reducer.report.document import Column, Plot, Section, Table, Text, Value

_LARGEST_SIDE = 12
_CONCLUSIONS = {
    "agree": "The routes to the Cutting Game's Sprague-Grundy values agree, and the control was caught.",
    "mismatch": "The check of the Cutting Game's Sprague-Grundy values has failed.",
    "undecided": "The check of the Cutting Game's Sprague-Grundy values left some positions undecided.",
}


def cutting_conclusion(comparison: Comparison) -> Text:
    return Text(_CONCLUSIONS[comparison.verdict], "plain" if comparison.verdict == "agree" else "caution")


def cutting_section(comparison: Comparison) -> Section:
    from reducer.draw.grundy import heat_map_drawing

    counts = [Column(heading, numeric=True) for heading in ("Agreed", "Mismatched", "Undecided")]
    rows = [
        (" against ".join(check.routes), check.scope, check.agreed, check.mismatched, check.undecided, check.summary)
        for check in comparison.checks
    ]
    about = (
        "The usual solution of the Cutting Game is a reduction too, so it is tested in the same way: independent "
        "routes must give the same answers. A control is wrong on purpose, and must be caught."
    )
    values = "A position is lost for the player to move exactly if the values of its sheets have an xor of 0."
    columns = [Column("Routes"), Column("Positions"), *counts, Column("Verdict")]
    routes = Table("The routes to the Cutting Game, set against each other", columns, rows, "grundy-routes")
    heat_map = Plot("grundy", "The Sprague-Grundy value of each sheet, by the mex table.", heat_map_drawing(comparison))
    return Section("Sprague-Grundy", [Text(about), routes, Text(values), _values(comparison), heat_map])


def _values(comparison: Comparison) -> Table:
    corner = [row[: _LARGEST_SIDE - 1] for row in comparison.table[: _LARGEST_SIDE - 1]]
    columns = [Column("Width"), *(Column(str(height), numeric=True) for height in range(2, 2 + len(corner)))]
    rows: list[list[Value]] = [[str(width), *row] for width, row in enumerate(corner, 2)]
    note = "Each column is a height. The player to move loses a sheet whose value is 0."
    return Table("Sprague-Grundy values of small sheets", columns, rows, "grundy-values", note)
