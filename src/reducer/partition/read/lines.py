"""Numbered lines, and the numbers on them, as people type and save them."""

import contextlib
import itertools
import logging
import re
from collections import deque
from collections.abc import Iterator

from reducer.errors import InputError, TooLarge
from reducer.partition.instance import BIN_PACKING, MAX_GROUPS, Expected, Instance, check_limit
from reducer.partition.numbers import comma_error, exact

NumberedLine = tuple[int, str]

MAX_LINE = 20_000_000
"""In characters. With MAX_VALUES it bounds the memory of reading, which happens outside the workers."""

MAX_VALUES = 2_000_000
"""In one JSON record or list, which is parsed at once."""

GLANCE = 2_000
"""The characters of a line that are enough to tell what kind of line it is."""

_COMMENT = re.compile(r"#(?!N/A|NAME\?|(DIV/0|NULL|NUM|REF|VALUE)!)")  # a spreadsheet's error is no comment
_BLANK = re.compile(r'[\s,;"\x1a]*')
_CHUNK = re.compile(r"""[^\s;|"'()[\]{}]+""")
_WORD = re.compile(r"""[^\s,;|"'()[\]{}]+""")
_COMMA_INSIDE = re.compile(r"[0-9]+,[0-9]+|[0-9]{1,3}(,[0-9]{3})+(\.[0-9]+)?|[0-9]{1,3}(\.[0-9]{3})+,[0-9]+")
_ANSWERS: dict[str, Expected] = {"yes": "yes", "true": "yes", "no": "no", "false": "no"}


@contextlib.contextmanager
def at(place: str) -> Iterator[None]:
    """A fault meanwhile gets this place in front."""
    try:
        yield
    except InputError as error:
        raise error.at(place) from None


def warn(place: str, message: str) -> None:
    logging.getLogger("reducer").warning("%s: %s", place, message)


def uncommented(line: str) -> str:
    return _COMMENT.split(line, maxsplit=1)[0] if "#" in line else line


def has_content(line: str) -> bool:
    """False for a blank line, a row of empty cells and a comment."""
    return not _BLANK.fullmatch(uncommented(line))


class UnreadLines:
    """The lines of a file that are still to be read. Iterating gives those with content."""

    def __init__(self, name: str, lines: Iterator[NumberedLine]) -> None:
        self.name = name
        self._ahead: deque[NumberedLine] = deque()
        self._lines = map(self._short, lines)

    def _short(self, line: NumberedLine) -> NumberedLine:
        if len(line[1]) > MAX_LINE:
            raise TooLarge(f"{self.place(line[0])}: longer than the limit of {MAX_LINE:,} characters")
        return line

    def raw(self) -> Iterator[NumberedLine]:
        """Comments too, and any blank line that has not been peeked past."""
        while self._ahead:
            yield self._ahead.popleft()
        for line in self._lines:  # noqa: UP028 (`yield from` would close the file when this generator is dropped)
            yield line

    def __iter__(self) -> Iterator[NumberedLine]:
        return (line for line in self.raw() if has_content(line[1]))

    def peek(self, count: int) -> list[NumberedLine]:
        """Up to `count` lines with content, left unread."""
        found = [line for line in self._ahead if has_content(line[1])]
        while len(found) < count and (line := next(self._lines, None)):
            if line[1].strip():
                self._ahead.append(line)
            if has_content(line[1]):
                found.append(line)
        return found[:count]

    def place(self, number: int) -> str:
        return f"{self.name}, line {number}"


def words(line: str) -> list[str]:
    """What stands between separators, quotes and brackets, up to a comment, and up to just past the limit on s."""
    found = _WORD.finditer(uncommented(line))
    return [match[0] for match in itertools.islice(found, 3 * MAX_GROUPS + 3)]


def number_words(line: str) -> list[str]:
    """As `words`, but a comma between digits is refused where something else separates numbers too."""
    found = words(line)
    check_limit(len(found) - 2)  # a name and a target may be among them
    if "," in line:
        chunks = [chunk.strip(",") for chunk in _CHUNK.findall(uncommented(line)) if chunk.strip(",")]
        for chunk in chunks if len(chunks) > 1 else ():
            if _COMMA_INSIDE.fullmatch(chunk):
                raise comma_error(chunk)
    return found


def single_word(cell: str, what: str) -> str | None:
    """The one number that a cell holds, or None if it is empty."""
    found = words(cell)
    if len(found) > 1:
        raise comma_error(cell.strip()) if "," in cell else InputError(f"the {what} must be one number")
    return found[0] if found else None


def whole(word: str, what: str) -> int:
    count = exact(word)
    if not isinstance(count, int) or count < 0:
        raise InputError(f"the {what} must be a whole number, not {word}")
    return count


def repeated(numbers: list[str], multiplicity: str, before: int) -> list[str]:
    """Copies of the numbers, checked before they are made. The instance has `before` numbers so far."""
    times = whole(multiplicity, "multiplicity")
    for number in numbers:
        exact(number)
    check_limit(before + times * len(numbers))
    return numbers * times if numbers else []


def expected_answer(value: object) -> Expected | None:
    word = "" if value is None else str(value).strip().lower()
    if word not in (*_ANSWERS, "", "unknown"):
        raise InputError(f"the expected answer must be yes or no, not {str(value)[:40]!r}")
    return _ANSWERS.get(word)


def placed(
    place: str, numbers: list[str], target: str | None, name: str | None, expected: object = None, *, bins: bool = False
) -> Instance:
    """With `bins`, the target was given as their capacity."""
    origin: dict[str, object] | None = {"kind": BIN_PACKING} if bins else None
    return Instance(numbers, target, name or place, expected_answer(expected), place, origin)
