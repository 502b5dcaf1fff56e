"""Many comparisons with one aim: hunt, matrix, climb and sweep. The public names are in `verify`."""
