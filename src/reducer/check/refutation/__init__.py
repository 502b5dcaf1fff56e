"""Refutations: the certificates of a no. docs/certificates.md gives the format, and the argument for each rule.

Start at judge.py and arguments.py, whose table names the file of each argument.
"""
