"""Many comparisons at once, in workers, with results that outlast the run."""

import contextlib
import math
from collections.abc import Generator, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from reducer.errors import InputError
from reducer.partition import Instance, prepare
from reducer.reductions import Reduction
from reducer.runs.folder import Folder, open_folder
from reducer.runs.job import Activity, activity, comparison_job, final_draft
from reducer.runs.provenance import About, Code, about_in, run_record
from reducer.runs.stream import as_finished, in_order
from reducer.runs.workers import Crew, Failure, LocalCrew, Pool
from reducer.verify.comparison import Draft, blank_result
from reducer.verify.options import Options
from reducer.verify.result import Result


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
    finishes, and one that is there already is not computed again. The folder records `command`, what was left
    out, and whether the batch finished; that replaces the record of an earlier batch on the same `sources`, which are
    the paths that the instances come from. An instance that breaks a precondition yields `Skipped`, an InputError.
    To stop early, close the generator.

    Raises InputError if the reduction, the folder or the scheduler cannot be used, and OSError if the disk is full.
    """
    options = options or Options()
    if jobs is not None and jobs < 1:
        raise InputError(f"jobs is {jobs}; it must be at least 1")
    reduction = options.find_reduction()
    with contextlib.ExitStack() as stack:
        crew: Crew = stack.enter_context(contextlib.closing(LocalCrew(jobs)))
        about = about_in(crew, reduction, options.timeout, options.memory)
        if scheduler is not None:
            from reducer.runs.cluster import ClusterCrew

            crew.close()
            crew = stack.enter_context(contextlib.closing(ClusterCrew(scheduler, jobs, Code(reduction, about))))
        folder = None
        if out is not None:
            run = run_record(options, reduction, about, command)
            folder = stack.enter_context(open_folder(Path(out), run, sources))
        batch = _Batch(options, reduction, about, crew, folder, watcher or Watcher())
        yield from in_order(stack.enter_context(contextlib.closing(batch.run(instances))))


def compare_in(pool: Pool, instance: Instance, options: Options) -> Result:
    """As `compare`, but in one of the pool's workers, which keeps its cache and is held to the limits."""
    reduction = options.find_reduction()
    blank = blank_result(instance, options, reduction)
    value = pool.run(comparison_job(instance, options, reduction, blank))
    if isinstance(value, InputError):
        raise value
    return final_draft(value, blank, options).judged()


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
    about: About
    crew: Crew
    folder: Folder | None
    watcher: Watcher

    def run(self, instances: Iterable[Instance | InputError]) -> Generator[tuple[int, Result | InputError], None, None]:
        for entry, value in as_finished(self._start, enumerate(instances), self.crew.window):
            result = value if isinstance(value, Result | InputError) else self._finish(entry, value)
            self.watcher.finished(entry.ticket, reused=isinstance(value, Result))
            if self.folder is not None:
                self.folder.count(result)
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
            blank = replace(blank, id=self.folder.identify(blank))
            if (stored := self.folder.find(blank.id)) is not None:
                if not _worth_retrying(stored, self.options):
                    return _Entry(ticket), _done(stored)
                blank = replace(blank, attempt=stored.attempt + 1)
        job = comparison_job(instance, self.options, self.reduction, blank)
        future = self.crew.submit(job, lambda notes: self.watcher.working(ticket, activity(notes)))
        return _Entry(ticket, blank, stored), future

    def _finish(self, entry: _Entry, value: Draft | Failure) -> Result:
        assert entry.blank is not None
        draft = final_draft(value, entry.blank, self.options)
        result = draft.judged()
        doubted = result.partition.rejected or result.tetris.rejected or result.partition.others
        lost = result.verdict == "undecided" and (isinstance(value, Failure) or not doubted)
        if lost and entry.stored is not None and entry.stored.verdict != "undecided":
            return entry.stored  # a second try must not lose the answers
        return result if self.folder is None else self.folder.add(result, draft.certificates)


def _worth_retrying(stored: Result, options: Options) -> bool:
    """Whether something is open or was not found blind, and a worker crashed or there is now more time or memory."""
    lacking = stored.partition.uncertified or stored.tetris.uncertified or stored.tetris.settled
    if stored.verdict != "undecided" and not lacking:
        return False
    limits = ((stored.timeout, options.timeout), (stored.memory, options.memory))
    return stored.crashed or any((now or math.inf) > (before or math.inf) for before, now in limits)


def _done(value: object) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(value)
    return future
