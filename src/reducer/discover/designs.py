"""A bucket with its block and its closer: all of a scheme but what keeps rows from clearing."""

import itertools
import math
from dataclasses import dataclass, replace

from reducer.discover.aims import MIRROR, piece_set


@dataclass(frozen=True)
class Design:
    """A bucket is the rows of its `floor`, and above them those of its `wall` over and over, all bottom first.

    A number a becomes the initiator, a times the filler, and the terminator, which bring the floor back higher up.
    The `closer` fills the floor flat.
    """

    floor: tuple[str, ...]
    wall: tuple[str, ...]
    initiator: str
    filler: str
    terminator: str
    closer: str

    @property
    def letters(self) -> str:
        return piece_set(self.initiator + self.filler + self.terminator + self.closer)

    @property
    def block(self) -> str:
        return f"{self.initiator} ({self.filler})^a {self.terminator}".strip()

    @property
    def size(self) -> int:
        """How much there is to read."""
        return len(self.block + self.closer + "".join(self.floor + self.wall))

    def mirrored(self) -> "Design":
        floor, wall = (tuple(row[::-1] for row in rows) for rows in (self.floor, self.wall))
        words = self.initiator, self.filler, self.terminator, self.closer
        return Design(floor, wall, *(word.translate(MIRROR) for word in words))

    def spaced(self) -> "Design":
        """With the filler repeated, so that blocks leave no bucket with fewer gaps than its closer needs.

        They leave it with the closer's and a multiple of a common divisor of the block's two lengths.
        """
        ends, loop = len(self.initiator + self.terminator), len(self.filler)
        choices = ((times, extra) for times in itertools.count(1) for extra in range(times))
        times, extra = next((n, m) for n, m in choices if math.gcd(ends + m * loop, n * loop) >= len(self.closer))
        return replace(self, initiator=self.initiator + extra * self.filler, filler=times * self.filler)
