"""The argument "chambers", for wells that branch from a corridor."""
