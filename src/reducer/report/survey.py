"""One pass over the results of a run. It counts all of them and keeps a bounded number, so memory stays flat."""

import heapq
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from reducer.compare.result import Result, Side, TetrisSide
from reducer.compare.tally import Tally
from reducer.partition.numbers import Number
from reducer.report.origins import Origins

MAX_LISTED = 6_000

_URGENCY = {"mismatch": 0, "undecided": 1, "agree": 2}


def blind_answer(side: Side) -> str:
    """What a solver or the search came to by itself. A yes that the forward map settled was unknown to the search."""
    return "unknown" if isinstance(side, TetrisSide) and side.settled else side.answer


@dataclass(frozen=True, slots=True)
class ListedResult:
    """A result that the report lists. Its states alive are most of its size, so they are kept compressed."""

    position: int
    result: Result
    peak: int | None
    death: int | None
    _alive: bytes

    @classmethod
    def of(cls, position: int, result: Result) -> "ListedResult":
        alive = result.tetris.alive if result.tetris.answer == "no" else ()
        lean = replace(result, tetris=replace(result.tetris, alive=()))
        return cls(position, lean, max(alive, default=None), len(alive) or None, zlib.compress(array("d", alive), 1))

    @property
    def alive(self) -> list[int]:
        return [*map(int, array("d", zlib.decompress(self._alive)))]


@dataclass
class Size:
    """The instances with one s. `largest` is the pieces, width and height of the largest game decided blind."""

    targets: tuple[Number, ...] = ()
    tally: Tally = field(default_factory=Tally)
    largest: tuple[int, int, int] | None = None

    def add(self, result: Result) -> None:
        self.targets = (min((result.target, *self.targets)), max((result.target, *self.targets)))
        self.tally.add(result)
        tetris = result.tetris
        if blind_answer(tetris) != "unknown" and tetris.pieces is not None and tetris.width and tetris.height:
            self.largest = max(self.largest or (0, 0, 0), (tetris.pieces, tetris.width, tetris.height))


@dataclass
class Survey:
    """`answers` counts by (3-Partition, Tetris), and `reductions` by (name, whether a reconstruction).

    A yes from the forward map counts as the Tetris answer "settled". `rules` are in words, with their variants.
    `entries` has the mismatches, then the undecided, then the rest, each in the order stored.
    """

    tally: Tally = field(default_factory=Tally)
    answers: Counter[tuple[str, str]] = field(default_factory=Counter)
    kinds: Counter[str] = field(default_factory=Counter)
    reductions: Counter[tuple[str, bool]] = field(default_factory=Counter)
    rules: Counter[str] = field(default_factory=Counter)
    methods: set[str | None] = field(default_factory=set)
    sizes: dict[int, Size] = field(default_factory=lambda: defaultdict(Size))
    origins: Origins = field(default_factory=Origins)
    entries: list[ListedResult] = field(default_factory=list)

    def count(self, result: Result) -> Result:
        self.tally.add(result)
        self.origins.add(result)
        self.sizes[result.s].add(result)
        self.answers[result.partition.answer, "settled" if result.tetris.settled else result.tetris.answer] += 1
        self.reductions[result.reduction, result.reconstruction] += 1
        self.kinds.update(filter(None, [result.kind]))
        self.rules.update(filter(None, [result.played]))
        self.methods.add(result.tetris.method)
        return result


def survey(results: Iterable[Result]) -> Survey:
    """Past MAX_LISTED results, those that agree give way first, and a hash spreads the ones kept over the run."""
    found = Survey()
    entries = (ListedResult.of(position, found.count(result)) for position, result in enumerate(results))
    kept = heapq.nsmallest(MAX_LISTED, entries, lambda one: (_urgency(one), zlib.crc32(b"%d" % one.position)))
    found.entries = sorted(kept, key=lambda one: (_urgency(one), one.position))
    return found


def _urgency(entry: ListedResult) -> int:
    return _URGENCY[entry.result.verdict]
