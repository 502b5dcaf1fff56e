"""Finds the proof that a scheme is right for every instance. Only what `reducer.check.scheme` accepts is "proved"."""

from reducer.prove.counterexamples import Counterexample
from reducer.prove.prover import Conclusion, prove, scheme_of, write_proof

__all__ = ["Conclusion", "Counterexample", "prove", "scheme_of", "write_proof"]
