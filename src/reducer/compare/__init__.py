"""One instance, its two answers and its verdict. The public names are in `verify`."""
