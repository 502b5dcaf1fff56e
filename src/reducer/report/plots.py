"""The plots of a report. Series differ in shape or dashes as well as in colour."""

import itertools
import math
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from reducer.compare.result import Result, Side
from reducer.draw.palette import BLUE, GRID, INK, MUTED, ORANGE, SERIES, VERMILION, WHITE
from reducer.draw.plots import Drawing, plot
from reducer.report.document import Plot
from reducer.report.survey import blind_answer
from reducer.report.wording import ANSWERS
from reducer.system.text import clip, printable
from reducer.tetris import Game

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

Point = tuple[float, float]
Series = Mapping[str, Sequence[Point]]

_WIDTH = 3.9
_MOST_MARKS = 300
"""A larger series is drawn as a bitmap, which keeps the page light."""

_SHORTEST_SECONDS = 1e-5
_ENGINES = {"ilp": "ILP", "assignment": "ILP", "sat": "SAT"}
_SEARCH, _CHEAP = "Search", "Cheap\nproof"
_BOARD_ROWS, _BOARD_COLUMNS = 24, 56
_LONGEST_LABEL = 48
_LEAST_RANGE = 5

_ANSWER_LOOKS = [
    {"color": colour, "marker": marker, "markersize": 5.5, "alpha": 0.8, "mew": 1.2 * (marker == "x")}
    for colour, marker in ((BLUE, "o"), (ORANGE, "^"), (VERMILION, "x"))
]
_RUN_LOOKS = [
    {"color": colour, "marker": marker, "markersize": size, "markerfacecolor": "none", "mew": 1.1}
    for colour, marker, size in zip((*SERIES[:-1], INK) * 6, "os^x+D" * 7, (8, 6, 5, 6, 5, 7) * 7, strict=True)
]
"""Hollow marks of different shapes stay apart where they fall on one point, as equal counts do."""


def chart(
    name: str,
    caption: str,
    labels: tuple[str, str],
    series: Series,
    *,
    title: str = "",
    by_answer: bool = False,
    joined: bool = False,
    logarithmic: str = "xy",
    adding: Callable[["Axes"], object] = lambda axes: None,
) -> list[Plot]:
    """A series for each run, or else `by_answer`, on axes with these `labels`. Without points there is no plot."""

    def draw(drawing: Drawing) -> None:
        with plot(drawing, (_WIDTH, 3.3 if by_answer else 2.8 + 0.2 * len(series))) as figure:
            axes = figure.subplots()
            axes.set(title=title, xlabel=labels[0], ylabel=labels[1], axisbelow=True)
            axes.grid()
            adding(axes)
            looks, dashes = _ANSWER_LOOKS if by_answer else _RUN_LOOKS, itertools.cycle(("-", "--", "-.", ":"))
            for (label, points), look, line in zip(series.items(), looks, dashes, strict=False):
                _add_series(axes, sorted(set(points)), {"label": _legible(label), **look}, line if joined else None)
            for which in logarithmic:
                axes.set(**{f"{which}scale": "log"})
                _plain_ticks(getattr(axes, f"{which}axis"))
            spacing: dict[str, Any] = {"labelspacing": 0.3, "handletextpad": 0.3, "columnspacing": 1.2}
            figure.legend(loc="outside lower center", ncols=3 if by_answer else 1, **spacing)  # a run's name is long

    return [Plot(name, caption, draw)] if any(series.values()) else []


def _add_series(axes: "Axes", points: Sequence[Point], look: dict[str, Any], line: str | None) -> None:
    if line:
        look |= {"linewidth": 1.2, "markevery": max(1, len(points) // 12)}
    elif len(points) > _MOST_MARKS:
        look |= {"markersize": 3, "alpha": 0.5, "mew": min(look["mew"], 0.6), "rasterized": True}
    if points:
        axes.plot(*zip(*points, strict=True), linestyle=line or "none", **look)


def _legible(label: str) -> str:
    """A user's text as matplotlib shows it: no mathematics, not hidden by a first underscore, and no missing glyph."""
    glyphs = (each if each < "\u0460" else f"[U+{ord(each):04X}]" for each in printable(label))
    return clip("".join(glyphs), _LONGEST_LABEL).replace("$", r"\$").lstrip("_") or "?"


def _plain_ticks(axis: "Axis") -> None:
    """Ordinary numerals, and ticks between the powers of ten when the range is narrow."""
    from matplotlib import ticker

    low, high = axis.get_view_interval()
    if (room := math.sqrt(_LEAST_RANGE * low / high)) > 1:  # or it would have one tick, or none
        axis.set_view_interval(low / room, high * room, ignore=True)
    axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=5))
    axis.set_major_formatter(lambda at, _: f"{at:,.0f}" if at >= 100 else f"{at:.6f}".rstrip("0").rstrip("."))
    axis.set_minor_locator(ticker.NullLocator())


def effort(results: Iterable[Result]) -> list[Plot]:
    """The search's time and states against the size of its game. One point is not worth a plot, or its time."""

    def against_size(name: str, title: str, unit: str, costs: Iterable[float | None]) -> list[Plot]:
        points = _by_answer((one, (one.pieces or 1, cost)) for one, cost in zip(searches, costs, strict=True) if cost)
        caption = f"The {unit} that the Tetris search needed for each game."
        return chart(name, caption, ("pieces in the game", unit), points, title=f"{title} against size", by_answer=True)

    if len(searches := [result.tetris for result in results if result.tetris.pieces]) < 2:
        return []
    unit, seconds = _clock(searches)
    states = against_size("states", "States", "states", (max(1, search.states) for search in searches))
    return states + against_size("seconds", "Time", unit, map(seconds, searches))


def engines(results: Sequence[Result]) -> list[Plot]:
    """A row for each solver that ran, and one for the search."""
    ran: dict[str, list[Side]] = {"ILP": [], "SAT": [], _CHEAP: [], _SEARCH: []}
    for result in results if len(results) > 1 else ():
        direct = (result.partition, *result.partition.others)
        for engine, side in {_ENGINES.get(side.method, _CHEAP): side for side in direct if side.method}.items():
            ran[engine].append(side)
        ran[_SEARCH] += [] if result.tetris.pieces is None else [result.tetris]
    unit, seconds = _clock(side for sides in ran.values() for side in sides)
    timed = {engine: kept for engine, sides in ran.items() if (kept := [*filter(seconds, sides)])}
    points = _by_answer(
        (side, (seconds(side) or 0, row + (index * 0.618 % 1 - 0.5) / 2))  # the golden ratio spreads them evenly
        for row, sides in enumerate(timed.values())
        for index, side in enumerate(sides)
    )
    names = [f"{engine}\n({len(sides):,})" for engine, sides in timed.items()]
    medians = [statistics.median(seconds(side) or 0 for side in sides) for sides in timed.values()]

    def rows(axes: "Axes") -> None:
        for row, middle in enumerate(medians):
            axes.plot([middle, middle], [row - 0.36, row + 0.36], color=INK, linewidth=2, zorder=3)
        axes.set_yticks(range(len(names)), names)
        axes.yaxis.set_inverted(True)

    caption = "The solvers on each instance, and the search on its game. A bar marks the median."
    if not {"ILP", "SAT"} <= timed.keys():
        caption += " With --cross-check, both the ILP and SAT run on every instance."
    return chart(
        "engines", caption, (unit, ""), points, title="Side by side", by_answer=True, logarithmic="x", adding=rows
    )


def _by_answer(points: Iterable[tuple[Side, Point]]) -> Series:
    series: dict[str, list[Point]] = {name: [] for name in ANSWERS.values()}
    for side, point in points:
        series[ANSWERS[blind_answer(side)]].append(point)
    return series


def _clock(sides: Iterable[Side]) -> tuple[str, Callable[[Side], float | None]]:
    """The unit and the measure: CPU seconds, unless none were stored. Work that was killed has none."""
    if any(side.cpu_seconds is not None for side in sides):
        return "CPU seconds", lambda side: None if side.cpu_seconds is None else _seen(side.cpu_seconds)
    return "wall-clock seconds", lambda side: _seen(side.seconds)


def _seen(seconds: float) -> float:
    """A logarithmic axis has no place for 0."""
    return max(seconds, _SHORTEST_SECONDS)


def cactus(seconds: Mapping[str, Sequence[float]], unit: str) -> list[Plot]:
    """`seconds` holds, for each run, the time of every game that it decided."""

    def whole_ticks(axes: "Axes") -> None:
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)

    series = {run: [*enumerate(sorted(map(_seen, times)), 1)] for run, times in seconds.items()}
    caption = "How many games each run decided within a given time for each. Lower and longer is better."
    labels = "games decided", f"{unit} of one search"
    return chart("cactus", caption, labels, series, joined=True, logarithmic="y", adding=whole_ticks)


def paired_times(pairs: Series, unit: str) -> list[Plot]:
    """`pairs` holds nothing for the first run, and for each other its seconds after the first's on the same game."""

    def diagonal(axes: "Axes") -> None:
        times = [time for points in series.values() for point in points for time in point]
        axes.plot([min(times), max(times)], [min(times), max(times)], color=MUTED, linewidth=1)

    series = {run: [(_seen(x), _seen(y)) for x, y in points] for run, points in pairs.items()}
    caption = f"Each search against that of the first run, {next(iter(pairs))}. Below the line it was faster."
    return chart("times", caption, (f"{unit} in the first run", f"{unit} in the other"), series, adding=diagonal)


def board(name: str, caption: str, game: Game) -> list[Plot]:
    """The filled part of a board, without its middle where it is large."""
    ys, xs = _kept(min(game.height, len(game.rows) + 2), _BOARD_ROWS), _kept(game.width, _BOARD_COLUMNS)

    def shade(x: int | None, y: int | None) -> float:
        return math.nan if x is None or y is None else y < len(game.rows) and game.rows[-1 - y][x] == "#"

    def draw(drawing: Drawing) -> None:
        from matplotlib.colors import ListedColormap

        with plot(drawing, (_WIDTH, 0.6 + min(0.1, (_WIDTH - 0.7) / len(xs)) * len(ys))) as figure:
            axes = figure.subplots()
            axes.pcolor(shades, cmap=ListedColormap([WHITE, MUTED]), vmin=0, vmax=1, edgecolors=GRID, linewidth=0.3)
            axes.set(aspect="equal", xlabel="column", ylabel="row", frame_on=False)
            axes.set_xticks(*_ticks(xs, "\N{MIDLINE HORIZONTAL ELLIPSIS}"))
            axes.set_yticks(*_ticks(ys, "\N{VERTICAL ELLIPSIS}"))
            axes.tick_params(length=0)

    shades = [[shade(x, y) for x in xs] for y in ys]
    return [Plot(name, caption + " The middle is left out, at the dots." * (None in ys or None in xs), draw)]


def _kept(count: int, most: int) -> list[int | None]:
    """The rows or columns to draw. None stands in the gap."""
    if count <= most + 3:
        return [*range(count)]
    return [*range(most // 2), None, None, None, *range(count - most // 2, count)]


def _ticks(kept: list[int | None], dots: str) -> tuple[list[float], list[str]]:
    ticks = sorted({0, len(kept) - 1, *([kept.index(None) + 1] if None in kept else [])})
    return [at + 0.5 for at in ticks], [dots if kept[at] is None else f"{kept[at]:,}" for at in ticks]
