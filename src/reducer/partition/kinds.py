"""The generators by the names of their kinds."""

import itertools
from collections.abc import Iterator
from typing import Any

from reducer.partition import generators, hard
from reducer.partition.instance import Instance
from reducer.system.text import chosen

KINDS = ("planted", "uniform", "all", "pairs", "hard-yes", "hard-no")


def kind_named(typed: str) -> str:
    """Raises InputError."""
    return chosen("kind", "pairs" if typed.lower() == "pair" else typed, KINDS)


def usual_target(kind: str, s: int, distinct: bool = False) -> int | None:
    """The T that a kind takes if it is given none. The kind "all" takes many."""
    own = {"hard-yes": hard.hard_yes_target, "hard-no": hard.hard_no_target, "pairs": hard.pairs_target}
    return None if kind == "all" else own.get(kind, generators.default_target)(s, distinct)


def generate(
    kind: str, s: int, target: int | None, *, count: int | None, seed: int, distinct: bool, timeout: float | None
) -> Iterator[Instance]:
    """Raises as the kind's generator does."""
    draws: dict[str, Any] = {"count": count or 1, "seed": seed, "distinct": distinct}
    match kind:
        case "all":
            up_to = max(40, 18 * s + 12) if distinct else 40  # different numbers need a T of about 18 s
            return itertools.islice(generators.all_instances(s, target, up_to=up_to, distinct=distinct), count)
        case "hard-no":
            return hard.hard_no(s, target, timeout=timeout, **draws)
        case "pairs":
            return itertools.chain.from_iterable(hard.pairs(s, target, timeout=timeout, **draws))
    drawn = {"planted": generators.planted, "uniform": generators.uniform, "hard-yes": hard.hard_yes}
    return drawn[kind](s, target, **draws)
