"""Many comparisons at once, in workers, with results that outlast the run."""

import contextlib
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from reducer.compare.options import Options
from reducer.compare.result import Result
from reducer.compare.verification import PartialResult, blank_result
from reducer.errors import InputError
from reducer.partition import Instance, prepare
from reducer.reductions import Reduction
from reducer.runs.folder import Folder, open_folder
from reducer.runs.job import Activity, activity, comparison_job, last_known
from reducer.runs.provenance import ReductionInfo, SourceCode, describe_in, run_record
from reducer.runs.stream import as_finished, in_order
from reducer.runs.workers import Failure, Pool, Workers
from reducer.system.budget import default_memory


class Watcher:
    """Is told what a batch is doing, from any thread. `ticket` stands for one instance of the input."""

    def working(self, ticket: int, activity: Activity) -> None:
        """A local worker has begun a stage, or its search has moved on."""

    def finished(self, ticket: int, *, reused: bool) -> None:
        """The instance is done with. Its result is `reused` if an earlier run stored it."""


def verify(
    instances: Iterable[Instance | InputError],
    options: Options | None = None,
    *,
    jobs: int | None = None,
    out: str | Path | None = None,
    scheduler: str | None = None,
    command: str | None = None,
    watcher: Watcher | None = None,
    sources: Iterable[str | Path] = ("-",),
) -> Generator[Result | InputError, None, None]:
    """Compare each instance in a worker, and yield its result, or the fault that kept it from running.

    They come in the order given, except that a slow one holds back no more than 200 others. `jobs` workers run
    here, or the instances go to the Dask `scheduler`. With `out`, each result is stored in that folder as it
    finishes. One that is there already is kept if its game is still the same, and gains only what it lacks. The
    folder records `command`, what was left out, and whether the batch finished. That replaces what an earlier batch
    got from the same `sources`, which are the paths that the instances come from. An instance that breaks a
    precondition yields `Skipped`, an InputError. To stop early, close the generator.

    Raises InputError if the reduction, the folder or the scheduler cannot be used, and OSError if the disk is full.
    """
    options = options or Options()
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs is {jobs}; it must be at least 1")
    reduction = options.find_reduction()
    with contextlib.ExitStack() as stack:
        pool = stack.enter_context(Pool(jobs))
        crew: Workers = pool
        about = describe_in(pool, reduction, options.timeout, options.memory)
        if scheduler is not None:
            from reducer.runs.cluster import Cluster

            pool.close()
            crew = stack.enter_context(contextlib.closing(Cluster(scheduler, jobs, SourceCode(reduction, about))))
        options, folder = replace(options, memory=options.memory or crew.memory), None
        if out is not None:
            run = run_record(options, reduction, about, command)
            folder = stack.enter_context(open_folder(Path(out), run, sources))
        batch = _Batch(options, reduction, about, crew, folder, watcher or Watcher())
        yield from in_order(stack.enter_context(contextlib.closing(batch.run(instances))))


def compare_in(pool: Pool, instance: Instance, options: Options) -> Result:
    """As `compare`, but in one of the pool's workers, which keeps its cache and is held to the limits."""
    reduction, options = options.find_reduction(), replace(options, memory=options.memory or default_memory())
    blank = blank_result(instance, options, reduction)
    value = pool.run(comparison_job(instance, options, reduction, blank))
    if isinstance(value, InputError):
        raise value
    return last_known(value, blank, options).judged()


@dataclass(frozen=True)
class _Entry:
    """An instance under way. `stored` is the result of an earlier run."""

    ticket: int
    blank: Result | None = None
    stored: Result | None = None


@dataclass(frozen=True)
class _Batch:
    options: Options
    reduction: Reduction
    about: ReductionInfo
    crew: Workers
    folder: Folder | None
    watcher: Watcher

    def run(self, instances: Iterable[Instance | InputError]) -> Generator[tuple[int, Result | InputError], None, None]:
        for entry, value in as_finished(self._start, enumerate(instances), self.crew.window):
            partial = value if isinstance(value, InputError) else self._settled(entry, value)
            self.watcher.finished(entry.ticket, reused=isinstance(partial, PartialResult) and partial.reused)
            result = partial if isinstance(partial, InputError) else partial.result
            try:
                if self.folder is not None:
                    if isinstance(partial, PartialResult) and result != entry.stored:
                        attempt = 1 if entry.stored is None else entry.stored.attempt + 1
                        result = self.folder.add(replace(partial.result, attempt=attempt), partial.certificates)
                    self.folder.count(result)
            finally:  # a finding is told even if it cannot be stored
                yield entry.ticket, result
        if self.folder is not None:
            self.folder.finish()

    def _start(self, item: tuple[int, Instance | InputError]) -> tuple[_Entry, Future[Any]]:
        ticket, instance = item
        if isinstance(instance, InputError):
            return _Entry(ticket), _done(instance)
        try:
            prepare(instance, allow_out_of_bounds=self.options.allow_out_of_bounds)
        except InputError as error:
            return _Entry(ticket), _done(error)
        blank = replace(blank_result(instance, self.options, self.reduction), reconstruction=self.about.reconstruction)
        stored = None
        if self.folder is not None:
            blank = self.folder.identified(blank, instance)
            stored = self.folder.find(blank.id)
            # Without code of the user's, the folder's fingerprint already covers all that the game is built from.
            may_differ = self.reduction.runs_code and stored is not None and not _ran_out(stored)
            if stored is not None and not (may_differ or self.options.can_add_to(stored)):
                return _Entry(ticket, blank, stored), _done(PartialResult(stored, reused=True))
        job = comparison_job(instance, self.options, self.reduction, blank, stored)
        future = self.crew.submit(job, lambda notes: self.watcher.working(ticket, activity(notes)))
        return _Entry(ticket, blank, stored), future

    def _settled(self, entry: _Entry, value: PartialResult | Failure) -> PartialResult:
        """The partial with its verdict. A second try at the same game must not lose the answers of the first."""
        blank, stored = entry.blank, entry.stored
        assert blank is not None
        partial = last_known(value, blank, self.options)
        result = partial.result if partial.reused else partial.judged()
        if stored is not None and stored.verdict != "undecided" and result.verdict == "undecided":
            doubted = result.partition.rejected or result.tetris.rejected or result.partition.others
            unbuilt = result.tetris.digest is None and (not self.reduction.runs_code or stored.verdict == "mismatch")
            if (unbuilt or result.tetris.digest == stored.tetris.digest) and not doubted:
                partial, result = PartialResult(stored, reused=True), stored
        return replace(partial, result=replace(result, name=blank.name, file=blank.file))


def _ran_out(stored: Result) -> bool:
    """Whether a limit came before its game was built. It says nothing of any game, and would only run out again."""
    return stored.tetris.digest is None and stored.partition.answer == "unknown" and stored.verdict == "undecided"


def _done(value: object) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(value)
    return future
