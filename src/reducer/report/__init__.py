"""HTML, Markdown, CSV and LaTeX from stored results. Nothing here solves an instance or runs a reduction."""

from reducer.report.files import compare_runs, read_replay, renew_reports, write_reports

__all__ = ["compare_runs", "read_replay", "renew_reports", "write_reports"]
