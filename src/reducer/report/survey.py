"""What the folder of one run tells: its record, its proof, counts of all its results, and a bounded list of them."""

import heapq
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from reducer.check.scheme.judge import check_proof, read_proof
from reducer.compare.result import Result, Side, TetrisSide
from reducer.compare.tally import Tally
from reducer.errors import InputError
from reducer.partition.numbers import Number
from reducer.report.origins import Origins
from reducer.report.theorem.claim import ProvedScheme
from reducer.report.wording import clip_text
from reducer.runs.stored import RESULTS_FILE, Run, read_results, read_run
from reducer.schemes import parse_scheme
from reducer.system.budget import OutOfBudget
from reducer.tetris import Variant

MAX_LISTED = 6_000
PROOF_FILES = ("proof.json", "proof.json.gz")
"""Where a report looks for the proof of its reduction, in the folder of the run."""

_CHECK_SECONDS = 120
_URGENCY = {"mismatch": 0, "undecided": 1, "agree": 2}

Omission = Literal["refused", "skipped"]


def blind_answer(side: Side) -> str:
    """What a solver or the search came to by itself. A yes that the forward map settled was unknown to the search."""
    return "unknown" if isinstance(side, TetrisSide) and side.settled else side.answer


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


class Survey:
    """One run. Its counts are whole once `results` has been read to the end. Raises InputError for a damaged run."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.record = folder, read_run(folder)
        self.options: dict[str, Any] = self.record.options if self.record else {}
        self.finished = self.record.finished if self.record else None
        self.label = self.letter = ""  # its names in a comparison: for a reader, and in the CSV
        self.smallest: Result | None = None  # there too, the result whose game stands for the construction
        self.tally, self.origins = Tally(), Origins()
        self.sizes: dict[int, Size] = defaultdict(Size)
        self.answers: Counter[tuple[str, str]] = Counter()  # by 3-Partition's and Tetris's, which may be "settled"
        self.kinds: Counter[str] = Counter()  # of mismatch
        self.reductions: dict[str, bool] = {}  # with whether each is a reconstruction
        self.played: Counter[str] = Counter()  # rules in words, with their variants
        self.methods: set[str | None] = set()

        self.proof_file = next((folder / name for name in PROOF_FILES if (folder / name).exists()), None)
        self.theorem: ProvedScheme | None = None
        self.doubt: str | None = None  # why the stored proof gave no theorem
        if self.record and self.proof_file:
            try:
                self.theorem = _theorem(self.record, self.proof_file)
            except (InputError, OutOfBudget) as error:
                name, cause = self.proof_file.name, clip_text(str(error).removeprefix(f"{self.proof_file}: "))
                self.doubt = f"{name} was not accepted as a proof for this reduction and these rules: {cause}."

    def results(self) -> Iterator[Result]:
        """A folder with only a check of the Cutting Game has none."""
        for result in read_results(self.folder) if (self.folder / RESULTS_FILE).exists() else ():
            self.tally.add(result)
            self.origins.add(result)
            self.sizes[result.s].add(result)
            self.answers[result.partition.answer, "settled" if result.tetris.settled else result.tetris.answer] += 1
            self.reductions[result.reduction] = result.reconstruction
            self.methods.add(result.tetris.method)
            if result.kind:
                self.kinds[result.kind] += 1
            if played := result.played:
                self.played[played] += 1
            yield result

    @property
    def reduction(self) -> str:
        return " and ".join(self.reductions) or (self.record.reduction if self.record else self.folder.name)

    @property
    def rules(self) -> str:
        return " and ".join(self.played) or str(self.options.get("rules") or "")

    @property
    def left_out(self) -> dict[Omission, int]:
        record = self.record
        counts: dict[Omission, int] = {"refused": record.refused, "skipped": record.skipped} if record else {}
        return {how: count for how, count in counts.items() if count}

    @property
    def partial(self) -> bool:
        """Whether some of the input that the reduction is for has no result."""
        return self.finished is False or "refused" in self.left_out

    def omissions(self, how: Omission) -> list[str]:
        """The place and cause of each, and a last line for those that the folder only counted."""
        lines = [] if self.record is None else [*(self.record.refusals if how == "refused" else self.record.skips)]
        rest = self.left_out.get(how, 0) - len(lines)
        return lines + [f"and {rest:,} more, which the folder counts but does not list"] * (rest > 0)


def _theorem(run: Run, file: Path) -> ProvedScheme:
    """A stored proof counts for nothing until it has been checked here.

    The scheme is the one that the run recorded, since its file may have been edited since.
    """
    if run.scheme is None:
        raise InputError("the run recorded no scheme, and only a scheme can be proved")
    if run.rotation is not None:
        raise InputError("a proof covers the built-in rule sets only")
    variant = Variant.typed(*(run.options.get(name) for name in ("rules", "entry", "loss", "hold")))
    scheme, proof = parse_scheme(run.scheme, run.reduction).under(variant), read_proof(file)
    judgement = check_proof(scheme, proof, timeout=_CHECK_SECONDS)
    if not judgement.proves:
        raise InputError(str(judgement.fault))
    return ProvedScheme(scheme, proof, judgement, str(run.options.get("reduction") or run.reduction), file)


@dataclass(frozen=True, slots=True)
class ListedResult:
    """A result that the report lists. Its states alive are most of its size, so they are kept compressed."""

    result: Result
    peak: int
    death: int
    _alive: bytes

    @classmethod
    def of(cls, result: Result) -> "ListedResult":
        alive = result.tetris.alive if result.tetris.answer == "no" else ()
        lean = replace(result, tetris=replace(result.tetris, alive=())) if result.tetris.alive else result
        return cls(lean, max(alive, default=0), len(alive), zlib.compress(array("d", alive), 1) if alive else b"")

    @property
    def alive(self) -> list[int]:
        return [*map(int, array("d", self._alive and zlib.decompress(self._alive)))]


def listed(results: Iterable[Result]) -> list[ListedResult]:
    """The mismatches, then the undecided, then the rest, each in the order stored.

    Past MAX_LISTED, those that agree give way first, and a hash spreads the ones kept over the run.
    """
    ranked = ((_URGENCY[result.verdict], place, ListedResult.of(result)) for place, result in enumerate(results))
    kept = heapq.nsmallest(MAX_LISTED, ranked, lambda one: (one[0], zlib.crc32(b"%d" % one[1])))
    return [entry for _, _, entry in sorted(kept)]
