"""The judge of certificates. It has its own plain moves and shares no code with the search."""

from reducer.check.advised import check_play, complete_play
from reducer.check.files import check_refutation
from reducer.check.play import Replay
from reducer.check.refutation.judge import Ruling
from reducer.check.refutation.lines import SUFFIX as REFUTATION_SUFFIX

__all__ = ["REFUTATION_SUFFIX", "Replay", "Ruling", "check_play", "check_refutation", "complete_play"]
