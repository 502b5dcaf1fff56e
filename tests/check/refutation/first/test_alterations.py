"""However a refutation is altered, it is not accepted for a game that can be won."""

import copy
import random
from collections import Counter
from dataclasses import replace

import known
import msgspec
from first_format import argued, games_with_wells, lines_of
from refutations import fault, rebound

from reducer.errors import InputError
from reducer.search import search
from reducer.tetris import RULES
from reducer.tetris.rules import PIECES

STEPS = ("the count", "well", "the window", "not listed", "wins the game", "ends with", "unreadable")


def step_that_fails(game, lines):
    try:
        found = fault(game, lines)
    except InputError:
        return "unreadable"
    assert found is not None, (game, lines)
    return next((step for step in STEPS if step in found), "other")


def places(value):
    """Every (container, key) in a JSON value."""
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        if key not in ("type", "letter"):
            yield value, key
        if isinstance(item, dict | list) and key != "rows":
            yield from places(item)


def alter(rng, value):
    """Change, drop, double or swap one thing somewhere in a JSON value."""
    if not (found := list(places(value))):
        return
    holder, key = rng.choice(found)
    item, roll = holder[key], rng.random()
    if roll < 0.25 and isinstance(holder, list):
        del holder[key]
    elif roll < 0.35 and isinstance(holder, list):
        holder.insert(rng.randrange(len(holder)), copy.deepcopy(item))
    elif roll < 0.45:
        holder[key] = copy.deepcopy(rng.choice([other[key] for other, other_key in found if other_key == key]))
    elif isinstance(item, bool):
        holder[key] = not item
    elif isinstance(item, int):
        holder[key] += rng.choice([-1, 1, 1, 2, 10**12])
    elif isinstance(item, str) and item:
        index = rng.randrange(len(item))
        holder[key] = item[:index] + rng.choice(item + "#") + item[index + 1 :]
    else:
        holder[key] = [] if isinstance(item, list) else None


def winnable_neighbours(rng, game):
    for _ in range(6):
        pieces = list(game.pieces)
        a, b = rng.randrange(len(pieces)), rng.randrange(len(pieces))
        pieces[a], pieces[b] = rng.choice([pieces[b], rng.choice(PIECES)]), pieces[a]
        changes = [{"pieces": "".join(pieces)}] * 3 + [{"rules": rng.choice(list(RULES))}, {"height": game.height + 3}]
        other = replace(game, **rng.choice([*changes, {"k": game.k - 1}] if len(pieces) < 4 else changes))
        if search(other, engine="wells").answer == "yes":
            yield other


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
