"""Refutations: the certificates of a no. docs/refutations.md gives the format, and the argument for each rule.

Start at judge.py, whose table names the file of each argument.
"""
