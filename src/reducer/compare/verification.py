"""One instance by both routes: solved directly, and reduced to a game that is searched blind."""

import contextlib
import hashlib
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from reducer.compare import maps, reuse
from reducer.compare.certification import Certification, certify_partition, certify_tetris
from reducer.compare.options import Options
from reducer.compare.partial import PartialResult, SideName, Stage
from reducer.compare.result import PartitionSide, Result, Side, decode, encode
from reducer.errors import InputError
from reducer.formats.refutation import binding
from reducer.partition import Instance, Solution, prepare, solve
from reducer.partition.patterns import to_groups
from reducer.reductions import MalformedGame, Reduction, ReductionFailed, scale_factor
from reducer.system.budget import Budget
from reducer.system.stopwatch import Stopwatch
from reducer.tetris import Game
from reducer.tetris.files import rules_record
from reducer.tetris.rotation import rules_to_dict

if TYPE_CHECKING:
    from reducer.search import Cache, Outcome

_MAP_SECONDS, _MAP_SECONDS_A_PIECE = 0.25, 1e-4
"""The time that the search leaves for the forward map of a YES: a little more than a built-in one takes."""


def compare(instance: Instance, options: Options | None = None, *, cache: "Cache | None" = None) -> Result:
    """Decide an instance and its game in this process, and judge the two answers. The witnesses are inline.

    The limits are only as firm as the solvers' own checks; `verify` enforces them. Raises InputError for an
    instance out of bounds, a game past the size limits, or a reduction that cannot be loaded; and Skipped, which is
    one, for an instance that breaks a precondition of the reduction.
    """
    options = options or Options()
    reduction = options.find_reduction()
    blank = blank_result(instance, options, reduction)
    return Verification(Assignment(instance, options, reduction, blank), cache).run().judged()


@dataclass(frozen=True)
class Assignment:
    """One instance to verify. `blank` is its result before any work.

    What an `earlier` result has decided or certified is kept, its game's side only if that game is built again now.
    `direct` is the answer to 3-Partition from another run, which is then not sought again.
    """

    instance: Instance
    options: Options
    reduction: Reduction
    blank: Result
    earlier: Result | None = None
    direct: PartitionSide | None = None


class Verification:
    """The stages of an assignment. `notify` is given the `partial` result before each, and the search's `progress`.

    In a `watched` worker memory is left to the pool, which can tell this instance's use from what the cache holds.
    """

    def __init__(
        self,
        assignment: Assignment,
        cache: "Cache | None",
        notify: Callable[..., None] = lambda **notes: None,
        watched: bool = False,
    ) -> None:
        instance, options, reduction = assignment.instance, assignment.options, assignment.reduction
        self._earlier, self._direct = assignment.earlier, assignment.direct
        self._options, self._reduction, self._cache, self._notify = options, reduction, cache, notify
        self._budget, self._spent, self._memory = Budget(options.timeout), 0.0, None if watched else options.memory
        self._instance = replace(instance, expected=None, origin=None)  # no solver is shown the expected answer
        prepared = prepare(instance, allow_out_of_bounds=options.allow_out_of_bounds)
        factor = scale_factor(reduction, prepared.numbers, prepared.target, options.scale)
        self._numbers, self._target = [factor * number for number in prepared.numbers], factor * prepared.target
        self._partial = PartialResult(assignment.blank)
        self._partial.record(scale=factor, steps=prepared.steps, reconstruction=reduction.reconstruction)

    def run(self) -> PartialResult:
        game = self._reduce()  # first, so that a game past the size limits is refused at once
        earlier, outcome = self._earlier, None
        same_game = earlier if earlier and reuse.has_same_game(earlier, self._partial.result) else None
        if same_game and not reuse.can_add_to(same_game, self._options):
            return PartialResult(same_game, reused=True)

        if known := self._direct or reuse.direct_answer(earlier):
            self._partial.record(partition=replace(known, uncertified=None))
        else:
            self._solve()

        if same_game and reuse.needs_no_search(same_game, self._options):
            self._keep_search(same_game)
        elif game is not None:
            outcome = self._search(game)
            self._run_maps(game)

        if self._options.certify:
            self._certify_both(game, outcome)
        return self._end()

    def resume(self, partial: PartialResult) -> PartialResult:
        """Go on with a YES whose search was killed."""
        assert partial.result.tetris.game is not None
        self._partial, self._spent = partial, partial.result.seconds
        self._budget = Budget(self._options.timeout and self._options.timeout - self._spent)
        self._run_maps(partial.result.tetris.game)
        return self._end()

    def _reduce(self) -> Game | None:
        try:
            with self._stage("reducing") as watch:
                game = self._reduction.reduce(self._numbers, self._target)
        except InputError as error:
            raise self._instance.fault(error) from None
        except (MalformedGame, ReductionFailed) as error:
            self._partial.record_side("tetris", reason=str(error))
            if isinstance(error, MalformedGame):
                self._partial.blame("malformed-game", str(error))
            return None
        self._partial.record(**rules_record(game), reducing_cpu_seconds=watch.seconds)
        digest = hashlib.sha256(json.dumps(binding(game), sort_keys=True).encode()).hexdigest()[:32]
        size = {"width": game.width, "height": game.height, "pieces": len(game.pieces)}
        self._partial.record_side("tetris", game=game, digest=digest, **size)
        return game

    def _solve(self) -> None:
        with self._stage("solving") as watch:
            solution = self._solution(self._options.method)
        groups = solution.groups and maps.grouped(self._instance.numbers, solution.groups)
        self._partial.record_side("partition", **_answer(solution, watch), effort=solution.effort, groups=groups)

    def _solution(self, method: str) -> Solution:
        bounds = self._options.allow_out_of_bounds
        return solve(self._instance, method=method, timeout=self._budget.remaining, allow_out_of_bounds=bounds)

    def _search(self, game: Game) -> "Outcome":
        """The outcome, without the play, which is in the result."""
        from reducer.search import search

        reserve = 0.0
        if self._options.settle and self._partial.result.partition.groups and self._reduction.has_forward:
            reserve = min((self._budget.remaining or 0) / 2, _MAP_SECONDS + _MAP_SECONDS_A_PIECE * len(game.pieces))
        try:
            with self._stage("searching") as watch:
                outcome = search(
                    game.blind(),
                    engine=self._options.engine,
                    timeout=self._budget.leaving(reserve),
                    memory=self._memory,
                    without=self._options.without,
                    progress=self._progress,
                    cache=self._cache,
                    log=self._options.certify,
                )
        except InputError as error:  # too large for this engine
            raise self._instance.fault(error) from None
        found = {"states": outcome.states, "alive": outcome.alive, "play": outcome.play}
        self._partial.record_side("tetris", **_answer(outcome, watch), **found)
        self._partial.record(crashed=outcome.crashed)
        return replace(outcome, play=None)

    def _keep_search(self, earlier: Result) -> None:
        """With all that its maps showed."""
        self._spent = earlier.seconds
        self._partial.record(
            tetris=replace(earlier.tetris, uncertified=None),
            forward_map=earlier.forward_map,
            backward_map=earlier.backward_map,
            mapping_cpu_seconds=earlier.mapping_cpu_seconds,
        )
        if earlier.kind in ("bad-forward-map", "bad-backward-map"):
            self._partial.blame(earlier.kind, earlier.reason or "")

    def _run_maps(self, game: Game) -> None:
        """They come after the search, so they cannot guide it."""
        partial, groups = self._partial, self._partial.result.partition.groups
        if groups is None or (partial.result.tetris.answer == "unknown" and not self._options.settle):
            return
        with self._stage("mapping") as watch:
            with self._in_a_map():
                play = self._reduction.intended(self._numbers, self._target, to_groups(self._instance.numbers, groups))
                if play is not None:
                    maps.judge_forward(partial, game, play)
            if partial.fault:
                self._notify(partial=partial)  # it stands even if the other map hangs
            if (tetris := partial.result.tetris).answer == "yes":
                with self._in_a_map():
                    cells = maps.cells_by_piece(game, tetris.play or ())
                    if (read := self._reduction.backward(self._numbers, self._target, cells)) is not None:
                        maps.judge_backward(partial, read, triples=not self._options.allow_out_of_bounds)
        partial.record(mapping_cpu_seconds=watch.seconds)

    @contextlib.contextmanager
    def _in_a_map(self) -> Iterator[None]:
        try:
            yield
        except (MalformedGame, ReductionFailed) as error:
            self._partial.unfinished = self._partial.unfinished or str(error)

    def _certify_both(self, game: Game | None, outcome: "Outcome | None") -> None:
        """If both sides need a certificate, the first may take only half of the time."""
        budget, tetris, bounds = self._budget, self._partial.result.tetris, self._options.allow_out_of_bounds
        share = Budget(budget.leaving((budget.remaining or 0) / 2 if tetris.lacks_certificate else 0))
        self._certify("partition", lambda: certify_partition(self._instance, share, allow_out_of_bounds=bounds))
        if game is not None:
            self._certify("tetris", lambda: certify_tetris(game, outcome, budget, self._memory, self._progress))

    def _certify(self, name: SideName, attempt: Callable[[], Certification]) -> None:
        """If the checker rejects the certificate of a no, the answer is withdrawn."""
        partial = self._partial
        if not getattr(partial.result, name).lacks_certificate:
            return
        with self._stage("certifying") as watch:
            found = attempt()
        partial.certificates[name], certified = found.files, found.fault is None
        partial.record_side(name, certified=certified, uncertified=found.fault, certifying_cpu_seconds=watch.seconds)
        if found.rejected:
            reason = f"the {name} answer was no, but its certificate failed: {found.fault}"
            partial.record_side(name, answer="unknown", reason=reason, rejected=True)

    def _end(self) -> PartialResult:
        others = self._partial.result.partition.others
        if self._options.cross_check and (not others or any(other.answer == "unknown" for other in others)):
            self._partial.record_side("partition", others=())
            self._cross_check("ilp")
            self._cross_check("sat")
        self._partial.record(seconds=self._seconds)
        return self._partial

    def _cross_check(self, method: str) -> None:
        """If two solvers differ, the answer is withdrawn."""
        with self._stage("cross-checking") as watch:
            try:
                solution = self._solution(method)
            except InputError as error:  # too large for this method
                solution = Solution("unknown", method, reason=str(error))
        side = self._partial.result.partition
        other = replace(Side(**_answer(solution, watch)), method=method, certified=False)
        self._partial.record_side("partition", others=(*side.others, other))
        if {side.answer, other.answer} == {"yes", "no"}:
            reason = f"the solvers differ: {side.method} says {side.answer} and {method} says {other.answer}"
            self._partial.record_side("partition", answer="unknown", reason=reason, certified=False)

    def _stage(self, stage: Stage) -> Stopwatch:
        self._partial.stage = stage
        self._partial.record(seconds=self._seconds)
        self._notify(partial=self._partial, progress=None)
        return Stopwatch()

    @property
    def _seconds(self) -> float:
        return round(self._spent + self._budget.elapsed, 6)

    def _progress(self, piece: int, alive: int) -> None:
        self._notify(progress=(piece, alive))


def _answer(found: "Solution | Outcome", watch: Stopwatch) -> dict[str, Any]:
    """The fields of a Side. On either route, a yes comes with a witness that has been checked."""
    said = {"answer": found.answer, "method": found.method, "reason": found.reason, "certified": found.answer == "yes"}
    return said | {"seconds": round(found.seconds, 6), "cpu_seconds": watch.seconds}


def blank_result(instance: Instance, options: Options, reduction: Reduction, reconstruction: bool = False) -> Result:
    """The result before any work. It runs none of a plug-in's code."""
    variant = reduction.variant
    return Result(
        name=instance.name or instance.place or f"s{instance.s}-T{instance.target}",
        target=instance.target,
        numbers=instance.numbers,
        expected=instance.expected,
        origin=_as_stored(instance.origin),
        reduction=reduction.name,
        reconstruction=reconstruction,
        rules=reduction.rules,
        entry=variant.entry or "centre",
        loss=variant.loss or "after-clear",
        hold=bool(variant.hold),
        rotation=None if variant.rotation is None else rules_to_dict(variant.rotation),
        timeout=options.timeout and float(options.timeout),
        memory=options.memory,
    )


def _as_stored(origin: dict[str, object] | None) -> dict[str, Any] | None:
    """As it reads back, so that a stored result equals a new one. One that JSON cannot hold is left out."""
    with contextlib.suppress(InputError, TypeError, ValueError, RecursionError):
        return origin and decode(encode(origin), dict, "")
    return None
