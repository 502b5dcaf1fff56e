"""Write a certificate for a no, and have it checked."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from reducer.budget import Budget
from reducer.partition import Instance, certify_no
from reducer.tetris import Game


@dataclass(frozen=True)
class Certification:
    """Certified unless there is a `fault`. It is `rejected` if the fault is more than a lack of time or room.

    `files` holds what was checked, by the ending of its name.
    """

    fault: str | None
    rejected: bool = False
    files: dict[str, bytes] = field(default_factory=dict)


def certify_partition(instance: Instance, budget: Budget, *, allow_out_of_bounds: bool) -> Certification:
    with tempfile.TemporaryDirectory() as folder:
        stem = Path(folder, "partition")
        found = certify_no(instance, stem, timeout=budget.remaining, allow_out_of_bounds=allow_out_of_bounds)
        fault = None if found.certified else found.reason or "not certified"
        return Certification(fault, found.refuted, _files(folder) if found.certified or found.refuted else {})


def certify_tetris(game: Game, budget: Budget) -> Certification:
    return Certification("refutations are not available")


def _files(folder: str) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}
