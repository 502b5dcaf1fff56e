"""What the checker says of any certificate: a play, a refutation, a SAT proof or the proof of a scheme."""

from dataclasses import dataclass


class Rejected(Exception):
    """The certificate does not show what it claims. The message names the step that fails."""


@dataclass(frozen=True)
class Ruling:
    """`fault` names the first step that fails. A subclass adds what the checker saw on its way, for the user."""

    fault: str | None

    @property
    def proves(self) -> bool:
        return self.fault is None
