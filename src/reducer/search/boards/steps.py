"""The names of the steps that can be switched off."""

STEPS = ("transpositions", "cell-count", "parity", "walls", "tilings", "drops", "ordering", "beam", "sharing")
