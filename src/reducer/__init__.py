"""Test hardness proofs by running them."""
