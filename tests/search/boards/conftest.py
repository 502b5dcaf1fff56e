import math

import pytest

from reducer.search.boards import driver, runner


@pytest.fixture
def compiled():
    assert driver.RUNNER.load()


@pytest.fixture
def interpreted(monkeypatch):
    monkeypatch.setattr(driver, "RUNNER", runner.Runner(math.inf))
