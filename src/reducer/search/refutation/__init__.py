"""Writing refutations, by a slower search that uses only the steps that the checker can follow."""

from reducer.search.refutation.writer import write_refutation

__all__ = ["write_refutation"]
