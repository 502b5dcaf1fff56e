"""`reducer sg`: impartial games and their Sprague-Grundy values."""

import contextlib
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from reducer.budget import DEFAULT_TIMEOUT, OutOfBudget
from reducer.cli.common import UNDECIDED, Json, Status, Timeout, print_json, warn
from reducer.errors import InputError
from reducer.text import printable

if TYPE_CHECKING:
    from reducer.grundy import Analysis, Comparison, HeapRules, ImpartialGame
    from reducer.grundy.sequence import Progress

app = typer.Typer()
sg = typer.Typer(help="Sprague-Grundy values of the Cutting Game and other impartial games.")
app.add_typer(sg, name="sg")

_NEGATIVE_NUMBERS = {"ignore_unknown_options": True}
"""Lets -3 reach the command, which says what is wrong with it better than "no such option" does."""

_HEAPS_SHOWN = 100

Game = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help="cutting, nim, wythoff, grundy, subtraction:2,5,7, an octal code, FILE.py or FILE.graphml."
    ),
]
Positions = Annotated[
    list[str], typer.Argument(metavar="POSITION...", help="Such as 7, 4x2 or 3,5. Several are played side by side.")
]
UpTo = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="The last heap, at most 30,000,000. Without it, go on until a period is proved, "
        "or for 1,000,000 heaps or 30 billion options.",
    ),
]
Method = Annotated[Literal["sparse", "quadratic"], typer.Option(help="Quadratic looks at every option.")]
Out = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the values to a .txt, .csv or .npy file.")]
Plot = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the values to an .svg, .png or .pdf file.")]


@sg.command()
def cutting(
    source: Annotated[str, typer.Argument(metavar="[FILE]", help="Default: standard input.", show_default=False)] = "-",
    as_json: Json = False,
) -> None:
    """Print WIN or LOSE for each `W H` line (POJ 2311).

    Sides may have 100 digits. A 1 x N sheet is a WIN: cut off 1 x 1. A 1 x 1 sheet is a LOSE: the game is over.
    With --json, also gives the value and a winning cut.
    """
    from reducer.grundy.cutting import Cutting, read_sheets, sheet_wins

    game, status = Cutting(), Status()
    for sheet in status.good(read_sheets(source)):
        if as_json:
            analysis = game.analyse(sheet)
            cut = analysis.moves[0].option if analysis.moves else None
            sides = {"width": sheet[0], "height": sheet[1]}
            print_json(sides | {"outcome": _outcome(analysis.wins), "value": analysis.value, "cut": cut})
        else:
            sys.stdout.write(f"{_outcome(sheet_wins(sheet))}\n")
    status.exit()


@sg.command()
def verify(
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="Store DIR/grundy.json for the reports.")] = None,
    minimax_up_to: Annotated[int, typer.Option(metavar="N", help="The largest side played out, at most 12.")] = 7,
    table_up_to: Annotated[int, typer.Option(metavar="N", help="The largest side in the table, at most 5,000.")] = 200,
    allow_strips: Annotated[
        bool, typer.Option("--allow-strips", help="A control that must fail: let the table cut strips of width 1.")
    ] = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """Check the Cutting Game by three routes.

    Compares the mex table, minimax on the literal rules, and the closed form. A control must be caught.
    """
    from reducer.grundy import compare_routes, write_comparison

    comparison = compare_routes(
        minimax_up_to=minimax_up_to, table_up_to=table_up_to, allow_strips=allow_strips, timeout=timeout
    )
    if as_json:
        for check in comparison.checks:
            print_json(asdict(check) | {"verdict": check.verdict, "failed": check.failed})
    else:
        _print_lines(_comparison_lines(comparison))
    status = Status(mismatch=comparison.verdict == "mismatch", undecided=comparison.verdict == "undecided")
    if out is not None:
        write_comparison(comparison, out)
        if (out / "results.jsonl").exists():
            from reducer.report import write_reports

            try:
                write_reports(out)
            except InputError as error:
                status.refuse(error)
    status.exit()


@sg.command(context_settings=_NEGATIVE_NUMBERS)
def value(
    name: Game,
    words: Positions,
    all_moves: Annotated[bool, typer.Option("--all-moves", help="List every winning move, not only one.")] = False,
    check: Annotated[bool, typer.Option("--check", help="Also play the game out by minimax, and compare.")] = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """The value of a position or a sum, who wins, and how."""
    minimax = reason = None
    with _running_a_game():
        game, positions = _load(name, words)
        analysis = game.analyse(*positions, all_moves=all_moves, timeout=timeout)
        try:
            minimax = game.minimax(*positions, timeout=timeout) if check else None
        except OutOfBudget as limit:
            reason = str(limit)
    verdict = "undecided" if minimax is None else "agree" if minimax == analysis.wins else "mismatch"
    if as_json:
        checked = {"minimax": None if minimax is None else _outcome(minimax), "verdict": verdict, "reason": reason}
        print_json(_analysis_record(game, positions, analysis) | (checked if check else {}))
    else:
        _print_lines(map(printable, _analysis_lines(game, positions, analysis)))
        if check:
            print(f"minimax: {reason if minimax is None else _outcome(minimax)} ({verdict})")
    Status(mismatch=verdict == "mismatch", undecided=reason is not None).exit()


@sg.command(context_settings=_NEGATIVE_NUMBERS)
def table(
    size: Annotated[list[str], typer.Argument(metavar="W [H]", help="The largest sides. H defaults to W.")],
    game: Annotated[Literal["cutting", "wythoff"], typer.Option(help="Whose values.")] = "cutting",
    csv: Annotated[bool, typer.Option("--csv", help="Print CSV.")] = False,
    out: Out = None,
    plot: Plot = None,
    as_json: Json = False,
) -> None:
    """A mex table as text, CSV, NumPy or a heat map.

    Sides go up to 5,000 in the Cutting Game and 2,000 in Wythoff's. With --out or --plot, nothing else is printed.
    """
    from reducer.draw.grundy import heat_map
    from reducer.grundy import cutting_table, write_values, wythoff_table
    from reducer.grundy.numbers import parse_whole, split_numbers

    sides = [parse_whole(word, "a side") for word in split_numbers(" ".join(_no_options(size)))]
    if len(sides) > 2:
        raise InputError(f"a table has two sides, not {len(sides)}")
    _check_outputs(out, plot)
    values = cutting_table(*sides) if game == "cutting" else wythoff_table(*sides)
    if out:
        write_values(values, out)
    if plot:
        heat_map(values, plot)
    if as_json:
        print_json({"game": values.game, "first": values.first, "values": values.body.tolist()})
    elif csv or not (out or plot):
        _print_lines(values.csv_lines() if csv else values.text_lines())


@sg.command(context_settings=_NEGATIVE_NUMBERS)
def octal(
    code: Annotated[str, typer.Argument(metavar="CODE", help="Such as 0.77 or 4.3.")],
    up_to: UpTo = None,
    method: Method = "sparse",
    out: Out = None,
    plot: Plot = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """An octal game's values, and its period if proved."""
    from reducer.grundy import HeapRules

    _heaps(HeapRules.octal(code), up_to, method, out, plot, timeout, as_json)


@sg.command(context_settings=_NEGATIVE_NUMBERS)
def subtraction(
    amounts: Annotated[list[str], typer.Argument(metavar="AMOUNT...", help="What a move may take, such as 2 5 7.")],
    up_to: UpTo = None,
    out: Out = None,
    plot: Plot = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """A subtraction game's values, and its period if proved."""
    from reducer.grundy.loader import parse_subtraction

    _heaps(parse_subtraction(" ".join(_no_options(amounts))), up_to, "quadratic", out, plot, timeout, as_json)


@sg.command()
def grundy(
    up_to: Annotated[int, typer.Option(metavar="N", help="The last heap.")] = _HEAPS_SHOWN - 1,
    method: Method = "sparse",
    out: Out = None,
    plot: Plot = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    as_json: Json = False,
) -> None:
    """The values of Grundy's game: split a heap unequally."""
    from reducer.grundy import HeapRules

    _heaps(HeapRules.grundy(), up_to, method, out, plot, timeout, as_json)


@sg.command(context_settings=_NEGATIVE_NUMBERS)
def graph(
    name: Game,
    words: Positions,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a .graphml or .dot file.")] = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
) -> None:
    """A game's graph, with values, as GraphML or DOT."""
    from reducer.grundy import game_graph, write_graph
    from reducer.grundy.exports import GRAPH_FORMATS, graphml_lines

    _check_output(out, GRAPH_FORMATS)
    with _running_a_game():
        game, positions = _load(name, words)
        reachable = game_graph(game, *positions, timeout=timeout)
    if out:
        write_graph(reachable, out)
    else:
        _print_lines(graphml_lines(reachable))


def _heaps(
    rules: "HeapRules",
    up_to: int | None,
    method: Method,
    out: Path | None,
    plot: Path | None,
    timeout: float,
    as_json: bool,
) -> None:
    from reducer.draw.grundy import plot_values
    from reducer.grundy import heap_values, write_values

    _check_outputs(out, plot)
    with _progress_bar() as progress:
        found = heap_values(rules, up_to, method=method, timeout=timeout, progress=progress)
    if out:
        write_values(found, out)
    if plot:
        plot_values(found, plot)
    if as_json:
        proof = {"period": found.period, "preperiod": found.preperiod, "last_heap": len(found.values) - 1}
        print_json({"game": found.game, **proof, "reason": found.reason, "values": found.values.tolist()})
    else:
        everything = up_to is not None and not (out or plot)
        _print_lines((found if everything else replace(found, values=found.values[:_HEAPS_SHOWN])).text_lines())
        print(found.summary)
    Status(undecided=found.reason is not None).exit()


@contextlib.contextmanager
def _progress_bar() -> Iterator["Progress | None"]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = "heap", progress.MofNCompleteColumn(), progress.BarColumn(), progress.TimeElapsedColumn()
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda heap, last: bar.update(task, completed=heap, total=last)


@contextlib.contextmanager
def _running_a_game() -> Iterator[None]:
    """Keeps what a user's game prints out of the results, and makes a limit exit as undecided."""
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except OutOfBudget as limit:
        warn(f"undecided: {limit}")
        raise typer.Exit(UNDECIDED) from None


def _load(name: str, words: list[str]) -> tuple["ImpartialGame[Any]", list[Any]]:
    from reducer.grundy import load_game

    _no_options([name, *words])
    game = load_game(name)
    return game, [game.parse(word) for word in words]


def _no_options(words: list[str]) -> list[str]:
    for word in words:
        if word.startswith("--"):
            raise InputError(f"No such option: {word}")
    return words


def _check_outputs(out: Path | None, plot: Path | None) -> None:
    from reducer.draw.plots import FORMATS
    from reducer.grundy.exports import VALUE_FORMATS

    _check_output(out, VALUE_FORMATS)
    _check_output(plot, FORMATS)


def _check_output(path: Path | None, formats: tuple[str, ...]) -> None:
    """Refuse a wrong name, and make the folder, before the work and not after it."""
    from reducer.grundy.exports import suffix_among

    if path is not None:
        suffix_among(path, formats)
        path.parent.mkdir(parents=True, exist_ok=True)


def _outcome(wins: bool) -> str:
    return "WIN" if wins else "LOSE"


def _analysis_record(game: "ImpartialGame[Any]", positions: list[Any], analysis: "Analysis[Any]") -> dict[str, object]:
    moves = [
        {"index": move.index, "position": game.label(move.position), "option": list(map(game.label, move.option))}
        for move in analysis.moves
    ]
    given = {"game": game.name, "positions": list(map(game.label, positions))}
    return {**given, "outcome": _outcome(analysis.wins), "value": analysis.value, "moves": moves}


def _analysis_lines(game: "ImpartialGame[Any]", positions: list[Any], analysis: "Analysis[Any]") -> Iterator[str]:
    worth = "no value: a side of 1 decides the game" if analysis.value is None else f"value {analysis.value}"
    yield f"{game.label_sum(positions)}: {_outcome(analysis.wins)}, {worth}"
    for move in analysis.moves:
        yield f"winning move: {game.label(move.position)} -> {game.label_sum(move.option)}"


def _comparison_lines(comparison: "Comparison") -> Iterator[str]:
    rows = [("Cutting Game", "on", "agreed", "verdict")]
    for check in comparison.checks:
        total = check.agreed + check.mismatched + check.undecided
        rows.append((" vs ".join(check.routes), check.scope, f"{check.agreed:,} of {total:,}", check.summary))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for routes, scope, agreed, verdict in rows:
        yield f"{routes:{widths[0]}}  {scope:{widths[1]}}  {agreed:>{widths[2]}}  {verdict}"
    yield {
        "agree": "The three routes agree, and the control was caught.",
        "mismatch": "MISMATCH: a check failed.",
        "undecided": "No mismatch, but some positions are undecided.",
    }[comparison.verdict]


def _print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        print(line)
