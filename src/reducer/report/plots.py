"""The plots of a report. Series differ in shape or dashes as well as in colour."""

import contextlib
import itertools
import math
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from reducer.compare.result import Result, Side, TetrisSide
from reducer.draw.palette import BLUE, GRID, INK, MUTED, ORANGE, SERIES, VERMILION, WHITE
from reducer.draw.plots import Drawing, plot
from reducer.report.document import Plot
from reducer.report.survey import blind_answer
from reducer.system.text import clip, printable
from reducer.tetris import Game

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

Point = tuple[float, float]

_SIZE = (3.9, 3.3)
_MOST_MARKS = 300
"""A larger series is drawn as a bitmap, which keeps the page light."""

_SHORTEST_SECONDS = 1e-5
_ANSWERS = {"yes": ("YES", BLUE, "o"), "no": ("NO", ORANGE, "^"), "unknown": ("unknown", VERMILION, "x")}
_ENGINES = {"ilp": "ILP", "assignment": "ILP", "sat": "SAT"}
_SEARCH, _CHEAP = "Search", "Cheap\nproof"
_DASHES = ("-", "--", "-.", ":")
_MARKERS = "os^x+D"
_BOARD_ROWS, _BOARD_COLUMNS = 24, 56
_LONGEST_LABEL = 48
_LEAST_RANGE = 5


def effort(results: Iterable[Result]) -> list[Plot]:
    """The search's time and states against the size of its game. One point is not worth a plot, or its time."""
    searches = [result.tetris for result in results if result.tetris.pieces]
    if len(searches) < 2:
        return []
    unit, seconds = _clock(searches)
    return [
        _against_size(searches, "states", "States", "states", lambda search: max(1, search.states)),
        _against_size(searches, "seconds", "Time", unit, seconds),
    ]


def _clock(sides: Iterable[Side]) -> tuple[str, Callable[[Side], float | None]]:
    """The unit and the measure: CPU seconds, unless none were stored. Work that was killed has none."""
    if any(side.cpu_seconds is not None for side in sides):
        return "CPU seconds", lambda side: None if side.cpu_seconds is None else _seen(side.cpu_seconds)
    return "wall-clock seconds", lambda side: _seen(side.seconds)


def _against_size(
    searches: Sequence[TetrisSide], name: str, title: str, unit: str, cost: Callable[[TetrisSide], float | None]
) -> Plot:
    points: dict[str, list[Point]] = defaultdict(list)
    for search in searches:
        if (amount := cost(search)) is not None:
            points[blind_answer(search)].append((search.pieces or 1, amount))
    with _axes(drawing := Drawing(), f"{title} against size", "pieces in the game", unit) as axes:
        _by_answer(axes, points)
        _logarithmic(axes, "xy")
    return Plot(name, f"The {unit} that the Tetris search needed for each game.", drawing)


def engines(results: Sequence[Result]) -> list[Plot]:
    times: dict[str, list[Side]] = {"ILP": [], "SAT": [], _CHEAP: [], _SEARCH: []}
    for result in results:
        for engine, side in _sides(result).items():
            times[engine].append(side)
    unit, seconds = _clock(side for sides in times.values() for side in sides)
    times = {engine: timed for engine, sides in times.items() if (timed := [*filter(seconds, sides)])}
    if len(results) < 2 or not times:
        return []
    points: dict[str, list[Point]] = defaultdict(list)
    with _axes(drawing := Drawing(), "Side by side", unit, "") as axes:
        for row, sides in enumerate(times.values()):
            for index, side in enumerate(sides):
                spread = (index * 0.618 % 1 - 0.5) * 0.5  # the golden ratio spreads any number of points evenly
                points[blind_answer(side)].append((seconds(side) or 0, row + spread))
            middle = statistics.median(seconds(side) or 0 for side in sides)
            axes.plot([middle, middle], [row - 0.36, row + 0.36], color=INK, linewidth=2, zorder=3)
        _by_answer(axes, points)
        _logarithmic(axes, "x")
        axes.set_yticks(range(len(times)), [f"{engine}\n({len(sides):,})" for engine, sides in times.items()])
        axes.invert_yaxis()
    caption = "The solvers on each instance, and the search on its game. A bar marks the median."
    advice = (
        "" if {"ILP", "SAT"} <= times.keys() else " With --cross-check, both the ILP and SAT run on every instance."
    )
    return [Plot("engines", caption + advice, drawing)]


def _sides(result: Result) -> dict[str, Side]:
    """What each engine that ran made of one instance."""
    direct = (result.partition, *result.partition.others)
    sides = {_ENGINES.get(side.method, _CHEAP): side for side in direct if side.method}
    return sides if result.tetris.pieces is None else sides | {_SEARCH: result.tetris}


def by_run(name: str, caption: str, labels: tuple[str, str], points: Mapping[str, Sequence[Point]]) -> list[Plot]:
    """A series for each run or reduction, on logarithmic axes with these `labels`."""
    if not any(points.values()):
        return []
    with _axes(drawing := Drawing(), "", *labels, series=len(points)) as axes:
        _by_series(axes, points)
        _logarithmic(axes, "xy")
    return [Plot(name, caption, drawing)]


def cactus(seconds: Mapping[str, Sequence[float]], unit: str) -> list[Plot]:
    """`seconds` holds, for each run, the time of every game that it decided."""
    if not any(seconds.values()):
        return []
    with _axes(drawing := Drawing(), "", "games decided", f"{unit} of one search", series=len(seconds)) as axes:
        for (run, times), look, dashes in zip(seconds.items(), _looks(), itertools.cycle(_DASHES)):
            line: dict[str, Any] = {"linestyle": dashes, "linewidth": 1.2, "markevery": max(1, len(times) // 12)}
            axes.plot(range(1, len(times) + 1), sorted(map(_seen, times)), label=_legible(run), **look, **line)
        _logarithmic(axes, "y")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    caption = "How many games each run decided within a given time for each. Lower and longer is better."
    return [Plot("cactus", caption, drawing)]


def paired_times(pairs: Mapping[str, Sequence[Point]], unit: str) -> list[Plot]:
    """`pairs` holds nothing for the first run, and for each other its seconds after the first's on the same game."""
    if not (times := [_seen(time) for points in pairs.values() for point in points for time in point]):
        return []
    first = next(iter(pairs))
    with _axes(drawing := Drawing(), "", f"{unit} in the first run", f"{unit} in the other", series=len(pairs)) as axes:
        axes.plot([min(times), max(times)], [min(times), max(times)], color=MUTED, linewidth=1)
        _by_series(axes, {run: [(_seen(x), _seen(y)) for x, y in points] for run, points in pairs.items()})
        _logarithmic(axes, "xy")
    return [
        Plot("times", f"Each search against that of the first run, {first}. Below the line it was faster.", drawing)
    ]


def board(name: str, caption: str, game: Game) -> list[Plot]:
    """The filled part of a board, without its middle where it is large."""
    from matplotlib.colors import ListedColormap

    ys, xs = _kept(min(game.height, len(game.rows) + 2), _BOARD_ROWS), _kept(game.width, _BOARD_COLUMNS)

    def shade(x: int | None, y: int | None) -> float:
        if x is None or y is None:
            return math.nan
        return y < len(game.rows) and game.rows[-1 - y][x] == "#"

    cell = min(0.1, (_SIZE[0] - 0.7) / len(xs))
    with plot(drawing := Drawing(), (_SIZE[0], 0.6 + cell * len(ys))) as figure:
        axes = figure.subplots()
        look: dict[str, Any] = {"vmin": 0, "vmax": 1, "edgecolors": GRID, "linewidth": 0.3}
        axes.pcolor([[shade(x, y) for x in xs] for y in ys], cmap=ListedColormap([WHITE, MUTED]), **look)
        axes.set(aspect="equal", xlabel="column", ylabel="row", frame_on=False)
        for axis, kept, dots in (
            (axes.xaxis, xs, "\N{MIDLINE HORIZONTAL ELLIPSIS}"),
            (axes.yaxis, ys, "\N{VERTICAL ELLIPSIS}"),
        ):
            gap = [kept.index(None) + 1] if None in kept else []
            ticks = sorted({0, len(kept) - 1, *gap})
            axis.set_ticks([at + 0.5 for at in ticks], [dots if kept[at] is None else f"{kept[at]:,}" for at in ticks])
        axes.tick_params(length=0)
    cut = " The middle is left out, at the dots." * (None in ys or None in xs)
    return [Plot(name, caption + cut, drawing)]


def _kept(count: int, most: int) -> list[int | None]:
    """The rows or columns to draw. None stands in the gap."""
    if count <= most + 3:
        return [*range(count)]
    return [*range(most // 2), None, None, None, *range(count - most // 2, count)]


def _looks() -> Iterator[dict[str, Any]]:
    """Hollow marks of different shapes stay apart where they fall on one point, as equal counts do."""
    shapes = itertools.cycle(zip(_MARKERS, (8, 6, 5, 6, 5, 7), strict=True))
    for colour, (marker, size) in zip(itertools.cycle((*SERIES[:-1], INK)), shapes):
        yield {"color": colour, "marker": marker, "markersize": size, "markerfacecolor": "none", "mew": 1.1}


def _by_series(axes: "Axes", points: Mapping[str, Sequence[Point]]) -> None:
    for (label, own), look in zip(points.items(), _looks(), strict=False):
        if distinct := sorted(set(own)):
            many: dict[str, Any] = {"markersize": 3, "alpha": 0.5, "mew": 0.6, "rasterized": True}
            look |= many if len(distinct) > _MOST_MARKS else {}
            axes.plot(*zip(*distinct, strict=True), linestyle="none", label=_legible(label), **look)


def _legible(label: str) -> str:
    """A user's text as matplotlib shows it: no mathematics, not hidden by a first underscore, and no missing glyph."""
    glyphs = (each if each < "\u0460" else f"[U+{ord(each):04X}]" for each in printable(label))
    return clip("".join(glyphs), _LONGEST_LABEL).replace("$", r"\$").lstrip("_") or "?"


@contextlib.contextmanager
def _axes(drawing: Drawing, title: str, x: str, y: str, series: int = 0) -> Iterator["Axes"]:
    """The names of `series` are long, so each has a line of the legend."""
    with plot(drawing, (_SIZE[0], _SIZE[1] - 0.5 * bool(series) + 0.2 * series)) as figure:
        axes = figure.subplots()
        axes.set(title=title, xlabel=x, ylabel=y, axisbelow=True)
        axes.grid()
        yield axes
        figure.legend(
            loc="outside lower center", ncols=1 if series else 7, labelspacing=0.3, handletextpad=0.3, columnspacing=1.2
        )


def _by_answer(axes: "Axes", points: Mapping[str, Sequence[Point]]) -> None:
    for answer, look in _ANSWERS.items():
        _scatter(axes, points.get(answer, ()), *look)


def _scatter(axes: "Axes", points: Sequence[Point], label: str, colour: str, marker: str) -> None:
    if points:
        many = len(points) > _MOST_MARKS
        look: dict[str, Any] = {"markersize": 3 if many else 5.5, "alpha": 0.5 if many else 0.8, "rasterized": many}
        axes.plot(*zip(*points, strict=True), marker, color=colour, label=label, mew=1.2 * (marker == "x"), **look)


def _logarithmic(axes: "Axes", which: str) -> None:
    axes.set(**{f"{name}scale": "log" for name in which})
    for name in which:
        _plain_ticks(getattr(axes, f"{name}axis"))


def _plain_ticks(axis: "Axis") -> None:
    """Ordinary numerals, and ticks between the powers of ten when the range is narrow."""
    from matplotlib import ticker

    low, high = axis.get_view_interval()
    if (room := math.sqrt(_LEAST_RANGE * low / high)) > 1:  # or it would have one tick, or none
        axis.set_view_interval(low / room, high * room, ignore=True)
    axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=5))
    axis.set_major_formatter(
        lambda value, _: f"{value:,.0f}" if value >= 100 else f"{value:.6f}".rstrip("0").rstrip(".")
    )
    axis.set_minor_locator(ticker.NullLocator())


def _seen(seconds: float) -> float:
    """A logarithmic axis has no place for 0."""
    return max(seconds, _SHORTEST_SECONDS)
