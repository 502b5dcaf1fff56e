"""Take many instances through one run or several, in workers, and store each result as it finishes."""

import contextlib
import functools
import itertools
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from typing import Any

from reducer.compare import reuse
from reducer.compare.options import Options
from reducer.compare.partial import PartialResult
from reducer.compare.result import Result
from reducer.compare.verification import Assignment, blank_result
from reducer.errors import InputError
from reducer.partition import Instance, prepare
from reducer.reductions import Reduction
from reducer.runs.folder import Folder
from reducer.runs.job import Activity, activity, last_known, verification_job
from reducer.runs.provenance import ReductionInfo
from reducer.runs.stream import PutOff, as_finished
from reducer.runs.workers import Failure, Notes, Workers

LARGE = 2_000
"""An instance whose prepared numbers sum to more is put off. Its game has some ten thousand pieces."""

_OPEN_LISTED = 8

_Verified = tuple[int, tuple[str, Result | InputError]]
"""A ticket, with the name of its run and what that made of the instance."""


class Watcher:
    """Is told what a batch is doing, from any thread. `ticket` stands for one instance of the input in one run.

    A folder records the `total` of the instances in the input, once the watcher knows it.
    """

    total: int | None = None

    def working(self, ticket: int, activity: Activity) -> None:
        """A local worker has begun a stage, or its search has moved on."""

    def finished(self, ticket: int, *, reused: bool) -> None:
        """The instance is done with. Its result is `reused` if an earlier run stored it."""


@dataclass
class OpenRun:
    name: str
    options: Options
    reduction: Reduction
    info: ReductionInfo
    folder: Folder | None = None


@dataclass
class _Task:
    """One instance in one run, whose folder may hold a `stored` result. `notes` are the last from its worker."""

    ticket: int
    run: OpenRun
    assignment: Assignment
    stored: Result | None
    shared_files: dict[str, bytes] = field(default_factory=dict)
    notes: Notes | None = None

    @property
    def place(self) -> str:
        name, place = self.assignment.blank.name, self.assignment.instance.place
        return f"{place} ({name})" if place and place != name else name

    @property
    def standing(self) -> Result | None:
        """The earlier result, if it can be reused without asking a worker."""
        earlier, runs_code = self.assignment.earlier, self.run.reduction.runs_code
        return earlier if earlier and reuse.stands_unasked(earlier, self.run.options, runs_code=runs_code) else None

    def take_direct_answer(self, run: OpenRun, result: Result) -> None:
        """From another run, with a copy of the certificate's files."""
        files = run.folder.witnesses.partition_certificate(result) if run.folder else {}
        certified = result.partition.certified and files is not None
        direct = replace(result.partition, certificate_files=(), certified=certified)
        self.assignment, self.shared_files = replace(self.assignment, direct=direct), files or {}

    def ended(self, value: PartialResult | Failure) -> PartialResult:
        """What its job has come to, with the verdict."""
        partial, earlier = last_known(self.assignment, value), self.assignment.earlier
        partial.result = partial.judged()
        if earlier and reuse.outranks(earlier, partial.result, runs_code=self.run.reduction.runs_code):
            return PartialResult(earlier, reused=True)
        if self.shared_files and partial.result.partition.certified and not partial.reused:
            partial.certificates["partition"] = self.shared_files
        return partial


class Verifier:
    """Takes each instance through the runs in turn, so that only the first has to solve it directly."""

    def __init__(self, runs: Sequence[OpenRun], workers: Workers, watcher: Watcher) -> None:
        self._runs, self._workers, self._watcher = runs, workers, watcher
        self._open: dict[int, _Task] = {}
        self._last_read: _Task | None = None

    def results(self, instances: Iterable[Instance | InputError]) -> Iterator[_Verified | None]:
        """One value for each instance in each run, `as_finished`. Bad input gives the same error in all runs.

        After Ctrl-C, a finding that only waits for its certificates comes without them.
        """
        workers = self._workers
        try:
            yield from as_finished(self._verify, enumerate(instances), workers.window, workers.jobs, self._save)
        except KeyboardInterrupt:
            for task in list(self._open.values()):
                if (notes := task.notes) and notes["partial"].stage in ("certifying", "cross-checking"):
                    partial = task.ended(Failure("interrupted", notes, notes["partial"].result.seconds, crashed=True))
                    if partial.result.verdict == "mismatch" or partial.result.rejected:
                        yield from self._done(task, partial)
            raise

    def _verify(self, item: tuple[int, Instance | InputError]) -> Iterator[Future[Any] | PutOff | _Verified]:
        number, instance = item
        tickets = dict(enumerate(self._runs, number * len(self._runs)))
        try:
            if isinstance(instance, InputError):
                raise instance
            size = sum(prepare(instance, allow_out_of_bounds=self._runs[0].options.allow_out_of_bounds).numbers)
        except InputError as error:
            for ticket, run in tickets.items():
                yield from self._refused(ticket, run, error, None)
            return
        tasks = [self._task(ticket, run, instance) for ticket, run in tickets.items()]
        if size > LARGE and not all(task.standing for task in tasks):
            yield PutOff(size)
        best = max(tasks, key=lambda task: _worth(task.assignment.earlier))
        solver, solved = best.run, best.assignment.earlier if _worth(best.assignment.earlier) else None
        for task in tasks:
            if standing := task.standing:
                yield from self._done(task, PartialResult(standing, reused=True))
                continue
            if solved and _worth(task.assignment.earlier) < max(1, _worth(solved)):
                task.take_direct_answer(solver, solved)
            future = self._workers.submit(verification_job(task.assignment), functools.partial(self._working, task))
            yield future
            try:
                partial = task.ended(future.result())
            except InputError as error:
                yield from self._refused(task.ticket, task.run, error, task.assignment.blank.id)
                continue
            result = yield from self._done(task, partial)
            if not (partial.reused or result.crashed) and partial.stage != "reducing":
                solver, solved = task.run, result

    def _task(self, ticket: int, run: OpenRun, instance: Instance) -> _Task:
        blank, stored, earlier = blank_result(instance, run.options, run.reduction, run.info.reconstruction), None, None
        if run.folder is not None:
            blank = run.folder.identified(blank, instance)
            stored = run.folder.find(blank.id)
            earlier = stored and run.folder.witnesses.still_shown(stored)
        task = _Task(ticket, run, Assignment(instance, run.options, run.reduction, blank, earlier), stored)
        self._open[ticket] = self._last_read = task
        return task

    def _working(self, task: _Task, notes: Notes) -> None:
        task.notes = notes
        self._watcher.working(task.ticket, activity(notes))

    def _done(self, task: _Task, partial: PartialResult) -> Generator[_Verified, None, Result]:
        """Store and yield the result, and return it as stored."""
        self._end(task.ticket, reused=partial.reused)
        result, blank = partial.result, task.assignment.blank
        try:
            if (folder := task.run.folder) is not None:
                if (result.name, result.file, result.origin) != (blank.name, blank.file, blank.origin):
                    result = replace(result, name=blank.name, file=blank.file, origin=blank.origin)
                if result != task.stored:
                    result = folder.add(result, partial.certificates)
                folder.count(result)
        finally:  # a finding is told even if it cannot be stored
            yield task.ticket, (task.run.name, result)
        return result

    def _refused(self, ticket: int, run: OpenRun, error: InputError, identity: str | None) -> Iterator[_Verified]:
        self._end(ticket, reused=False)
        try:
            if run.folder is not None:
                run.folder.leave_out(error, identity)
                self._save()
        finally:
            yield ticket, (run.name, error)

    def _end(self, ticket: int, *, reused: bool) -> None:
        self._open.pop(ticket, None)
        self._watcher.finished(ticket, reused=reused)

    def close(self) -> None:
        with contextlib.suppress(OSError):  # it is on record as unfinished, and the first error is the one to tell
            self._save(now=True)

    def _save(self, *, now: bool = False) -> None:
        """Record in each folder where the batch stands: `now`, or if that is due."""
        for run in self._runs:
            if run.folder is not None and (now or run.folder.record.is_due):
                run.folder.record.save(total=self._watcher.total, stopped_at=self._where(run))

    def _where(self, run: OpenRun) -> list[str]:
        tasks = itertools.islice((task for task in self._open.values() if task.run is run), _OPEN_LISTED)
        lines = [f"{task.place}: {activity(task.notes) if task.notes else 'not begun'}" for task in tasks]
        return lines or ([f"{self._last_read.place}: the last that was read"] if self._last_read else [])


def _worth(result: Result | None) -> int:
    """How much of the direct route a result has behind it."""
    side = reuse.direct_answer(result)
    return 0 if side is None else 1 + side.certified + bool(side.others)
