"""Impartial games and their Sprague-Grundy values. docs/grundy.md is the manual."""

from reducer.grundy.classics import wythoff_table
from reducer.grundy.comparison import Check, Comparison, read_comparison, write_comparison
from reducer.grundy.exports import write_graph, write_values
from reducer.grundy.game import Analysis, ImpartialGame, Move
from reducer.grundy.graphs import GraphGame, game_graph
from reducer.grundy.heaps import HeapRules
from reducer.grundy.loader import load_game
from reducer.grundy.mex_table import cutting_table
from reducer.grundy.routes import compare_routes
from reducer.grundy.sequence import HeapValues, heap_values
from reducer.grundy.sheets import read_sheets
from reducer.grundy.tables import Table
from reducer.grundy.tabulate import game_table

__all__ = [
    "Analysis",
    "Check",
    "Comparison",
    "GraphGame",
    "HeapRules",
    "HeapValues",
    "ImpartialGame",
    "Move",
    "Table",
    "compare_routes",
    "cutting_table",
    "game_graph",
    "game_table",
    "heap_values",
    "load_game",
    "read_comparison",
    "read_sheets",
    "write_comparison",
    "write_graph",
    "write_values",
    "wythoff_table",
]
