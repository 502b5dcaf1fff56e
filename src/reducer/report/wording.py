"""How a result's names, numbers and answers are spelled. A user's text is cut to length here."""

from collections.abc import Iterable, Iterator

from reducer.partition.numbers import Number
from reducer.report.document import Block, Findings, Text, Value, words
from reducer.system.text import clip

MAX_FINDINGS = 8
NAME_LENGTH = 120
TEXT_LENGTH = 400

ANSWERS = {"yes": "YES", "no": "NO", "unknown": "unknown"}
SEARCHED = ANSWERS | {"settled": "YES, not blind"}


def clip_name(name: object) -> str:
    return clip(str(name), NAME_LENGTH)


def clip_text(*clauses: str | None, between: str = "; ") -> str:
    return clip(between.join(filter(None, clauses)), TEXT_LENGTH)


def spell_instance(target: Number, numbers: Iterable[Number]) -> str:
    """As the text format writes it."""
    return clip_text(f"{target}: {' '.join(map(str, numbers))}")


def spell_range(numbers: Iterable[Number]) -> str:
    """Such as "13 to 16"."""
    found = sorted(numbers)
    return " to ".join(map(clip_name, dict.fromkeys((found[0], found[-1]))))


def spell_option(name: str, value: object) -> str:
    if value is None and name in ("rules", "entry", "loss", "hold"):
        return "the reduction's own"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value)) or "none"
    return "none" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def findings(cards: dict[int, list[Value]], total: int, which: str) -> Iterator[Block]:
    """`cards`, by their rows in the listing, are some of the `total`: those `which` come first in some order."""
    if cards:
        yield Findings("", words("Name", "Kind", "Instance", "What happened"), [*cards.values()], opens=[*cards])
        if total > len(cards):
            yield Text(f"These are the {which} {len(cards)} of those listed; there are {total:,} in all.", "small")
