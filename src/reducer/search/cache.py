"""What a search keeps from one game for the next."""


class Cache:
    """Pass one to every search of a batch. It changes how long a search takes, and never its answer."""
