"""Random changes to the lines of a proof, and games near a lost one that can be won."""

import copy
from dataclasses import replace

from reducer.search import search
from reducer.tetris import RULES
from reducer.tetris.rules import PIECES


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
