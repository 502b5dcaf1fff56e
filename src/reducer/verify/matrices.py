"""Every construction under every rule set, on the same YES and NO instances, and with a proof where one is found."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reducer.compare.options import Options
from reducer.compare.result import Result
from reducer.compare.verification import blank_result
from reducer.counterexamples.suspects import instance_of, named
from reducer.errors import Skipped
from reducer.partition import Instance, prepare
from reducer.reductions import BUILT_IN
from reducer.reductions.reduction import find_reduction
from reducer.runs.job import compare_in
from reducer.runs.study import study
from reducer.runs.workers import Pool
from reducer.tetris import RULES, Variant
from reducer.verify.rechecking import ask_prover, certainty, certified, left_open

MatrixFinding = Literal["proved", "agrees", "unsound", "incomplete", "unsound and incomplete", "malformed", "undecided"]

FURTHER_COLUMNS = {"20g, free entry": Variant("20g", entry="anywhere"), "hold": Variant(hold=True)}
"""They follow the rule sets, unless any rule is asked for. The hold goes with each construction's own rules."""

_PROOF_TIMEOUTS = 3

INSTANCES = (
    named([4, 4, 4]),
    named([5, 5, 5, 5, 6, 6]),
    named([5, 5, 5, 5, 7, 5]),
    named([6, 6, 6, 5, 5, 5, 5, 5, 5]),
    named([5, 7, 5, 5, 5, 6, 5, 5, 5]),
)
"""A YES for each s up to 3, and a NO for each s that has one. No construction scales their targets.

The groups of a YES interleave, so that it cannot be won by filling one bucket after another.
"""

DISTINCT_INSTANCES = tuple(map(named, ([6, 8, 7], [11, 12, 15, 13, 16, 17], [11, 12, 13, 14, 15, 21])))
"""For a reduction that admits none of those: two YES instances and a NO."""


@dataclass(frozen=True)
class MatrixCell:
    """One reduction in one `column`. Its `results` are the evidence, with their witnesses inline.

    The `example` names the reduction and its rules. `theorem` is what the checker accepted for every size, if it
    accepted a whole proof. `skipped` instances broke a precondition, and `missing` ones were not reached before Ctrl-C.
    """

    example: Result
    column: str
    results: tuple[Result, ...]
    theorem: str | None = None
    skipped: int = 0
    missing: int = 0

    @property
    def finding(self) -> MatrixFinding:
        """Unsound if a NO became a YES, incomplete if a YES became a NO. A failed certificate map is neither.

        A mismatch stands even against a theorem.
        """
        kinds = {result.kind for result in self.results}
        if "no-became-yes" in kinds:
            return "unsound and incomplete" if "yes-became-no" in kinds else "unsound"
        if "yes-became-no" in kinds:
            return "incomplete"
        if "malformed-game" in kinds:
            return "malformed"
        if self.theorem and not self.rejected:
            return "proved"
        return "undecided" if self._open or self.missing or not self.results else "agrees"

    @property
    def evidence(self) -> str:
        """The counts, then the first instance of each kind that did not simply agree."""
        equal = [result.tetris.answer for result in self.results if result.partition.answer == result.tetris.answer]
        parts = [f"{equal.count('yes')} YES and {equal.count('no')} NO of {len(self.results)} agree"]
        if settled := sum(result.tetris.settled for result in self.results):
            parts.append(f"{settled} of the YES won by the forward map, and not found blind")
        for kind in dict.fromkeys(result.kind for result in self.results if result.kind):
            same = [result for result in self.results if result.kind == kind]
            sure = certainty(same[0])
            parts.append(f"{len(same)} {kind}, first {same[0].name}" + f" ({sure})" * bool(sure))
        if self._open:
            parts.append(f"{len(self._open)} undecided, first {self._open[0].name}")
        parts += [f"{self.skipped} skipped by a precondition"] * bool(self.skipped)
        parts += [f"{self.missing} not reached"] * bool(self.missing)
        parts += ["the checker REJECTED a NO"] * self.rejected
        return "; ".join(parts + ["the checker accepted a proof for every size"] * bool(self.theorem))

    @property
    def rejected(self) -> bool:
        return any(result.rejected for result in self.results)

    @property
    def _open(self) -> list[Result]:
        return [result for result in self.results if "unknown" in (result.partition.answer, result.tetris.answer)]


def columns(options: Options, rules: Iterable[str] | None = None) -> dict[str, Variant]:
    """The columns of a matrix by their headings. The entry, loss and hold of `options` go for all of them."""
    asked = [Variant(name, options.entry, options.loss, options.hold) for name in (RULES if rules is None else rules)]
    plain = rules is None and (options.entry, options.loss, options.hold) == (None, None, None)
    return {str(variant.rules): variant for variant in asked} | (FURTHER_COLUMNS if plain else {})


def matrix(
    instances: Sequence[Instance] = INSTANCES,
    options: Options | None = None,
    *,
    reductions: Iterable[str] = BUILT_IN,
    rules: Iterable[str] | None = None,
    prove: bool = True,
    jobs: int = 1,
) -> Iterator[MatrixCell]:
    """A cell for each reduction and each of the `columns`. With `prove`, a scheme that shows no fault is proved.

    `options.timeout` is for one instance, as much again for the beam or a certificate, and three times as much for
    a proof. Raises InputError for an unknown name, an instance out of bounds, or a game past the size limits.
    """
    options = options or Options()
    variants, found = columns(options, rules), [find_reduction(name) for name in reductions]
    for instance in instances:
        prepare(instance, allow_out_of_bounds=options.allow_out_of_bounds)
    with Pool(jobs) as pool:
        for reduction in found:
            row = {
                column: replace(options, reduction=reduction.under(variant), rules=None, certify=False)
                for column, variant in variants.items()
            }
            unsuited = {}
            for cell in _row(pool, instances, row, prove):
                if instances is INSTANCES and cell.skipped == len(INSTANCES):
                    unsuited[cell.column] = row[cell.column]
                else:
                    yield cell
            if unsuited:
                yield from _row(pool, DISTINCT_INSTANCES, unsuited, prove)


def _row(pool: Pool, instances: Sequence[Instance], row: dict[str, Options], prove: bool) -> Iterator[MatrixCell]:
    """A study of one reduction, and then a second look at each cell. After Ctrl-C, the cells have what was found."""
    outcomes: dict[str, list[Result | Skipped]] = {column: [] for column in row}

    def cell(column: str) -> MatrixCell:
        results, options = [each for each in outcomes[column] if isinstance(each, Result)], row[column]
        built = [result for result in results if result.tetris.pieces is not None]
        example = next(iter(built or results), blank_result(INSTANCES[0], options, options.find_reduction()))
        skipped, missing = len(outcomes[column]) - len(results), len(instances) - len(outcomes[column])
        return MatrixCell(example, column, tuple(results), None, skipped, missing)

    try:
        for column, outcome in study(instances, row, jobs=pool):
            if not isinstance(outcome, Result | Skipped):
                raise outcome
            outcomes[column].append(outcome)
        for column, options in row.items():
            for index, outcome in enumerate(outcomes[column]):
                if isinstance(outcome, Result):
                    outcomes[column][index] = _second_look(pool, outcome, options)
            done = cell(column)
            if prove and done.finding in ("agrees", "undecided"):
                seconds = options.timeout and _PROOF_TIMEOUTS * options.timeout
                done = replace(done, theorem=ask_prover(pool, replace(options, timeout=seconds), refute=False).theorem)
            del outcomes[column]
            yield done
    except KeyboardInterrupt:
        yield from (cell(column) for column in outcomes if outcomes[column])
        raise


def _second_look(pool: Pool, result: Result, options: Options) -> Result:
    if left_open(result):
        by_beam = compare_in(pool, instance_of(result), replace(options, engine="beam"))
        result = result if left_open(by_beam) else by_beam
    return certified(pool, result, options)
