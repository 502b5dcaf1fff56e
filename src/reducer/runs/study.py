"""A study: the same instances under every combination of some reductions and some rule sets. `verify` has one."""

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
from reducer.runs.batch import OpenRun, Verifier, Watcher
from reducer.runs.folder import open_folders
from reducer.runs.provenance import SourceCode, describe_in, run_record
from reducer.runs.stored import MAX_RUNS
from reducer.runs.stream import in_order
from reducer.runs.workers import Pool, Workers


def combinations(
    options: Options, reductions: Sequence[str | Path | Reduction] = (), rules: Sequence[str | None] = ()
) -> dict[str, Options]:
    """`options` with each of `reductions` under each of `rules`, by the name of its folder, such as dhl2002-srs.

    One that is asked for twice counts once. Raises InputError.
    """
    named, seen, taken = dict[str, Options](), set[object](), set[str]()
    for reduction, rule_set in itertools.product(reductions or [options.reduction], rules or [options.rules]):
        each = replace(options, reduction=reduction, rules=rule_set)
        found = each.find_reduction()
        if (key := (found.name, repr(found.variant))) not in seen:
            seen.add(key)
            name = Path(found.name).stem if found.plugin else found.name
            named[file_stem("-".join(filter(None, (name, found.rules))), taken)] = each
        if len(named) > MAX_RUNS:
            raise InputError(f"more than the limit of {MAX_RUNS} combinations of --reduction and --rules")
    return named


def verify(
    instances: Iterable[Instance | InputError],
    options: Options | None = None,
    *,
    jobs: int | Pool | None = None,
    out: str | Path | None = None,
    scheduler: str | None = None,
    command: str | None = None,
    watcher: Watcher | None = None,
    sources: Iterable[str | Path] = ("-",),
) -> Generator[Result | InputError, None, None]:
    """Compare each instance in a worker, and yield its result, or the fault that kept it from running.

    They come in the order given, except that a slow one holds back no more than 200 others. `jobs` workers run
    here, or those of a pool, or the instances go to the Dask `scheduler`. With `out`, each result is stored in that
    folder as it finishes. One that is there already is kept if its game is still the same, and gains only what it
    lacks. The folder records `command`, what was left out, and whether the batch finished. That replaces what an
    earlier batch got from the same `sources`, which are the paths that the instances come from. An instance that
    breaks a precondition yields `Skipped`, an InputError. To stop early, close the generator.

    Raises InputError if the reduction, the folder or the scheduler cannot be used, and OSError if the disk is full.
    """
    runs = {"": options or Options()}
    results = study(
        instances, runs, jobs=jobs, out=out, scheduler=scheduler, command=command, watcher=watcher, sources=sources
    )
    with contextlib.closing(results):
        yield from (result for _, result in results)


def study(
    instances: Iterable[Instance | InputError],
    runs: dict[str, Options],
    *,
    jobs: int | Pool | None = None,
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
    if len({(options.method, options.allow_out_of_bounds) for options in runs.values()}) != 1:
        raise InputError("the runs of a study share their answers to 3-Partition, so they need one method and bounds")
    with contextlib.ExitStack() as stack:
        pool = jobs if isinstance(jobs, Pool) else stack.enter_context(Pool(jobs))
        loaded = [_load(pool, name, options) for name, options in runs.items()]
        workers: Workers = pool
        if scheduler is not None:
            from reducer.runs.cluster import Cluster

            pool.close()
            codes = [SourceCode(run.reduction, run.info) for run in loaded]
            workers = stack.enter_context(contextlib.closing(Cluster(scheduler, pool.asked, codes)))
        for run in loaded:
            run.options = replace(run.options, memory=run.options.memory or workers.memory)
        if out is not None:
            records = {run.name: run_record(run.options, run.reduction, run.info, command) for run in loaded}
            folders = stack.enter_context(open_folders(Path(out), records, list(sources)))
            for run, folder in zip(loaded, folders, strict=True):
                run.folder = folder
        verifier = stack.enter_context(contextlib.closing(Verifier(loaded, workers, watcher or Watcher())))
        yield from in_order(verifier.results(instances), patience)
        for folder in filter(None, (run.folder for run in loaded)):
            folder.finish()


def _load(pool: Pool, name: str, options: Options) -> OpenRun:
    reduction = options.find_reduction()
    return OpenRun(name, options, reduction, describe_in(pool, reduction, options.timeout, options.memory))
