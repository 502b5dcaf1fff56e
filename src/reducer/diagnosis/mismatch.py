"""The cause of a mismatch, from its game and play. A reduction's certificate maps sharpen it, but none are needed."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from reducer.check import Replay, check_play
from reducer.check.trajectory import spell_cells
from reducer.compare.result import Result
from reducer.diagnosis.cheat import find_cheat
from reducer.diagnosis.facts import Diagnosis, Fact
from reducer.diagnosis.labels import labelled, name_piece
from reducer.diagnosis.locks import find_leaks
from reducer.diagnosis.obstacle import find_obstacle, uneven_counts
from reducer.diagnosis.plays import Openings
from reducer.errors import InputError
from reducer.partition import Instance, solve
from reducer.reductions import MalformedGame, Reduction, ReductionFailed
from reducer.system.budget import Budget
from reducer.tetris import Game, Play, play_to_dict

_MAP_ERRORS = (MalformedGame, ReductionFailed, InputError)


def diagnose(result: Result, reduction: Reduction | None, *, timeout: float | None = None) -> Diagnosis | None:
    """Explain a no-became-yes or yes-became-no on an instance that needed no preparing; its witnesses are inline.

    After `timeout` seconds, the furthest play found so far stands.
    """
    game, play = result.tetris.game, result.tetris.play
    if game is None or result.kind not in ("no-became-yes", "yes-became-no"):
        return None
    numbers, target = [result.scale * int(number) for number in result.numbers], result.scale * int(result.target)
    game = labelled(game, numbers)
    if play is not None:
        return _cheat(game, play, reduction, numbers, target)
    obstacle = find_obstacle(game, timeout=timeout)
    return replace(obstacle, facts=(*obstacle.facts, *_intended_fault(game, reduction, numbers, target)))


def _cheat(game: Game, play: Play, reduction: Reduction | None, numbers: list[int], target: int) -> Diagnosis:
    replay = check_play(game, play)
    cheat = find_cheat(game, replay)
    facts, ledger = list(cheat.facts), cheat.ledger
    if reduction is not None and cheat.piece is None:
        with contextlib.suppress(*_MAP_ERRORS):  # a map need not take a NO's play
            facts += itertools.islice(_unintended(game, replay, reduction, numbers, target), 1)
    if ledger and all(fact.cause != "leak" for fact in facts):  # another play would use it, so it needs mending too
        unused = (leak.fact(game) for leak in find_leaks(Openings(game, Budget()), ledger.layout))
        facts[1:1] = [replace(fact, text=f"{fact.text} This play wins without it.") for fact in unused][:1]
    if ledger and facts and facts[0].cause == "spare-cells":  # where they come from
        facts[1:1] = uneven_counts(game, ledger.layout)[:1]
    return replace(cheat, facts=tuple(facts))


def _intended_fault(game: Game, reduction: Reduction | None, numbers: list[int], target: int) -> Iterator[Fact]:
    with contextlib.suppress(*_MAP_ERRORS):
        play = reduction.forward(numbers, target, solve(Instance(numbers)).groups or ()) if reduction else None
        if play is not None and (fault := check_play(game, play).fault):
            yield Fact("forward-map", f"The intended play fails: {fault}.")


def _unintended(game: Game, replay: Replay, reduction: Reduction, numbers: list[int], target: int) -> Iterator[Fact]:
    """The pieces that the proof would put elsewhere, given the groups that it reads from the play.

    Equal pieces in a row may take each other's places.
    """
    groups = reduction.backward(numbers, target, replay.cells)
    if groups is None or sorted(itertools.chain(*groups)) != list(range(len(numbers))):
        return
    intended = [tuple(sorted(entry.cells or ())) for entry in reduction.forward(numbers, target, groups) or ()]
    indices = range(min(len(intended), len(replay.cells)))
    for _, group in itertools.groupby(indices, key=game.pieces.__getitem__):
        run = list(group)
        places = {intended[index] for index in run}
        for index in run:
            if intended[index] and replay.cells[index] not in places:
                text = f"The play leaves the proof's at {name_piece(game, replay.pieces[index], index + 1)}: it lies at"
                text += (
                    f" {spell_cells(replay.cells[index])}, where the proof has it at {spell_cells(intended[index])}."
                )
                yield Fact("unintended", text, index + 1)


def diagnosis_to_dict(diagnosis: Diagnosis) -> dict[str, Any]:
    """Numbers, totals and the target are the game's, which are the instance's times its scale."""
    record: dict[str, Any] = {"piece": diagnosis.piece, "text": diagnosis.text}
    record["facts"] = [asdict(fact) for fact in diagnosis.facts]
    if ledger := diagnosis.ledger:
        totals = [int(total) if total.denominator == 1 else round(float(total), 3) for total in ledger.totals]
        record |= {"numbers": ledger.numbers, "target": int(ledger.target), "totals": totals}
        record |= {"cleared_early": sorted(ledger.early), "given_up": list(ledger.given_up)}
    if furthest := diagnosis.furthest:
        record |= {"cell": furthest.cell, "furthest": play_to_dict(furthest.play), "tried": furthest.tried}
    return record
