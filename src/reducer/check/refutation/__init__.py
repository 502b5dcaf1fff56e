"""Refutations: the certificates of a no. docs/certificates.md gives the format, and the argument in full.

Read in this order: format, judge, boards, counting, structure, wells, windows, granted.
"""
