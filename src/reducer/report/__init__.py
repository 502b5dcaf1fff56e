"""HTML, Markdown, CSV and LaTeX from stored results. Nothing here solves an instance or runs a reduction."""

from reducer.report.files import read_replay, write_comparison, write_reports

__all__ = ["read_replay", "write_comparison", "write_reports"]
