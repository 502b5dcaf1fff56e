"""The judge of clausal proofs: does this DRAT proof refute these clauses?"""

from reducer.check.sat.judge import proof_fault

__all__ = ["proof_fault"]
