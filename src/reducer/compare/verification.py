"""One instance by both routes: solved directly, and reduced to a game that is searched blind."""

import contextlib
import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, cast

from reducer.check import check_play
from reducer.compare.certification import Certification, certify_partition, certify_tetris
from reducer.compare.options import Options
from reducer.compare.result import GroupedNumbers, Kind, PartitionSide, Result, Side, decode, encode
from reducer.compare.verdict import judge
from reducer.errors import InputError
from reducer.formats.refutation import binding
from reducer.partition import Groups, Instance, Solution, check_groups, prepare, solve
from reducer.reductions import MalformedGame, Reduction, ReductionFailed, scale_factor
from reducer.reductions.construction import PlacedCells
from reducer.system.budget import Budget
from reducer.system.stopwatch import Stopwatch
from reducer.tetris import Game, Play
from reducer.tetris.files import rules_record
from reducer.tetris.play import columns
from reducer.tetris.rotation import rules_to_dict

if TYPE_CHECKING:
    from reducer.search import Cache, Outcome

Stage = Literal["reducing", "solving", "searching", "mapping", "certifying", "cross-checking"]
SideName = Literal["partition", "tetris"]


_MAP_SECONDS, _MAP_SECONDS_A_PIECE = 0.25, 1e-4
"""The time that the search leaves for the forward map of a YES: a little more than a built-in one takes."""


@dataclass(frozen=True)
class PartialResult:
    """A verification as far as it has come. `certificates` holds each side's files by their endings.

    `fault` and `unfinished` are as `judge` takes them, and `groups` are the direct solver's. It is `reused` if it
    is an earlier result to which nothing was added.
    """

    result: Result
    stage: Stage = "reducing"
    fault: tuple[Kind, str] | None = None
    unfinished: str | None = None
    certificates: dict[str, dict[str, bytes]] = field(default_factory=dict)
    groups: Groups | None = None
    reused: bool = False

    def judged(self) -> Result:
        return judge(self.result, fault=self.fault, unfinished=self.unfinished)

    def cut_short(self, reason: str, seconds: float, *, certify: bool, crashed: bool) -> "PartialResult":
        """If the work ends after `seconds`: each answer found is kept, and `reason` explains the rest."""
        sides: dict[str, Any] = {}
        for name, stage in (("partition", "solving"), ("tetris", "searching")):
            side = getattr(self.result, name)
            if side.answer == "unknown" and side.reason is None:
                spent = max(0.0, seconds - self.result.seconds) if self.stage == stage else 0.0
                sides[name] = replace(side, reason=reason, seconds=round(spent, 6))
            elif side.answer == "unknown" and (name, self.stage) == ("tetris", "mapping"):
                sides[name] = replace(side, reason=f"{side.reason}; and the forward map did not finish: {reason}")
            elif certify and side.answer == "no" and not side.certified and side.uncertified is None:
                sides[name] = replace(side, uncertified=reason)
        unfinished = self.unfinished or (reason if self.stage == "mapping" else None)
        result = replace(self.result, seconds=round(seconds, 6), crashed=crashed, **sides)
        return replace(self, result=result, unfinished=unfinished)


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


def blank_result(instance: Instance, options: Options, reduction: Reduction) -> Result:
    """The result before any work. It runs none of a plug-in's code."""
    variant = reduction.variant
    return Result(
        name=instance.name or instance.place or f"s{instance.s}-T{instance.target}",
        target=instance.target,
        numbers=instance.numbers,
        expected=instance.expected,
        origin=_as_stored(instance.origin),
        reduction=reduction.name,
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
        self._budget, self._spent, self._memory = Budget(options.timeout), 0.0, None if watched else options.memory
        # No solver is shown the expected answer.
        self._instance = Instance(instance.numbers, instance.target, instance.name, place=instance.place)
        self._options, self._reduction, self._cache, self._notify = options, reduction, cache, notify
        prepared = prepare(instance, allow_out_of_bounds=options.allow_out_of_bounds)
        factor = scale_factor(reduction, prepared.numbers, prepared.target, options.scale)
        self._numbers, self._target = [factor * number for number in prepared.numbers], factor * prepared.target
        known: dict[str, Any] = {"scale": factor, "steps": prepared.steps, "reconstruction": reduction.reconstruction}
        self._partial = PartialResult(replace(assignment.blank, **known))

    def run(self) -> PartialResult:
        game = self._reduce()  # first, so that a game past the size limits is refused at once
        if self._earlier is not None and self._is_as_before() and not self._options.can_add_to(self._earlier):
            return PartialResult(self._earlier, reused=True)
        found, known = None, self._keep_earlier()
        if self._direct is not None:
            self._take(self._direct)
        elif self._partial.result.partition.answer == "unknown":
            self._solve()
        if game is not None and not known:
            found = self._search(game)
            self._maps(game)
        if self._options.certify:
            bounds = self._options.allow_out_of_bounds
            waiting = self._partial.result.tetris.answer == "no" and not self._partial.result.tetris.certified
            share = Budget(self._budget.leaving((self._budget.remaining or 0) / 2 if waiting else 0))
            self._certify("partition", lambda: certify_partition(self._instance, share, allow_out_of_bounds=bounds))
        if self._options.certify and game is not None:
            memory, progress = self._memory, self._progress
            self._certify("tetris", lambda: certify_tetris(game, found, self._budget, memory=memory, progress=progress))
        return self._end()

    def _is_as_before(self) -> bool:
        now, before = self._partial.result.tetris, self._earlier.tetris if self._earlier else None
        return before is not None and now.digest == before.digest and (now.digest is not None or now == before)

    def _keep_earlier(self) -> bool:
        """Take over the earlier answers that still hold. Returns whether the game's is among them."""
        if (earlier := self._earlier) is None:
            return False
        partition, tetris = earlier.partition, earlier.tetris
        if partition.answer != "unknown":
            self._take(partition)
        whole = earlier.verdict != "undecided" and "unknown" not in (partition.answer, tetris.answer)
        if not (whole and self._is_as_before()) or (tetris.settled and self._options.allows_more_than(earlier)):
            return False
        maps = {"forward_map": earlier.forward_map, "backward_map": earlier.backward_map}
        self._record(tetris=replace(tetris, uncertified=None), mapping_cpu_seconds=earlier.mapping_cpu_seconds, **maps)
        self._spent = earlier.seconds
        if earlier.kind in ("bad-forward-map", "bad-backward-map"):
            self._blame(earlier.kind, earlier.reason or "")
        return True

    def _take(self, partition: PartitionSide) -> None:
        self._record(partition=replace(partition, uncertified=None))
        self._partial = replace(self._partial, groups=self._as_places(partition.groups) if partition.groups else None)

    def resume(self, partial: PartialResult) -> PartialResult:
        """Go on with a YES whose search was killed."""
        assert partial.result.tetris.game is not None
        self._partial, self._spent = partial, partial.result.seconds
        self._budget = Budget(self._options.timeout and self._options.timeout - self._spent)
        self._maps(partial.result.tetris.game)
        return self._end()

    def _end(self) -> PartialResult:
        others = self._partial.result.partition.others
        if self._options.cross_check and (not others or any(other.answer == "unknown" for other in others)):
            self._record_side("partition", others=())
            self._cross_check()
        self._clock()
        return self._partial

    def _reduce(self) -> Game | None:
        self._begin("reducing")
        try:
            with Stopwatch() as watch:
                game = self._reduction.reduce(self._numbers, self._target)
        except InputError as error:
            raise self._instance.fault(error) from None
        except (MalformedGame, ReductionFailed) as error:
            self._record_side("tetris", reason=str(error))
            if isinstance(error, MalformedGame):
                self._blame("malformed-game", str(error))
            return None
        self._record(**rules_record(game), reducing_cpu_seconds=watch.seconds)
        digest = hashlib.sha256(json.dumps(binding(game), sort_keys=True).encode()).hexdigest()[:32]
        size = {"width": game.width, "height": game.height, "pieces": len(game.pieces)}
        self._record_side("tetris", game=game, digest=digest, **size)
        return game

    def _solve(self) -> None:
        self._begin("solving")
        with Stopwatch() as watch:
            solution = self._solution(self._options.method)
        self._record_side(
            "partition",
            answer=solution.answer,
            method=solution.method,
            reason=solution.reason,
            seconds=round(solution.seconds, 6),
            cpu_seconds=watch.seconds,
            effort=solution.effort,
            groups=None if solution.groups is None else self._as_given(solution.groups),
            certified=solution.answer == "yes",
        )
        self._partial = replace(self._partial, groups=solution.groups)

    def _search(self, game: Game) -> "Outcome":
        """The outcome, without the play, which is in the partial."""
        from reducer.search import search

        self._begin("searching")
        reserve = 0.0
        if self._options.settle and self._partial.groups and self._reduction.has_forward:
            reserve = min((self._budget.remaining or 0) / 2, _MAP_SECONDS + _MAP_SECONDS_A_PIECE * len(game.pieces))
        try:
            with Stopwatch() as watch:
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
        self._record_side(
            "tetris",
            answer=outcome.answer,
            method=outcome.method,
            reason=outcome.reason,
            seconds=round(outcome.seconds, 6),
            cpu_seconds=watch.seconds,
            states=outcome.states,
            alive=outcome.alive,
            play=outcome.play,
            certified=outcome.answer == "yes",
        )
        self._record(crashed=outcome.crashed)
        return replace(outcome, play=None)

    def _maps(self, game: Game) -> None:
        """Run the certificate maps of a YES. They come after the search, so they cannot guide it."""
        groups, tetris = self._partial.groups, self._partial.result.tetris
        if groups is None or (tetris.answer == "unknown" and not self._options.settle):
            return
        self._begin("mapping")
        with Stopwatch() as watch:
            with self._in_a_map():
                self._forward(game, groups)
            if (tetris := self._partial.result.tetris).answer == "yes":
                with self._in_a_map():
                    self._backward(_cells_by_piece(game, tetris.play or ()))
        self._record(mapping_cpu_seconds=watch.seconds)

    @contextlib.contextmanager
    def _in_a_map(self) -> Iterator[None]:
        try:
            yield
        except (MalformedGame, ReductionFailed) as error:
            self._partial = replace(self._partial, unfinished=self._partial.unfinished or str(error))

    def _forward(self, game: Game, groups: Groups) -> None:
        """A play that the checker accepts wins the game, whatever the search said."""
        intended = self._reduction.intended(self._numbers, self._target, groups)
        if intended is None:
            return
        replay, tetris = check_play(game, intended), self._partial.result.tetris
        self._record(forward_map="passed" if replay.proves else "failed")
        fault = f"the play made from the groups does not win: {replay.fault}"
        match tetris.answer, replay.proves:
            case "yes", False:
                self._blame("bad-forward-map", fault)
            case "unknown", False:
                self._record_side("tetris", reason=f"{tetris.reason}; and {fault}")
            case "unknown", True:
                play = replay.completed(intended)
                self._record_side("tetris", answer="yes", method="forward-map", settled=True, certified=True, play=play)
            case "no", True:
                reason = f"the search ({tetris.method}) said no, but the checker accepts the forward map's play"
                play = replay.completed(intended)
                self._record_side("tetris", answer="unknown", reason=reason, rejected=True, alive=(), play=play)

    def _backward(self, cells: PlacedCells) -> None:
        groups = self._reduction.backward(self._numbers, self._target, cells)
        if groups is not None:
            triples = not self._options.allow_out_of_bounds
            fault = check_groups(self._instance.numbers, self._instance.target, groups, triples=triples)
            self._record(backward_map="failed" if fault else "passed")
            if fault:
                self._blame("bad-backward-map", f"the groups read from the winning play are wrong: {fault}")
            else:
                self._record_side("tetris", groups=self._as_given(groups))

    def _certify(self, name: SideName, attempt: Callable[[], Certification]) -> None:
        """Certify a no. If the checker rejects its certificate, the answer is withdrawn."""
        side = getattr(self._partial.result, name)
        if side.answer != "no" or side.certified:
            return
        self._begin("certifying")
        with Stopwatch() as watch:
            found = attempt()
        self._partial = replace(self._partial, certificates=self._partial.certificates | {name: found.files})
        self._record_side(
            name, certified=found.fault is None, uncertified=found.fault, certifying_cpu_seconds=watch.seconds
        )
        if found.rejected:
            reason = f"the {name} answer was no, but its certificate failed: {found.fault}"
            self._record_side(name, answer="unknown", reason=reason, rejected=True)

    def _cross_check(self) -> None:
        """Solve the instance by the ILP and by SAT. If any two solvers differ, the answer is withdrawn."""
        for method in ("ilp", "sat"):
            self._begin("cross-checking")
            try:
                with Stopwatch() as watch:
                    solution = self._solution(method)
            except InputError as error:  # too large for this method
                solution = Solution("unknown", method, reason=str(error))
            side = self._partial.result.partition
            times: dict[str, Any] = {"seconds": round(solution.seconds, 6), "cpu_seconds": watch.seconds}
            other = Side(answer=solution.answer, method=method, reason=solution.reason, **times)
            self._record_side("partition", others=(*side.others, other))
            if {side.answer, other.answer} == {"yes", "no"}:
                reason = f"the solvers differ: {side.method} says {side.answer} and {method} says {other.answer}"
                self._record_side("partition", answer="unknown", reason=reason, certified=False)

    def _solution(self, method: str) -> Solution:
        bounds = self._options.allow_out_of_bounds
        return solve(self._instance, method=method, timeout=self._budget.remaining, allow_out_of_bounds=bounds)

    def _as_given(self, groups: Groups) -> GroupedNumbers:
        return tuple(tuple(self._instance.numbers[index] for index in group) for group in groups)

    def _as_places(self, groups: GroupedNumbers) -> Groups:
        places = defaultdict(list)
        for index, number in enumerate(self._instance.numbers):
            places[number].append(index)
        return tuple(tuple(places[number].pop() for number in group) for group in groups)

    def _begin(self, stage: Stage) -> None:
        self._clock()
        self._partial = replace(self._partial, stage=stage)
        self._notify(partial=self._partial, progress=None)

    def _clock(self) -> None:
        self._record(seconds=round(self._spent + self._budget.elapsed, 6))

    def _progress(self, piece: int, alive: int) -> None:
        self._notify(progress=(piece, alive))

    def _blame(self, kind: Kind, reason: str) -> None:
        self._partial = replace(self._partial, fault=self._partial.fault or (kind, reason))
        self._notify(partial=self._partial)

    def _record(self, **fields: Any) -> None:
        self._partial = replace(self._partial, result=replace(self._partial.result, **fields))

    def _record_side(self, name: SideName, **fields: Any) -> None:
        self._record(**{name: replace(getattr(self._partial.result, name), **fields)})


def _cells_by_piece(game: Game, play: Play) -> PlacedCells:
    """In the order of the queue, which a hold makes differ from that of the play. A piece left held has none."""
    if not game.hold:
        return cast(PlacedCells, columns(play)[0])  # a play that was replayed has them all
    replay = check_play(game, play)
    fixed = dict(zip(replay.pieces, replay.cells, strict=True))
    return [fixed.get(index, ()) for index in range(max(fixed, default=-1) + 1)]
