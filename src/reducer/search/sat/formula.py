"""Building a CNF, with constants folded away as it grows."""

import itertools
from collections.abc import Iterable

TRUE, FALSE = 1, -1
"""Variable 1 is true, so these are literals like any other."""


class Clauses:
    """Clauses over the variables 1 to `variables`. `legend` says what the main ones mean."""

    def __init__(self) -> None:
        self.variables = 1
        self.clauses = [[TRUE]]
        self.legend = {TRUE: "true"}

    def variable(self, meaning: str | None = None) -> int:
        self.variables += 1
        if meaning is not None:
            self.legend[self.variables] = meaning
        return self.variables

    def add(self, *literals: int) -> None:
        """At least one of these holds."""
        if TRUE not in literals:
            self.clauses.append([literal for literal in literals if literal != FALSE] or [FALSE])

    def all_of(self, literals: Iterable[int]) -> int:
        """A literal that holds exactly when all of these do."""
        parts = sorted(set(literals) - {TRUE})
        if FALSE in parts or not parts:
            return FALSE if parts else TRUE
        if len(parts) == 1:
            return parts[0]
        whole = self.variable()
        self.clauses += [[-whole, part] for part in parts]
        self.clauses.append([whole, *(-part for part in parts)])
        return whole

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(-literal for literal in literals)

    def count_in(self, counts: list[int], literal: int) -> list[int]:
        """A counter with one more literal counted. Its item j holds exactly when at least j of those counted do."""
        more = (self.any_of([count, self.all_of([fewer, literal])]) for fewer, count in itertools.pairwise(counts))
        return [TRUE, *more]

    def at_most_one(self, literals: Iterable[int]) -> None:
        earlier = FALSE
        for literal in literals:
            self.add(-earlier, -literal)
            earlier = self.any_of([earlier, literal])
