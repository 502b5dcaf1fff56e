"""Sets the three routes to the Cutting Game against each other: the mex table, literal minimax and the closed form."""

import functools
import itertools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from reducer.errors import InputError
from reducer.grundy.comparison import Check, Comparison, Disagreement, Verdict
from reducer.grundy.cutting import Cutting, closed_form, sheet_wins
from reducer.grundy.literal import Pieces, Sheet, literal_wins
from reducer.grundy.mex_table import MAX_SIDE, cutting_table
from reducer.grundy.numbers import at_least
from reducer.grundy.tables import Table
from reducer.system.budget import Budget, OutOfBudget
from reducer.version import __version__

MAX_MINIMAX_SIDE = 12

_PAIR_SIDE = 5
_STORED_SIDE = 200
_EXAMPLES = 5


@dataclass(frozen=True)
class _Route:
    name: str
    answer: Callable[..., object]


def compare_routes(
    *, minimax_up_to: int = 7, table_up_to: int = 200, allow_strips: bool = False, timeout: float | None = None
) -> Comparison:
    """Compare each route with the other two, and minimax with a control: a table that allows strips of width 1.

    `allow_strips` puts that wrong table in place of the mex table, so the verdict must be a mismatch.
    """
    for route, side, most in ("minimax", minimax_up_to, MAX_MINIMAX_SIDE), ("a table", table_up_to, MAX_SIDE):
        if at_least(side, 2, f"the largest side for {route}") > most:
            raise InputError(f"{route} up to {side:,} is past the limit of {most:,} a side")
    budget = Budget(timeout)
    known: dict[Pieces, bool] = {}
    table = cutting_table(max(minimax_up_to, table_up_to), allow_strips=allow_strips)
    name = "table with strips" if allow_strips else "mex table"

    minimax = _Route("minimax", lambda *sheets: _outcome(literal_wins(sheets, known, budget)))
    formula = _Route("closed form", lambda sheet: _outcome(sheet_wins(sheet)))
    by_table = _Route(name, functools.partial(_table_outcome, table))
    control = _Route(
        "table with strips", functools.partial(_table_outcome, cutting_table(minimax_up_to, allow_strips=True))
    )
    checks = (
        _check_outcomes(by_table, minimax, 2, minimax_up_to, together=1),
        _check_outcomes(by_table, minimax, 2, min(minimax_up_to, _PAIR_SIDE), together=2),
        _check_outcomes(formula, minimax, 1, minimax_up_to, together=1),
        _check_values(name, table, table_up_to, budget),
        replace(_check_outcomes(control, minimax, 2, minimax_up_to, together=1), control=True),
    )
    corner = table.values[2 : _STORED_SIDE + 1, 2 : _STORED_SIDE + 1].tolist()
    return Comparison("reducer-grundy/1", __version__, _verdict(checks), checks, tuple(map(tuple, corner)))


def _outcome(wins: bool) -> str:
    return "WIN" if wins else "LOSE"


def _table_outcome(table: Table, *sheets: Sheet) -> str:
    total = 0
    for sheet in sheets:
        total ^= int(table.values[sheet])
    return _outcome(total != 0)


def _check_outcomes(first: _Route, second: _Route, least: int, most: int, *, together: int) -> Check:
    """Who wins, on every sum of `together` sheets with sides from `least` to `most`."""
    sides = range(least, most + 1)
    sheets = itertools.product(sides, sides)
    sums = list(itertools.combinations_with_replacement(sheets, together))
    label = Cutting().label_sum
    decided, reason, mismatches = 0, None, []
    try:
        for position in sums:
            answers = (str(first.answer(*position)), str(second.answer(*position)))
            decided += 1
            if answers[0] != answers[1]:
                mismatches.append(Disagreement(label(position), answers))
    except OutOfBudget as limit:
        reason = str(limit)
    return Check(
        (first.name, second.name),
        f"{'sheets' if together == 1 else 'pairs'} {least}x{least} to {most}x{most}",
        agreed=decided - len(mismatches),
        mismatched=len(mismatches),
        undecided=len(sums) - decided,
        examples=tuple(mismatches[:_EXAMPLES]),
        reason=reason,
    )


def _check_values(name: str, table: Table, most: int, budget: Budget) -> Check:
    """The table's values against the closed form's, a row at a time."""
    sides = range(2, most + 1)
    decided, mismatched, reason = 0, 0, None
    examples: list[Disagreement] = []
    try:
        for width in sides:
            budget.check()
            row = zip(sides, table.values[width, 2:].tolist(), strict=False)
            wrong = [(height, value) for height, value in row if value != closed_form(width, height)]
            decided += len(sides)
            mismatched += len(wrong)
            examples += _disagreements(width, wrong[: _EXAMPLES - len(examples)])
    except OutOfBudget as limit:
        reason = str(limit)
    return Check(
        (name, "closed form"),
        f"values 2x2 to {most}x{most}",
        agreed=decided - mismatched,
        mismatched=mismatched,
        undecided=len(sides) ** 2 - decided,
        examples=tuple(examples),
        reason=reason,
    )


def _disagreements(width: int, wrong: Iterable[tuple[int, int]]) -> list[Disagreement]:
    return [Disagreement(f"{width}x{h}", (str(value), str(closed_form(width, h)))) for h, value in wrong]


def _verdict(checks: tuple[Check, ...]) -> Verdict:
    if any(check.failed for check in checks):
        return "mismatch"
    return "undecided" if any(check.verdict == "undecided" for check in checks) else "agree"
