"""The judge of certificates. It has its own plain moves and shares no code with the search."""

from reducer.check.play import Replay, check_play, complete_play

__all__ = ["Replay", "check_play", "complete_play"]
