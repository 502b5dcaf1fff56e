"""Sets the three routes to the Cutting Game against each other: the mex table, literal minimax and the closed form."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from reducer.errors import InputError
from reducer.grundy.comparison import Check, Comparison, Disagreement, Verdict
from reducer.grundy.cutting import Cutting, closed_form, sheet_wins
from reducer.grundy.game import outcome, xor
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

_Wins = Callable[[Sequence[Sheet]], bool]
_Compared = tuple[int, Sequence[tuple[Sequence[Sheet], object, object]]]
"""A count of sums, and those of them on which two routes differ, with both answers."""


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

    def against_minimax(name: str, wins: _Wins, least: int, most: int = minimax_up_to, together: int = 1) -> Check:
        """Who wins, on every sum of `together` sheets with sides from `least` to `most`."""
        sheets = itertools.product(range(least, most + 1), range(least, most + 1))
        sums = list(itertools.combinations_with_replacement(sheets, together))
        answers = ((each, outcome(wins(each)), outcome(literal_wins(each, known, budget))) for each in sums)
        compared = ((1, [] if first == second else [(each, first, second)]) for each, first, second in answers)
        scope = f"{'sheets' if together == 1 else 'pairs'} {least}x{least} to {most}x{most}"
        return _check((name, "minimax"), scope, len(sums), compared)

    name = "table with strips" if allow_strips else "mex table"
    table = cutting_table(max(minimax_up_to, table_up_to), allow_strips=allow_strips)
    values = _against_closed_form(table, table_up_to, budget)
    control = _by_table(cutting_table(minimax_up_to, allow_strips=True))
    checks = (
        against_minimax(name, _by_table(table), 2),
        against_minimax(name, _by_table(table), 2, min(minimax_up_to, _PAIR_SIDE), together=2),
        against_minimax("closed form", lambda sheets: sheet_wins(*sheets), 1),
        _check((name, "closed form"), f"values 2x2 to {table_up_to}x{table_up_to}", (table_up_to - 1) ** 2, values),
        replace(against_minimax("table with strips", control, 2), control=True),
    )
    corner = table.values[2 : _STORED_SIDE + 1, 2 : _STORED_SIDE + 1].tolist()
    return Comparison("reducer-grundy/1", __version__, _verdict(checks), checks, tuple(map(tuple, corner)))


def _by_table(table: Table) -> _Wins:
    return lambda sheets: xor(int(table.values[sheet]) for sheet in sheets) != 0


def _against_closed_form(table: Table, most: int, budget: Budget) -> Iterator[_Compared]:
    """The table's values, a row at a time."""
    sides = range(2, most + 1)
    for w in sides:
        budget.check()
        row = zip(sides, table.values[w, 2:].tolist(), strict=False)
        yield len(sides), [([(w, h)], value, other) for h, value in row if value != (other := closed_form(w, h))]


def _check(routes: tuple[str, str], scope: str, total: int, compared: Iterable[_Compared]) -> Check:
    """Of the `total`, what has not been compared when the time is up stays undecided."""
    decided, mismatched, examples, reason = 0, 0, list[Disagreement](), None
    try:
        for count, differing in compared:
            decided, mismatched = decided + count, mismatched + len(differing)
            for sheets, first, second in differing[: _EXAMPLES - len(examples)]:
                examples.append(Disagreement(Cutting().label_sum(sheets), (str(first), str(second))))
    except OutOfBudget as limit:
        reason = str(limit)
    return Check(routes, scope, decided - mismatched, mismatched, total - decided, tuple(examples), reason=reason)


def _verdict(checks: tuple[Check, ...]) -> Verdict:
    if any(check.failed for check in checks):
        return "mismatch"
    return "undecided" if any(check.verdict == "undecided" for check in checks) else "agree"
