"""A stretch of the queue as an automaton, which accepts it whatever its counts are."""

import math
from collections.abc import Sequence

from reducer.check.scheme.counts import check_progression
from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import Progression
from reducer.schemes import Part, Scheme

_MOST_STEPS = 10_000


class Steps:
    """Step i places `letters[i]`, and one of `next[i]` follows. Step `end` is past the last piece.

    `fewest[i]` and `most[i]` bound the pieces still to come at step i.
    """

    def __init__(self, scheme: Scheme, parts: Sequence[Part], progressions: Sequence[Progression]) -> None:
        if len(parts) != len(progressions):
            raise Unproved("the queue", f"the proof has {len(progressions)} parts for a stretch that has {len(parts)}")
        words = []
        for part, progression in zip(parts, progressions, strict=True):
            check_progression(scheme, part.times, progression, "the queue")
            words += [("".join(part.items) * progression.least, False), ("".join(part.items) * progression.step, True)]
        self.letters = "".join(word for word, _ in words)
        self.end = step = len(self.letters)
        if self.end > _MOST_STEPS:
            raise Unproved("the queue", f"a stretch has more than {_MOST_STEPS:,} steps")
        self.next: dict[int, list[int]] = {}
        self.fewest: dict[int, int] = {step: 0}
        self.most: dict[int, float] = {step: 0}
        self.first, fewest, endless = [step], 0, False
        for word, loops in reversed(words):
            if not word:
                continue
            start, endless = step - len(word), endless or loops
            for index in range(start, step):
                self.next[index] = [index + 1]
                self.fewest[index] = fewest + step - index
                self.most[index] = math.inf if endless else self.fewest[index]
            self.next[step - 1] = [start, *self.first] if loops else self.first
            self.first = [start, *self.first] if loops else [start]
            step, fewest = start, fewest + (0 if loops else len(word))
