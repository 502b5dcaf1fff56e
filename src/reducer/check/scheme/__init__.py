"""The judge of proofs for every size. docs/proofs.md gives the argument, and each step of it has a file here."""

from reducer.check.scheme.judge import Judgement, check_proof

__all__ = ["Judgement", "check_proof"]
