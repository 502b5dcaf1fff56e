"""The share of YES, and each engine's effort, across a grid of sizes."""

import itertools
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reducer.compare.options import Options
from reducer.errors import InputError
from reducer.partition import Instance, planted, prepare, uniform
from reducer.partition.generators import check_size
from reducer.partition.patterns import find_patterns
from reducer.runs.workers import Pool
from reducer.system.budget import Budget
from reducer.system.text import chosen
from reducer.verify.cost import UNITS, measure

_KINDS = {"uniform": uniform, "planted": planted}
_TIMES_S_SQUARED = (0.25, 0.5, 1, 1.5, 2, 3, 4, 8)


@dataclass(frozen=True)
class SweepRow:
    """One engine on the instances of one size: a row of the CSV. `share_yes` is among those that it decided.

    Efforts include the undecided as far as they came. `mismatched` names each instance on which answers disagreed.
    """

    kind: str
    s: int
    target: int
    triples_per_number: float
    engine: str
    unit: str
    yes: int
    no: int
    unknown: int
    share_yes: float | None
    median_effort: float
    mean_effort: float
    max_effort: int
    median_seconds: float
    mismatched: tuple[str, ...]


def sweep(
    groups: Sequence[int],
    targets: Sequence[int] | None = None,
    *,
    engines: Sequence[str] = ("ilp", "sat"),
    kinds: Sequence[str] = tuple(_KINDS),
    count: int = 11,
    seed: int = 0,
    options: Options | None = None,
) -> Iterator[SweepRow]:
    """Give every engine the same `count` instances of each kind and size. The default targets are s^2/4 to 8 s^2.

    `options.timeout` is for one engine on one instance. Bad arguments raise InputError before any work.
    """
    kinds = [chosen("kind", kind, _KINDS) for kind in kinds]
    engines = [chosen("engine", engine, UNITS) for engine in engines]
    if count < 1:
        raise InputError(f"the count is {count}; it must be at least 1")
    sizes = [(s, target) for s in groups for target in targets or _targets(s)]
    for s, target in sizes:
        check_size(s, target)

    def rows() -> Iterator[SweepRow]:
        with Pool() as pool:
            for (s, target), kind in itertools.product(sizes, kinds):
                instances = list(_KINDS[kind](s, target, count=count, seed=seed))
                yield from _rows(pool, kind, instances, engines, options or Options())

    return rows()


def _targets(s: int) -> list[int]:
    return sorted({max(9, round(times * s * s)) for times in _TIMES_S_SQUARED})


def _rows(
    pool: Pool, kind: str, instances: list[Instance], engines: Sequence[str], options: Options
) -> Iterator[SweepRow]:
    s, target = instances[0].s, int(instances[0].target)
    triples = statistics.mean(sum(find_patterns(prepare(each), Budget()).values()) for each in instances)
    efforts = {engine: [measure(pool, instance, engine, options) for instance in instances] for engine in engines}
    split = [{"yes", "no"} <= {effort.answer for effort in column} for column in zip(*efforts.values(), strict=True)]
    for engine, row in efforts.items():
        answers, counts = [effort.answer for effort in row], [effort.count for effort in row]
        yes, no = answers.count("yes"), answers.count("no")
        yield SweepRow(
            kind=kind,
            s=s,
            target=target,
            triples_per_number=round(triples / s, 2),
            engine=engine,
            unit=UNITS[engine],
            yes=yes,
            no=no,
            unknown=len(row) - yes - no,
            share_yes=round(yes / (yes + no), 4) if yes + no else None,
            median_effort=statistics.median(counts),
            mean_effort=round(statistics.mean(counts), 2),
            max_effort=max(counts),
            median_seconds=round(statistics.median(effort.seconds for effort in row), 6),
            mismatched=tuple(str(each.name) for i, each in enumerate(instances) if split[i] or row[i].mismatch),
        )
