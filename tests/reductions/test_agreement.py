import pytest

from reducer.partition import Instance
from reducer.reductions import BUILT_IN
from reducer.search import Cache
from reducer.verify import Options, compare


@pytest.fixture(scope="module")
def cache():
    return Cache()


@pytest.mark.parametrize("name", [*BUILT_IN, "dhl2002-gap:20"])
def test_the_blind_search_agrees_on_a_yes_and_a_no(name, cache):
    yes, no = (
        compare(Instance(numbers), Options(reduction=name), cache=cache)
        for numbers in ([5, 6, 5, 5, 5, 6], [5, 5, 5, 5, 7, 5])
    )
    assert (yes.verdict, yes.tetris.answer, yes.forward_map, yes.backward_map) == ("agree", "yes", "passed", "passed")
    assert (no.verdict, no.tetris.answer) == ("agree", "no")
