"""Every construction under every rule set, on the same YES and NO instances."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from reducer.experiments.hunter import ENGINES, compare_by_turns
from reducer.experiments.suspects import named
from reducer.partition import Instance, prepare
from reducer.reductions import BUILT_IN
from reducer.reductions.reduction import find_reduction, title
from reducer.runs.workers import Pool
from reducer.tetris import RULES
from reducer.verify.options import Options
from reducer.verify.result import Result

Finding = Literal["agrees", "unsound", "incomplete", "unsound and incomplete", "malformed", "undecided"]

INSTANCES = tuple(
    map(
        named,
        (
            [4, 4, 4],
            [5, 5, 5, 5, 6, 6],
            [5, 5, 5, 5, 7, 5],
            [6, 6, 6, 5, 5, 5, 5, 5, 5],
            [5, 7, 5, 5, 5, 6, 5, 5, 5],
        ),
    )
)
"""A YES for each s up to 3, and a NO for each s that has one. No construction scales their targets.

The groups of a YES interleave, so that it cannot be won by filling one bucket after another.
"""


@dataclass(frozen=True)
class Entry:
    """One reduction under one rule set. Its `results` are the evidence, with their witnesses inline."""

    reduction: str
    rules: str
    results: tuple[Result, ...]

    @property
    def reconstruction(self) -> bool:
        return any(result.reconstruction for result in self.results)

    @property
    def title(self) -> str:
        return title(self.reduction, self.reconstruction)

    @property
    def finding(self) -> Finding:
        """Unsound if a NO became a YES, incomplete if a YES became a NO. A failed certificate map is neither."""
        kinds = {result.kind for result in self.results}
        if "no-became-yes" in kinds:
            return "unsound and incomplete" if "yes-became-no" in kinds else "unsound"
        if "yes-became-no" in kinds:
            return "incomplete"
        if "malformed-game" in kinds:
            return "malformed"
        return "undecided" if self._open or not self.results else "agrees"

    @property
    def evidence(self) -> str:
        """The counts, then the first instance of each kind that did not simply agree."""
        equal = [result.tetris.answer for result in self.results if result.partition.answer == result.tetris.answer]
        parts = [f"{equal.count('yes')} YES and {equal.count('no')} NO of {len(self.results)} agree"]
        for kind in dict.fromkeys(result.kind for result in self.results if result.kind):
            same = [result for result in self.results if result.kind == kind]
            parts.append(f"{len(same)} {kind}, first {same[0].name}")
        if self._open:
            parts.append(f"{len(self._open)} undecided, first {self._open[0].name}")
        return "; ".join(parts)

    @property
    def _open(self) -> list[Result]:
        return [result for result in self.results if "unknown" in (result.partition.answer, result.tetris.answer)]


def matrix(
    instances: Sequence[Instance] = INSTANCES,
    options: Options | None = None,
    *,
    reductions: Iterable[str] = BUILT_IN,
    rules: Iterable[str] = tuple(RULES),
) -> Iterator[Entry]:
    """An entry for each reduction and rule set. `options.timeout` is for one instance, and as much again for the beam.

    Raises InputError for an unknown name, an instance out of bounds, or a game past the size limits.
    """
    options, rules = options or Options(), list(rules)
    found = [find_reduction(name, rule_set) for name in reductions for rule_set in rules]
    for instance in instances:
        prepare(instance, allow_out_of_bounds=options.allow_out_of_bounds)
    with Pool() as pool:
        for reduction in found:
            tries = [replace(options, reduction=reduction, rules=None, engine=engine) for engine in ENGINES]
            results = tuple(compare_by_turns(pool, instance, tries) for instance in instances)
            yield Entry(reduction.name, str(reduction.rules), results)
