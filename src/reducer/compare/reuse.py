"""What a stored result is worth to a new run with the same fingerprint: nothing is lost, and nothing stale is kept."""

import math

from reducer.compare.options import Options
from reducer.compare.result import PartitionSide, Result


def can_add_to(stored: Result, options: Options) -> bool:
    """Whether the options ask for something that the result lacks, and that has not been tried in vain.

    A no that the checker rejected is a finding, which a second try without the checker would turn into agreement.
    """
    if stored.rejected:
        return False
    lacking = [side for side in (stored.partition, stored.tetris) if side.lacks_certificate]
    if options.certify and any(side.uncertified is None for side in lacking):
        return True
    if options.cross_check and not stored.partition.others and stored.partition.answer != "unknown":
        return True
    is_open = not _is_decided(stored) or stored.tetris.settled or (options.certify and bool(lacking))
    return is_open and _has_more_room(stored, options)


def stands_unasked(stored: Result, options: Options, *, runs_code: bool) -> bool:
    """Whether the result can be reused without building its game again.

    Unless the reduction `runs_code` of the user's, the fingerprint already covers all that the game is built from.
    And if a limit came before the game was built, it would only come again.
    """
    ran_out = stored.tetris.digest is None and stored.partition.answer == "unknown" and stored.verdict == "undecided"
    return (ran_out or not runs_code) and not can_add_to(stored, options)


def direct_answer(stored: Result | None) -> PartitionSide | None:
    """It holds whatever has become of the game."""
    return None if stored is None or stored.partition.answer == "unknown" else stored.partition


def has_same_game(stored: Result, new: Result) -> bool:
    """The game that has been built now is the one that was decided, or none was built, for the same reason."""
    return stored.tetris.digest == new.tetris.digest and (new.tetris.digest is not None or stored.tetris == new.tetris)


def needs_no_search(stored: Result, options: Options) -> bool:
    """For the same game. A yes that was only settled gets another chance to be found blind."""
    return _is_decided(stored) and not (stored.tetris.settled and _has_more_room(stored, options))


def outranks(stored: Result, new: Result, *, runs_code: bool) -> bool:
    """A second try at the same game must not lose the verdict of the first, unless it has cast doubt on it."""
    if stored.verdict == "undecided" or new.verdict != "undecided" or new.rejected or new.partition.others:
        return False
    unbuilt = new.tetris.digest is None and (not runs_code or stored.verdict == "mismatch")
    return unbuilt or new.tetris.digest == stored.tetris.digest


def _is_decided(stored: Result) -> bool:
    return stored.verdict != "undecided" and "unknown" not in (stored.partition.answer, stored.tetris.answer)


def _has_more_room(stored: Result, options: Options) -> bool:
    """Whether what the result left open may now be closed: its worker crashed, or the limits are wider."""
    limits = ((stored.timeout, options.timeout), (stored.memory, options.memory))
    return stored.crashed or any((now or math.inf) > (before or math.inf) for before, now in limits)
