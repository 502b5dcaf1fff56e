"""The whole search: which letters to try next, and which sets of pieces each bucket then proves."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from reducer.discover.aims import MIRROR, Aim, piece_set, subsets, within
from reducer.discover.catalogue import Catalogue, Checkpoint
from reducer.discover.designs import Design
from reducer.discover.finder import find, warm_up
from reducer.discover.locks import Lock, locks, obstacle
from reducer.discover.theorems import Theorem, settle
from reducer.runs.workers import Failure, Job, Pool
from reducer.system.budget import Budget
from reducer.system.text import counted
from reducer.tetris.rules import PIECES

R = TypeVar("R")

ROUNDS = 2
"""Without a timeout, the search ends after so many."""


class Discovery:
    """One search. It has its `theorems` at every moment, so an interruption loses none.

    If the aim is all sets, `folder` receives each scheme and proof as it is found, and a later search resumes from it.
    `stopped` says what cut the usual rounds short, if anything did. `tell` is given a line for each step.
    """

    def __init__(self, aim: Aim, folder: str | Path | None = None, tell: Callable[[str], None] = lambda line: None):
        self.aim, self._tell = aim, tell
        self.catalogue = Catalogue(aim, Path(folder)) if folder is not None and aim.pieces is None else None
        self.checkpoint = self.catalogue.read() if self.catalogue else Checkpoint(seed=aim.seed)
        self.stopped: str | None = None
        self.rounds = 0
        self._resumed = dict.fromkeys(self.checkpoint.designs, self.catalogue.folder if self.catalogue else None)
        self._settled: dict[tuple[Design, Lock], Theorem | None] = {}

    @property
    def theorems(self) -> dict[str, Theorem]:
        """The simplest one for each smallest proved set, the simplest of all first."""
        found: dict[str, Theorem] = {}
        for theorem in sorted(filter(None, self._settled.values()), key=lambda each: _bulk(each.design, each.lock)):
            found.setdefault(theorem.pieces, theorem)
        return {pieces: found[pieces] for pieces in found if not any(map(found.get, subsets(pieces)[:-1]))}

    def run(self, *, timeout: float | None = None, memory: float | None = None, jobs: int | None = None) -> "Discovery":
        """Search with `jobs` workers of `memory` MB each. With a `timeout`, ever longer rounds go on until then."""
        if self.aim.pieces and obstacle(self.aim, self.aim.pieces):
            return self
        self._budget, self._memory = Budget(timeout), memory
        with Pool(jobs) as self._pool:
            try:
                if isinstance(failure := self._pool.run(Job(partial(warm_up, self.aim), None, memory)), Failure):
                    self.stopped = failure.reason
                    return self
                self._prove()
                while not self.stopped and (timeout or self.rounds < ROUNDS) and any(map(self._next, self._letters())):
                    for _, sets in itertools.groupby(self._letters(), len):
                        self._search(list(sets))
                        self._prove()
                    self.rounds += not self.stopped
            except TimeoutError:
                if self.rounds < ROUNDS:
                    self.stopped = f"timeout after {timeout:g} s"
        return self

    def _letters(self) -> list[str]:
        """Those of which a block may be made."""
        return [each for each in subsets(self.aim.pieces or PIECES) if len(each) > 1]

    def _wanted(self, pieces: str, proved: Sequence[str]) -> bool:
        return not (self.aim.pieces and proved) and not any(within(each, pieces) for each in proved)

    def _next(self, letters: str) -> Lock | None:
        """The lock with which a bucket of these letters would prove an open set: the smallest, if all count."""
        proved = list(self.theorems)
        useful = [lock for lock in locks(self.aim, letters) if self._wanted(lock.pieces(letters), proved)]
        return min(useful, key=lambda lock: 0 if self.aim.pieces else len(lock.pieces(letters)), default=None)

    def _search(self, sets: list[str]) -> None:
        """One round for each of these sets of letters that could help. Its mirror image then needs none."""
        searched, chosen = self.checkpoint.searched, dict[str, Lock]()
        for letters in sets:
            if (lock := self._next(letters)) and piece_set(letters.translate(MIRROR)) not in chosen:
                chosen[letters] = lock
        due = [each for each in chosen if each not in searched or searched[each].level < self.rounds]
        tasks = [partial(find, self.aim, each, chosen[each], self.rounds, searched.get(each)) for each in due]
        for index, (effort, theorem) in self._each(tasks):
            searched[due[index]] = effort
            found = f"the block {theorem.design.block}" if theorem else "no bucket"
            self._tell(f"round {self.rounds + 1}, {due[index]}: {found}, in {counted(effort.floors, 'floor')}")
            if theorem:
                self._settled[theorem.design, theorem.lock] = theorem
                self.checkpoint.designs += [theorem.design, theorem.design.mirrored()]
            self._store()

    def _prove(self) -> None:
        """Give each set that no smaller one covers the simplest scheme that the known buckets make, if it is proved."""
        if self.aim.pieces:
            return
        options = [(design, lock) for design in self.checkpoint.designs for lock in locks(self.aim, design.letters)]
        for size in range(2, len(PIECES) + 1):
            smaller, best = [each for each in self.theorems if len(each) < size], dict[str, tuple[Design, Lock]]()
            for design, lock in sorted(options, key=lambda option: _bulk(*option)):
                pieces = lock.pieces(design.letters)
                if len(pieces) == size and self._wanted(pieces, smaller) and self._settled.get((design, lock), True):
                    best.setdefault(pieces, (design, lock))
            due = [option for option in best.values() if option not in self._settled]
            tasks = [partial(settle, self.aim, design, lock, self._resumed.get(design)) for design, lock in due]
            for index, theorem in self._each(tasks):
                design, lock = due[index]
                self._settled[design, lock] = theorem
                self._tell(f"{lock.pieces(design.letters)}: {'proved' if theorem else 'no proof'} with {design.block}")
                self._store()
            if not self.stopped and not all(map(self._settled.get, due)):
                return self._prove()  # with the next simplest

    def _each(self, tasks: Sequence[Callable[[], R]]) -> Iterator[tuple[int, R]]:
        """The values in the tasks' order, so that no result depends on which worker was quicker."""
        futures = [self._pool.submit(Job(task, None, self._memory or self._pool.memory)) for task in tasks]
        for index, future in enumerate(futures):
            value = future.result(self._budget.remaining)
            if isinstance(value, Failure):
                self.stopped = value.reason
            else:
                yield index, value

    def _store(self) -> None:
        if self.catalogue:
            self.catalogue.write(self.checkpoint, self.theorems)


def _bulk(design: Design, lock: Lock) -> tuple[int, int]:
    """A lock with a key of its own is easier to follow than any other, and then a short design is."""
    return len(lock.keys), design.size
