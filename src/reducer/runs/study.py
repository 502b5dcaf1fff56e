"""A study: the same instances under every combination of some reductions and some rule sets."""

import contextlib
import itertools
from collections.abc import Generator, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from reducer.compare.options import Options
from reducer.compare.result import Result
from reducer.errors import InputError
from reducer.partition import Instance
from reducer.partition.write import file_stem
from reducer.reductions import Reduction
from reducer.runs.batch import Watcher, opened
from reducer.runs.disk import locked
from reducer.runs.stored import MAX_RUNS, Study, claim_study, write_study
from reducer.runs.workers import Pool


def combinations(
    options: Options, reductions: Sequence[str | Path | Reduction] = (), rules: Sequence[str | None] = ()
) -> dict[str, Options]:
    """`options` with each of `reductions` under each of `rules`, by the name of its folder, such as dhl2002-srs.

    One that is asked for twice counts once. Raises InputError.
    """
    distinct: dict[object, Options] = {}
    for reduction, rule_set in itertools.product(reductions or [options.reduction], rules or [options.rules]):
        each = replace(options, reduction=reduction, rules=rule_set)
        found = each.find_reduction()
        distinct.setdefault((found.name, repr(found.variant)), each)
        if len(distinct) > MAX_RUNS:
            raise InputError(f"more than the limit of {MAX_RUNS} combinations of --reduction and --rules")
    named, taken = {}, set[str]()
    for each in distinct.values():
        found = each.find_reduction()
        name = Path(found.name).stem if found.plugin else found.name
        named[file_stem("-".join(filter(None, (name, found.rules))), taken)] = each
    return named


def study(
    instances: Iterable[Instance | InputError],
    runs: dict[str, Options],
    *,
    jobs: int | None = None,
    out: str | Path | None = None,
    scheduler: str | None = None,
    command: str | None = None,
    watcher: Watcher | None = None,
    sources: Iterable[str | Path] = ("-",),
    patience: float | None = None,
) -> Generator[tuple[str, Result | InputError], None, None]:
    """As `verify` for each of the `runs` that `combinations` gives, whose name comes with each value.

    Each instance is solved directly only once. Several runs each get a folder in `out`, of which `write_reports`
    then writes the comparison. A slow instance holds back the others for no more than `patience` seconds.
    """
    names, home = list(runs), None if out is None else Path(out)
    folders = [home and home / name for name in names] if len(names) > 1 else [home]
    if len({(options.method, options.allow_out_of_bounds) for options in runs.values()}) != 1:
        raise InputError("the runs of a study share their answers to 3-Partition, so they need one method and bounds")
    with contextlib.ExitStack() as stack:
        pool = stack.enter_context(Pool(jobs))
        if home and len(names) > 1:
            record = Study(runs=tuple(names))
            claim_study(home, record)
            stack.enter_context(locked(home))
        each = list(zip(runs.values(), folders, strict=True))
        batch = stack.enter_context(opened(pool, each, scheduler, command, watcher, sources))
        if home and len(names) > 1:
            write_study(home, record)
        yield from ((names[place], result) for place, result in batch.results(instances, patience))
