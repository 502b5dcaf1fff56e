"""Write a certificate for a no, and have it checked."""

import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from reducer.compare.result import encode
from reducer.errors import InputError, TooLarge
from reducer.partition import Instance, certify_no
from reducer.partition.drat import pack_if_large
from reducer.system.budget import Budget, OutOfBudget
from reducer.tetris import Game, play_to_dict

if TYPE_CHECKING:
    from reducer.search import Outcome, Progress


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
        if found.proof is not None:
            pack_if_large(found.proof)
        fault = None if found.certified else found.reason or "not certified"
        return Certification(fault, found.refuted, _files(folder) if found.certified or found.refuted else {})


def certify_tetris(
    game: Game, found: "Outcome | None", budget: Budget, memory: float | None, progress: "Progress"
) -> Certification:
    """The refutation is the log of the search that `found` the no.

    After an engine that keeps no log, or for a stored no, it comes from a second search. If that one wins the game,
    the no was wrong.
    """
    from reducer.check import check_refutation
    from reducer.formats.refutation import SUFFIX as REFUTATION_SUFFIX
    from reducer.search.refutation import write_for_no

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"tetris{REFUTATION_SUFFIX}")
        outcome = write_for_no(game.blind(), found, path, Budget(budget.remaining, memory), progress)
        if outcome.answer == "yes":
            files = {"play.json": encode(play_to_dict(outcome.play or ()))}
            return Certification("the search for a refutation found a winning play", True, files)
        if outcome.answer == "unknown":
            return Certification(outcome.reason or "no refutation was written")
        try:
            fault = check_refutation(game, path, timeout=budget.remaining, memory=memory).fault
        except (OutOfBudget, TooLarge) as stop:
            return Certification(str(stop).replace(str(path), "the refutation"))
        except InputError as error:
            fault = str(error).replace(str(path), "the refutation")
        return Certification(fault, fault is not None, _files(folder))


def _files(folder: str) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}
