"""Impartial games and their Sprague-Grundy values."""

from reducer.grundy.comparison import Check, Comparison, read_comparison, write_comparison

__all__ = ["Check", "Comparison", "read_comparison", "write_comparison"]
