"""What a search keeps from one game for the next."""

from reducer.search.boards import Shared
from reducer.search.wells import Atlases


class Cache:
    """Pass one to every search of a batch. It changes how long a search takes, and never its answer."""

    def __init__(self) -> None:
        self.atlases: Atlases = {}
        self.boards = Shared()
