"""However a refutation is altered, it is not accepted for a game that can be won."""

import copy
import random
from collections import Counter

import known
import msgspec
from first_format import argued, games_with_wells, lines_of
from forging import alter, winnable_neighbours
from refutations import fault, rebound

from reducer.errors import InputError

STEPS = ("the count", "well", "the window", "not listed", "wins the game", "ends with", "unreadable")


def step_that_fails(game, lines):
    try:
        found = fault(game, lines)
    except InputError:
        return "unreadable"
    assert found is not None, (game, lines)
    return next((step for step in STEPS if step in found), "other")


def test_altered_at_random():
    rng, seen = random.Random(1), Counter()
    games = [game for game, _ in games_with_wells("no", 25)]
    games += [game for game, expected in known.games("small-games") + known.games("trap-games") if expected == "no"]
    for game in games:
        genuine = lines_of(game)
        for winnable in dict.fromkeys(winnable_neighbours(rng, game)):
            for changes in (0, 1, 1, 1, 2, 2, 3, 5):
                header, *rest = lines = rebound(copy.deepcopy(genuine), winnable)
                for _ in range(changes):
                    alter(rng, rng.choice([rest, header["structure"] or rest]))
                seen[step_that_fails(winnable, [lines[0], *rest])] += 1
    assert seen.total() >= 400 and min(seen[step] for step in STEPS) >= 3, seen


def test_a_false_claim_followed_by_honest_steps():
    """The forger alters the wells and works out all that follows, so nothing but the claim is there to catch."""
    rng, complete = random.Random(2), 0
    for game, claim in games_with_wells("yes", 30):
        for _ in range(12):
            wells = [list(well.picture) for well in claim.wells]
            marks, (old, new) = rng.choice(wells), rng.choice(["o#", "o#", ".#", "#.", "o.", ".o"])
            for index in [index for index, mark in enumerate(marks) if mark == old and rng.random() < 0.3]:
                marks[index] = new
            pictures = (
                msgspec.structs.replace(well, picture="".join(marks))
                for well, marks in zip(claim.wells, wells, strict=True)
            )
            prefix = min(claim.prefix + rng.choice([0, 0, 0, 1]), len(game.pieces))
            lines = argued(game, msgspec.structs.replace(claim, wells=tuple(pictures), prefix=prefix))
            step_that_fails(game, lines)
            complete += not lines[-1].alive
    assert complete >= 100
