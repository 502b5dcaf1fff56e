"""A word is a piece of the prefix with those after it that the lookahead sees."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Words:
    """The lookahead sees `depth` pieces, and one more after each word of `longer`."""

    prefix: str
    depth: int
    longer: frozenset[str] = frozenset()

    def at(self, piece: int) -> str:
        return self.first(self.prefix[piece : piece + self.depth + 2])

    def first(self, pieces: str) -> str:
        """The word with which `pieces` begin."""
        word = pieces[: self.depth + 1]
        return pieces[: self.depth + 2] if word in self.longer else word

    def can_grow(self, word: str) -> bool:
        return len(word) == self.depth + 1 > 1 and word not in self.longer
