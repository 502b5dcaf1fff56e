"""From a scheme to the game of one instance."""

from collections.abc import Sequence
from functools import partial

from reducer.errors import InputError, TooLarge
from reducer.reductions.construction import Construction, MalformedGame
from reducer.reductions.gadgets import GadgetRows, Segment, assemble, beside, stack
from reducer.schemes import Affine, Scheme, Section
from reducer.schemes.scheme import length
from reducer.tetris import Game
from reducer.tetris.game import Variant, check_size


def _whole(count: Affine, s: int, target: int, number: int = 0) -> int:
    """Only an instance out of bounds, or one that was not scaled, can make a count negative or fractional."""
    if (value := count(s, target, number)) < 0 or value.denominator != 1:
        raise MalformedGame(f"the count {count} is {value} on this instance")
    return int(value)


def board(scheme: Scheme, s: int, target: int) -> GadgetRows:
    size = partial(_whole, s=s, target=target)
    check_size(sum(size(gadget.copies) * gadget.width for gadget in scheme.gadgets) * size(scheme.height), 0)
    columns: list[GadgetRows] = []
    for gadget in scheme.gadgets:
        if size(scheme.height) and (copies := size(gadget.copies)):
            rows = stack(*((part.items, size(part.times)) for part in gadget.parts))
            wide = {row: row * copies for row in set(rows)}
            columns.append(tuple(map(wide.__getitem__, rows)))
    return beside(*columns)


def queue(scheme: Scheme, numbers: Sequence[int], target: int) -> list[Segment]:
    s, total = len(numbers) // 3, 0

    def segment(section: Section, number: int | None, copies: int) -> list[Segment]:
        nonlocal total
        if not (count := copies * _whole(length(section.parts), s, target, number or 0)):
            return []
        check_size(0, total := total + count)
        pieces = "".join("".join(part.items) * _whole(part.times, s, target, number or 0) for part in section.parts)
        return [Segment(section.name if number is None else f"{section.name} of {number}", pieces, number)] * copies

    segments = []
    for section in scheme.queue:
        if section.copies is None:
            segments += [each for number in numbers for each in segment(section, number, 1)]
        else:
            segments += segment(section, None, _whole(section.copies, s, target))
    return segments


def game(scheme: Scheme, numbers: Sequence[int], target: int) -> Game:
    """Raises MalformedGame, or TooLarge."""
    s = len(numbers) // 3
    k, limit = (None if count is None else _whole(count, s, target) for count in (scheme.k, scheme.limit))
    try:
        made = assemble(
            board(scheme, s, target),
            queue(scheme, numbers, target),
            headroom=_whole(scheme.headroom, s, target),
            k=k,
            objective=scheme.objective,
            limit=limit,
        )
        return Variant(scheme.rules, scheme.entry, scheme.loss, scheme.hold, scheme.rotation).apply(made)
    except TooLarge:
        raise
    except (InputError, MalformedGame) as error:
        raise MalformedGame(f"{scheme.name}: {error}") from None


def construction_of(scheme: Scheme) -> Construction:
    return Construction(
        partial(game, scheme),
        source=scheme.source or scheme.name,
        reconstruction=scheme.reconstruction,
        rules=scheme.rules,
        target_multiple=scheme.target_multiple,
        distinct=scheme.distinct,
        scheme=scheme,
    )
