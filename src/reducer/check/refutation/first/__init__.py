"""The checker of `reducer-refutation/1`, which lists every state after every piece. Nothing writes that format now."""

FORMAT = "reducer-refutation/1"
