"""The judge of certificates. It has its own board and moves, and shares no code with the search."""

from reducer.check.advised import check_play, complete_play
from reducer.check.files import check_refutation
from reducer.check.play import Replay
from reducer.check.ruling import Ruling

__all__ = ["Replay", "Ruling", "check_play", "check_refutation", "complete_play"]
