#!/usr/bin/env python3
"""`scripts/verify_reduction.py ARGS` is `reducer verify ARGS`."""

import sys

from reducer.cli import run

if __name__ == "__main__":
    sys.exit(run(["verify", *sys.argv[1:]]))
