"""Boards, plays and plots as pictures."""

from reducer.draw.automaton import write_automaton
from reducer.draw.game_graph import plot_graph
from reducer.draw.grundy import heat_map, plot_values
from reducer.draw.picture import Picture
from reducer.draw.sweep import plot_sweep
from reducer.draw.viewer import Viewer

__all__ = ["Picture", "Viewer", "heat_map", "plot_graph", "plot_sweep", "plot_values", "write_automaton"]
