"""The argument "counters": follow the tops through a prefix, and show that the counters have room for no way to a win.

A way ends when it wins, or with the prefix. Where all the ways to an end pass through one state, what comes before
does not bind what comes after. So the ways' loads are the sums of one load from each segment between such states.
One end that has not won may have room, if every way to it fills all the counters. It leaves just one board.
"""

from collections import defaultdict
from dataclasses import replace

from reducer.check.refutation.counters.columns import CounterClaim, check_columns
from reducer.check.refutation.counters.packing import Load, can_pack, lightest, one_more
from reducer.check.refutation.counters.tops import Tops
from reducer.check.refutation.lines import Lines
from reducer.check.ruling import Rejected
from reducer.system.budget import Budget
from reducer.tetris import Game

TopState = tuple[int, int]
"""The number of a top, and the score."""

Layer = tuple[set[TopState], str]
"""The states that have not won before some piece, and that piece."""


def follow_counters(game: Game, lines: Lines, budget: Budget) -> Game | None:
    claim = lines.take(CounterClaim)
    check_columns(game, claim)
    if not 0 < (prefix := len(claim.alive) - 1) <= len(game.pieces):
        raise Rejected("the counters: the prefix is empty, or longer than the queue")
    tops, layers, alive, sticks, left = Tops(game, claim, budget), list[Layer](), {(0, 0)}, 0, None
    lines.tally("the counters", 0, 1, claim.alive)
    for played, letter in enumerate(game.pieces[:prefix], 1):
        if any(sticks >= tops.steps(top, letter).sticks_to_clear for top, _ in alive):
            raise Rejected(f"the counters: piece {played} might clear a row under the line")
        layers.append((alive, letter))
        after = {(later, score + gain) for top, score in alive for later, gain in tops.steps(top, letter).results}
        alive, sticks = {(top, score) for top, score in after if score < game.k}, sticks + (letter == "I")
        lines.tally("the counters", played, len(alive), claim.alive)
        budget.check()
        for full in {tops.full(top) for top, _ in after - alive}:
            won = {(top, score) for top, score in after - alive if tops.full(top) == full}
            if can_pack(_segments(tops, layers, won, budget), tops.capacities, full, budget):
                raise Rejected(f"the counters: they have room for a way to win with piece {played}")
    for top, score in alive if prefix < len(game.pieces) else ():
        segments = _segments(tops, layers, {(top, score)}, budget)
        if can_pack(segments, tops.capacities, tops.full(top), budget):
            if left is not None or lightest(segments) < sum(tops.capacities):
                raise Rejected("the counters: the prefix can leave more than one board")
            rows = tops.used_up(top).rows()
            left = replace(game, rows=rows, pieces=game.pieces[prefix:], k=game.k - score, labels=())
    return left


def _segments(tops: Tops, layers: list[Layer], end: set[TopState], budget: Budget) -> list[frozenset[Load]]:
    """The loads of each segment on the ways to `end`. `loads` are those from a state to the end of its segment."""
    nothing, found = (0,) * len(tops.capacities), list[frozenset[Load]]()
    loads = {state: {nothing} for state in end}
    for states, letter in reversed(layers):
        later, loads = loads, defaultdict(set)
        for (top, score), known in later.items():
            budget.check()
            for before, gain, counter in tops.leading_to[top, letter]:
                if (state := (before, score - gain)) in states:
                    loads[state] |= known if counter is None else one_more(known, counter, tops.capacities)
        if len(loads) == 1:
            found.append(frozenset(*loads.values()))
            loads = {state: {nothing} for state in loads}
    return found[::-1]
