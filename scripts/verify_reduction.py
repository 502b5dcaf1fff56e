#!/usr/bin/env python3
"""`scripts/verify_reduction.py ARGS` is `reducer verify ARGS`."""

import sys

if __name__ == "__main__":
    try:
        from reducer.cli import main
    except ImportError as error:
        advice = "in the checkout, run `make setup` and then `source .venv/bin/activate`; or `pip install .`"
        print(f"reducer: this Python lacks {error.name}; {advice}", file=sys.stderr)
        sys.exit(2)
    main(["verify", *sys.argv[1:]])
