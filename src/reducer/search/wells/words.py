"""A word is a piece of the prefix with those after it that the lookahead sees."""

from dataclasses import dataclass
from functools import cache

from reducer.board.moves import bits

Signature = int
"""A set of subsequences of a word: bit m stands for the letters chosen by the bits of m, the first letter's being the
highest. For the word "JO", bits 0 to 3 stand for "", "O", "J" and "JO"."""

NOTHING: Signature = 1
"""Only the empty subsequence, which everything can take."""


@dataclass(frozen=True)
class PrefixWords:
    """The lookahead sees `depth` pieces, and one more after each word of `longer`."""

    prefix: str
    depth: int
    longer: frozenset[str] = frozenset()

    @property
    def longest(self) -> int:
        return self.depth + 2

    def at(self, piece: int) -> str:
        return self.first(self.prefix[piece : piece + self.longest])

    def first(self, pieces: str) -> str:
        """The word with which `pieces` begin."""
        word = pieces[: self.depth + 1]
        return pieces[: self.longest] if word in self.longer else word

    def is_longest(self, word: str) -> bool:
        """Whether the word cannot be given one piece more."""
        return len(word) != self.depth + 1 or not self.depth or word in self.longer

    def cells_from(self, piece: int) -> int:
        """The cells of this piece and the later ones. No well with more empty cells can still be filled."""
        return 4 * (len(self.prefix) - piece)


@cache
def subsequences(word: str) -> tuple[str, ...]:
    """In the order of a signature's bits."""
    return (*subsequences(word[1:]), *(word[0] + rest for rest in subsequences(word[1:]))) if word else ("",)


@cache
def shared(first: Signature, second: Signature) -> Signature:
    """What two can take between them: one subsequence each, with no letter in both."""
    return sum({1 << (a | b) for a in bits(first) for b in bits(second) if not a & b})


def takes_all(signature: Signature, word: str) -> bool:
    return bool(signature >> 2 ** len(word) - 1)


def with_first(signature: Signature, word: str) -> Signature:
    """The subsequences of word[1:] in `signature`, each with word[0] in front."""
    return signature << len(subsequences(word[1:]))
