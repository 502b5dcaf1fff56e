"""The plots of a report. Series differ in shape or dashes as well as in colour."""

import contextlib
import itertools
import statistics
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from reducer.compare.result import Result, Side, TetrisSide
from reducer.draw.palette import BLUE, INK, MUTED, ORANGE, SERIES, VERMILION
from reducer.draw.plots import Drawing, plot
from reducer.report.document import Plot
from reducer.report.survey import blind_answer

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
_MARKERS = "o^sDvPX"


def effort(results: Iterable[Result]) -> list[Plot]:
    """The search's time and states against the size of its game. One point is not worth a plot, or its time."""
    searches = [result.tetris for result in results if result.tetris.pieces]
    if len(searches) < 2:
        return []
    return [
        _against_size(searches, "seconds", "Time", lambda search: _seen(search.seconds)),
        _against_size(searches, "states", "States", lambda search: max(1, search.states)),
    ]


def _against_size(searches: Sequence[TetrisSide], unit: str, title: str, cost: Callable[[TetrisSide], float]) -> Plot:
    points: dict[str, list[Point]] = defaultdict(list)
    for search in searches:
        points[blind_answer(search)].append((search.pieces or 1, cost(search)))
    with _axes(drawing := Drawing(), f"{title} against size", "pieces in the game", unit) as axes:
        _by_answer(axes, points)
        _logarithmic(axes, "xy")
    return Plot(unit, f"The {unit} that the Tetris search needed for each game.", drawing)


def engines(results: Sequence[Result]) -> list[Plot]:
    times: dict[str, list[Side]] = {"ILP": [], "SAT": [], _CHEAP: [], _SEARCH: []}
    for result in results:
        for engine, side in _sides(result).items():
            times[engine].append(side)
    times = {engine: sides for engine, sides in times.items() if sides}
    if len(results) < 2 or not times:
        return []
    points: dict[str, list[Point]] = defaultdict(list)
    with _axes(drawing := Drawing(), "Side by side", "seconds", "") as axes:
        for row, sides in enumerate(times.values()):
            for index, side in enumerate(sides):
                spread = (index * 0.618 % 1 - 0.5) * 0.5  # the golden ratio spreads any number of points evenly
                points[blind_answer(side)].append((_seen(side.seconds), row + spread))
            middle = _seen(statistics.median(side.seconds for side in sides))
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


def cactus(seconds: Mapping[str, Sequence[float]]) -> list[Plot]:
    """`seconds` holds, for each run, the time of every game that it decided."""
    if not any(seconds.values()):
        return []
    with _axes(drawing := Drawing(), "Cactus plot", "games decided", "seconds for one game") as axes:
        for (run, times), dashes, marker in zip(seconds.items(), itertools.cycle(_DASHES), itertools.cycle(_MARKERS)):
            marks: dict[str, Any] = {"marker": marker, "markersize": 4, "markevery": max(1, len(times) // 20)}
            axes.plot(range(1, len(times) + 1), sorted(map(_seen, times)), linestyle=dashes, label=run, **marks)
        _logarithmic(axes, "y")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    caption = "How many of the shared games each run decided within a given time for each. Lower and longer is better."
    return [Plot("cactus", caption, drawing)]


def paired_times(pairs: Mapping[str, Sequence[Point]]) -> list[Plot]:
    """`pairs` holds, for each run but the first, its seconds after those of the first on the same instance."""
    if not (times := [_seen(time) for points in pairs.values() for point in points for time in point]):
        return []
    with _axes(drawing := Drawing(), "Time against run A", "seconds in A", "seconds in the other run") as axes:
        axes.plot([min(times), max(times)], [min(times), max(times)], color=MUTED, linewidth=1)
        looks = itertools.islice(itertools.cycle(zip(SERIES, _MARKERS, strict=True)), 1, None)
        for (run, points), (colour, marker) in zip(pairs.items(), looks, strict=False):
            _scatter(axes, [(_seen(x), _seen(y)) for x, y in points], run, colour, marker)
        _logarithmic(axes, "xy")
    return [Plot("times", "The search's time on each game. Below the line it was faster than in A.", drawing)]


@contextlib.contextmanager
def _axes(drawing: Drawing, title: str, x: str, y: str) -> Iterator["Axes"]:
    with plot(drawing, _SIZE) as figure:
        axes = figure.subplots()
        axes.set(title=title, xlabel=x, ylabel=y, axisbelow=True)
        axes.grid()
        yield axes
        figure.legend(loc="outside lower center", ncols=7, handletextpad=0.3, columnspacing=1.2)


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
    axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,), numticks=5))
    axis.set_major_formatter(
        lambda value, _: f"{value:,.0f}" if value >= 100 else f"{value:.6f}".rstrip("0").rstrip(".")
    )
    axis.set_minor_locator(ticker.NullLocator())


def _seen(seconds: float) -> float:
    """A logarithmic axis has no place for 0."""
    return max(seconds, _SHORTEST_SECONDS)
