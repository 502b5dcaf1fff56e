#!/usr/bin/env python3
"""`scripts/verify_reduction.py ARGS` is `reducer verify ARGS`."""

import sys

from reducer.cli import main

if __name__ == "__main__":
    main(["verify", *sys.argv[1:]])
