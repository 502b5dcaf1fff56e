"""Many instances at once, in workers, under one set of options or several, with results that outlast the run."""

import contextlib
import functools
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from reducer.compare.options import Options
from reducer.compare.result import PartitionSide, Result
from reducer.compare.verification import Assignment, PartialResult, blank_result
from reducer.errors import InputError
from reducer.partition import Instance, prepare
from reducer.reductions import Reduction
from reducer.runs.folder import Folder, open_folder
from reducer.runs.job import Activity, activity, last_known, verification_job
from reducer.runs.provenance import ReductionInfo, SourceCode, describe_in, run_record
from reducer.runs.stored import sound_study
from reducer.runs.stream import PutOff, as_finished, in_order
from reducer.runs.workers import Failure, Notes, Pool, Workers

LARGE = 2_000
"""An instance whose prepared numbers sum to more is put off. Its game has some ten thousand pieces."""

Verified = tuple[int, Result | InputError]
"""The place of a run among the others, and what it made of an instance."""


class Watcher:
    """Is told what a batch is doing, from any thread. `ticket` stands for one instance of the input in one run.

    A folder records the `total` of the instances in the input, once the watcher knows it.
    """

    total: int | None = None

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
    runs = [(options or Options(), None if out is None else Path(out))]
    with Pool(jobs) as pool, opened(pool, runs, scheduler, command, watcher, sources) as batch:
        yield from (result for _, result in batch.results(instances))


@contextlib.contextmanager
def opened(
    pool: Pool,
    runs: Sequence[tuple[Options, Path | None]],
    scheduler: str | None = None,
    command: str | None = None,
    watcher: Watcher | None = None,
    sources: Iterable[str | Path] = ("-",),
) -> Iterator["Verifier"]:
    """Load the reduction of each of the `runs`, and then take its folder, if it has one. The rest is as in `verify`.

    The runs share their answers to 3-Partition, so their options must not differ in how those are found. The batch
    is finished if the block ends without an error.
    """
    loaded, sources, watcher = [], list(sources), watcher or Watcher()
    for options, out in runs:
        if out is not None and sound_study(out):
            raise InputError(f"{out}: this folder holds a study of several runs; choose another for one run")
        reduction = options.find_reduction()
        loaded.append(_OpenRun(options, reduction, describe_in(pool, reduction, options.timeout, options.memory)))
    with contextlib.ExitStack() as stack:
        workers: Workers = pool
        if scheduler is not None:
            from reducer.runs.cluster import Cluster

            pool.close()
            codes = [SourceCode(run.reduction, run.info) for run in loaded]
            workers = stack.enter_context(contextlib.closing(Cluster(scheduler, pool.asked, codes)))
        for run, (options, out) in zip(loaded, runs, strict=True):
            run.options = replace(options, memory=options.memory or workers.memory)
            if out is not None:
                record = run_record(run.options, run.reduction, run.info, command)
                run.folder = stack.enter_context(open_folder(out, record, sources))
                run.folder.record.total = lambda: watcher.total
        yield Verifier(loaded, workers, watcher)
        for folder in filter(None, (run.folder for run in loaded)):
            folder.finish()


@dataclass
class _OpenRun:
    options: Options
    reduction: Reduction
    info: ReductionInfo
    folder: Folder | None = None

    def assignment(self, ticket: int, instance: Instance) -> Assignment:
        """For the next instance of the input."""
        blank = replace(blank_result(instance, self.options, self.reduction), reconstruction=self.info.reconstruction)
        if self.folder is None:
            return Assignment(instance, self.options, self.reduction, blank)
        blank = self.folder.identified(blank, instance)
        place = instance.place or blank.name
        self.folder.record.opened(ticket, place if place == blank.name else f"{place} ({blank.name})")
        stored = self.folder.find(blank.id)
        earlier = None if stored is None else self.folder.witnesses.still_shown(stored)
        return Assignment(instance, self.options, self.reduction, blank, earlier)


@dataclass(frozen=True)
class Verifier:
    """Takes each instance through the runs in turn, so that only the first has to solve it directly."""

    runs: Sequence[_OpenRun]
    workers: Workers
    watcher: Watcher
    _under_way: dict[int, tuple[Assignment, dict[str, bytes]]] = field(default_factory=dict)
    _notes: dict[int, Notes] = field(default_factory=dict)

    def results(self, instances: Iterable[Instance | InputError], patience: float | None = None) -> Iterator[Verified]:
        """For each instance one value for each run, `in_order`. Bad input gives the same error in all."""
        return in_order(self._numbered(instances), patience)

    def _numbered(self, instances: Iterable[Instance | InputError]) -> Iterator[tuple[int, Verified] | None]:
        """After Ctrl-C, a mismatch that only waits for its certificates comes without them."""
        workers = self.workers
        try:
            yield from as_finished(self._work, enumerate(instances), workers.window, workers.jobs, self._save)
        except KeyboardInterrupt:
            for ticket, notes in list(self._notes.items()):
                if ticket in self._under_way and notes["partial"].stage in ("certifying", "cross-checking"):
                    stop = Failure("interrupted", notes, notes["partial"].result.seconds, crashed=True)
                    assignment, partial = self._ended(ticket, stop)
                    if partial.result.verdict == "mismatch" or partial.result.rejected:
                        yield from self._done(ticket, partial, assignment)
            raise

    def _ended(self, ticket: int, value: PartialResult | Failure) -> tuple[Assignment, PartialResult]:
        """What a job has come to, with the files of a certificate that another run has shared."""
        assignment, files = self._under_way[ticket]
        partial = _judged(assignment, last_known(assignment, value))
        if files and partial.result.partition.certified and not partial.reused:
            partial = replace(partial, certificates=partial.certificates | {"partition": files})
        return assignment, partial

    def _save(self) -> None:
        for run in self.runs:
            if run.folder is not None:
                run.folder.record.save_now_and_then()

    def _work(self, item: tuple[int, Instance | InputError]) -> Iterator[Future[Any] | PutOff | tuple[int, Verified]]:
        number, instance = item
        tickets = range(number * len(self.runs), (number + 1) * len(self.runs))
        try:
            if isinstance(instance, InputError):
                raise instance
            size = sum(prepare(instance, allow_out_of_bounds=self.runs[0].options.allow_out_of_bounds).numbers)
        except InputError as error:
            for ticket in tickets:
                yield from self._done(ticket, error)
            return
        assignments = [run.assignment(ticket, instance) for run, ticket in zip(self.runs, tickets, strict=True)]
        if size > LARGE and not all(map(_stands, assignments)):
            yield PutOff(size)
        stored = ((run, each.earlier) for run, each in zip(self.runs, assignments, strict=True) if each.earlier)
        solved = max((pair for pair in stored if _worth(pair[1])), key=lambda pair: _worth(pair[1]), default=None)
        for run, ticket, assignment in zip(self.runs, tickets, assignments, strict=True):
            if assignment.earlier is not None and _stands(assignment):
                yield from self._done(ticket, PartialResult(assignment.earlier, reused=True), assignment)
                continue
            files: dict[str, bytes] = {}
            if solved and not (assignment.earlier and _worth(assignment.earlier) >= max(1, _worth(solved[1]))):
                direct, files = _shared(*solved)
                assignment = replace(assignment, direct=direct)
            self._under_way[ticket] = assignment, files
            future = self.workers.submit(verification_job(assignment), functools.partial(self._working, ticket))
            yield future
            try:
                _, partial = self._ended(ticket, future.result())
            except InputError as error:
                yield from self._done(ticket, error, assignment)
                continue
            result = yield from self._done(ticket, partial, assignment)
            if not (partial.reused or partial.result.crashed) and partial.stage != "reducing":
                solved = run, result

    def _working(self, ticket: int, notes: Notes) -> None:
        self._notes[ticket], now = notes, activity(notes)
        if (folder := self.runs[ticket % len(self.runs)].folder) is not None:
            folder.record.working(ticket, now)
        self.watcher.working(ticket, now)

    def _done(
        self, ticket: int, partial: PartialResult | InputError, assignment: Assignment | None = None
    ) -> Generator[tuple[int, Verified], None, Any]:
        """Store and yield what became of a ticket, and return it as stored."""
        self._under_way.pop(ticket, None)
        self._notes.pop(ticket, None)
        self.watcher.finished(ticket, reused=isinstance(partial, PartialResult) and partial.reused)
        place, result = ticket % len(self.runs), partial if isinstance(partial, InputError) else partial.result
        try:
            if (folder := self.runs[place].folder) is not None:
                if assignment is not None and isinstance(partial, PartialResult):
                    blank, earlier = assignment.blank, folder.find(assignment.blank.id)
                    result = replace(partial.result, name=blank.name, file=blank.file, origin=blank.origin)
                    if result != earlier:
                        attempt = 1 if earlier is None else earlier.attempt + 1
                        result = folder.add(replace(result, attempt=attempt), partial.certificates)
                folder.count(ticket, result, assignment.blank.id if assignment else None)
        finally:  # a finding is told even if it cannot be stored
            yield ticket, (place, result)
        return result


def _stands(assignment: Assignment) -> bool:
    """Whether the stored result can be reused without asking a worker.

    Without code of the user's, the folder's fingerprint already covers all that the game is built from. And if a
    limit came before the game was built, it would only come again.
    """
    if (stored := assignment.earlier) is None or assignment.options.can_add_to(stored):
        return False
    ran_out = stored.tetris.digest is None and stored.partition.answer == "unknown" and stored.verdict == "undecided"
    return ran_out or not assignment.reduction.runs_code


def _worth(result: Result) -> int:
    """How much of the direct route a result has behind it."""
    side = result.partition
    return 0 if side.answer == "unknown" else 1 + side.certified + bool(side.others)


def _shared(run: _OpenRun, result: Result) -> tuple[PartitionSide, dict[str, bytes]]:
    """A run's answer to 3-Partition for another, which gets a copy of the certificate's files."""
    files = run.folder.witnesses.partition_certificate(result) if run.folder else {}
    side = replace(result.partition, certificate_files=(), certified=result.partition.certified and files is not None)
    return side, files or {}


def _judged(assignment: Assignment, partial: PartialResult) -> PartialResult:
    """With its verdict. A second try at the same game must not lose the answers of the first."""
    result, stored = partial.result if partial.reused else partial.judged(), assignment.earlier
    if stored is not None and stored.verdict != "undecided" and result.verdict == "undecided":
        unbuilt = result.tetris.digest is None and (not assignment.reduction.runs_code or stored.verdict == "mismatch")
        doubted = result.rejected or result.partition.others
        if (unbuilt or result.tetris.digest == stored.tetris.digest) and not doubted:
            return PartialResult(stored, reused=True)
    return replace(partial, result=result)
