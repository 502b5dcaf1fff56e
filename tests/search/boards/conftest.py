import math

import pytest

from reducer.search.boards import driver, kernel, native


@pytest.fixture
def compiled():
    assert driver.RUNNER.load(wait=True)


@pytest.fixture
def interpreted(monkeypatch):
    monkeypatch.setattr(native, "PATIENCE_SECONDS", math.inf)
    monkeypatch.setattr(driver, "RUNNER", native.Runner(kernel.run))
