"""Offline Tetris as data: pieces, rule tables, games, plays and their files. Nothing here moves a piece."""

from reducer.tetris.files import game_from_dict, game_to_dict, play_from_dict, play_to_dict, read_games
from reducer.tetris.game import Game, Label, Objective, Variant
from reducer.tetris.play import Placement, Play
from reducer.tetris.rules import RULES, Cell

__all__ = [
    "RULES",
    "Cell",
    "Game",
    "Label",
    "Objective",
    "Placement",
    "Play",
    "Variant",
    "game_from_dict",
    "game_to_dict",
    "play_from_dict",
    "play_to_dict",
    "read_games",
]
