import math

import pytest

from reducer.search.boards import runner
from reducer.search.boards import search as board_search


@pytest.fixture
def compiled():
    assert board_search.RUNNER.load()


@pytest.fixture
def interpreted(monkeypatch):
    monkeypatch.setattr(board_search, "RUNNER", runner.Runner(math.inf))
