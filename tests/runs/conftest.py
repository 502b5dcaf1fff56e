import pytest

from reducer.runs.workers import Pool


@pytest.fixture(scope="module")
def warm():
    """One worker for all the tests that leave it as it was, since starting it takes longer than most of them."""
    with Pool(1) as pool:
        yield pool
