"""The judge of clausal proofs: does this DRAT proof refute these clauses?"""

from reducer.check.sat.judge import check_unsat

__all__ = ["check_unsat"]
