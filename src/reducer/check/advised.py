"""The replay, with the finders' router as its adviser. Here alone do the two meet, and nothing here is trusted."""

from reducer.board.guide import advise, aim
from reducer.check.play import Replay, replay
from reducer.system.budget import Budget
from reducer.tetris import Game, Play


def check_play(game: Game, play: Play, *, timeout: float | None = None, memory: float | None = None) -> Replay:
    """Replay every entry of `play` by the game's exact rules. Whatever an entry gives is checked.

    An entry without moves is given a trajectory by code that is not trusted, and that is followed like any other.
    Raises OutOfBudget past `timeout` seconds or `memory` MB.
    """
    budget = Budget(timeout, memory)
    if game.rule_set.movement == "drop" and len((aimed := replay(game, play, aim, budget)).cells) == len(play):
        return aimed
    return replay(game, play, advise, budget)


def complete_play(game: Game, play: Play) -> Play:
    """`play` with both cells and moves in each entry. From its first illegal entry on, it is left as it is."""
    return check_play(game, play).completed(play)
