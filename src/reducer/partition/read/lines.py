"""Numbered lines, and the numbers on them, as people type and save them."""

import itertools
import re
from collections.abc import Iterable, Iterator

from reducer.errors import InputError
from reducer.partition.instance import MAX_GROUPS, Expected, Instance, check_count
from reducer.partition.numbers import comma_error, exact

Line = tuple[int, str]

_CONTENT = re.compile(r"""[\s,;"']*+[^#\x1a]""")
_CHUNK = re.compile(r"""[^\s;|"'()[\]{}]+""")
_WORD = re.compile(r"""[^\s,;|"'()[\]{}]+""")
_COMMA_INSIDE = re.compile(r"[0-9]+,[0-9]+|[0-9]{1,3}(,[0-9]{3})+(\.[0-9]+)?|[0-9]{1,3}(\.[0-9]{3})+,[0-9]+")
_ANSWERS: dict[str, Expected | None] = {
    "yes": "yes",
    "true": "yes",
    "no": "no",
    "false": "no",
    "": None,
    "unknown": None,
}


def has_content(line: str) -> bool:
    """False for a blank line, a row of empty cells and a comment."""
    return _CONTENT.match(line) is not None


class Text:
    """The lines of a file that are still to be read. Iterating gives those with content."""

    def __init__(self, name: str, lines: Iterator[Line]) -> None:
        self.name = name
        self._ahead: list[Line] = []
        self._lines = lines

    def raw(self) -> Iterator[Line]:
        """Every line, blank or not."""
        while self._ahead:
            yield self._ahead.pop(0)
        for line in self._lines:  # noqa: UP028 (`yield from` would close the file when this generator is dropped)
            yield line

    def __iter__(self) -> Iterator[Line]:
        return (line for line in self.raw() if has_content(line[1]))

    def peek(self, count: int) -> list[Line]:
        """Up to `count` lines with content, left unread."""
        wanted = count - len(self._ahead)
        self._ahead += itertools.islice((line for line in self._lines if has_content(line[1])), max(0, wanted))
        return self._ahead[:count]

    def place(self, number: int) -> str:
        return f"{self.name}, line {number}"


def words(line: str) -> list[str]:
    """What stands between separators, quotes and brackets, up to a comment, and up to just past the limit on s."""
    found = _WORD.finditer(line.partition("#")[0])
    return [match[0] for match in itertools.islice(found, 3 * MAX_GROUPS + 3)]


def number_words(line: str) -> list[str]:
    """As `words`, but a comma between digits is refused where something else separates numbers too."""
    found = words(line)
    if len(found) > 3 * MAX_GROUPS + 2:
        check_count(len(found))
    if "," in line:
        chunks = [chunk.strip(",") for chunk in _CHUNK.findall(line.partition("#")[0]) if chunk.strip(",")]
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
    if before + times * len(numbers) > 3 * MAX_GROUPS:
        check_count(before + times * len(numbers))
    return numbers * times if numbers else []


def expected_answer(value: object) -> Expected | None:
    word = "" if value is None else str(value).strip().lower()
    if word not in _ANSWERS:
        raise InputError(f"the expected answer must be yes or no, not {str(value)[:40]!r}")
    return _ANSWERS[word]


def placed(
    place: str, numbers: Iterable[str], target: str | None, name: str | None, expected: object = None
) -> Instance:
    return Instance(numbers, target, name or place, expected_answer(expected), place)
