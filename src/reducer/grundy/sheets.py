"""The input of POJ 2311: a stream of numbers, of which each two are a sheet."""

from collections.abc import Iterator

from reducer.errors import InputError
from reducer.grundy.literal import Sheet
from reducer.grundy.numbers import parse_pair, parse_whole
from reducer.system.records import Source, read_lines, source_name

_Line = tuple[int, list[int] | InputError]
"""A line's number, and its sides."""


def read_sheets(source: Source) -> Iterator[Sheet | InputError]:
    """Each `W H`, however the numbers are spread over lines. Faults are yielded, so that good lines still run.

    `#` starts a comment. An empty standard input has no sheets, as in the original problem. An empty file is a fault.
    """
    empty = str(source) != "-"
    try:
        for number, sides in _paired(_lines(source)):
            empty = False
            if isinstance(sides, list) and min(sides) < 1:
                sides = InputError(f"a side must be at least 1, not {min(sides)}")
            yield (
                sides.at(f"{source_name(source)}, line {number}")
                if isinstance(sides, InputError)
                else (sides[0], sides[1])
            )
    except InputError as error:
        yield error
    else:
        if empty:
            yield InputError(f"{source}: the file has no sheets")


def _lines(source: Source) -> Iterator[_Line]:
    for number, line in enumerate(read_lines(source), 1):
        if text := line.partition("#")[0].rstrip(",; \t").strip():
            try:
                yield number, list(parse_pair(text, "a side"))
            except InputError as error:
                try:
                    yield number, [parse_whole(word, "a side") for word in text.split()]
                except InputError:
                    yield number, error


def _paired(lines: Iterator[_Line]) -> Iterator[_Line]:
    """A line with an odd count goes on in the next, if all that follows pairs up too. Otherwise the line is at fault.

    So one number that was left out does not shift every later sheet.
    """
    for line in lines:
        if isinstance(line[1], InputError) or len(line[1]) % 2 == 0:
            yield from _pairs(*line)
            continue
        rest = [line, *lines]
        counts = [len(sides) for _, sides in rest if isinstance(sides, list)]
        if len(counts) == len(rest) and sum(counts) % 2 == 0:
            stream = [(number, side) for number, sides in rest if isinstance(sides, list) for side in sides]
            yield from ((a[0], [a[1], b[1]]) for a, b in zip(stream[::2], stream[1::2], strict=True))
        else:
            yield from (pair for each in rest for pair in _pairs(*each))


def _pairs(number: int, sides: list[int] | InputError) -> Iterator[_Line]:
    if isinstance(sides, InputError) or len(sides) == 2:
        yield number, sides
    elif len(sides) % 2:
        yield number, InputError(f"expected two numbers for each sheet, not {len(sides):,}")
    else:
        yield from ((number, sides[at : at + 2]) for at in range(0, len(sides), 2))
