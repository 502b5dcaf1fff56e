"""Right schemes are altered at random. Whatever is proved agrees with the blind search, and nothing wrong is proved.

REDUCER_SEEDS sets how many are tried.
"""

import os
import random
from functools import cache

import pytest
from designs import JLS, JOURNAL, TEMPRANO, altered, changed, invented, scheme
from msgspec.structs import replace

from reducer import InputError
from reducer.check.scheme import check_proof
from reducer.partition import Instance
from reducer.prove import prove
from reducer.search import Cache
from reducer.verify import Options, compare, hunt

SEEDS = int(os.environ.get("REDUCER_SEEDS", 5))
YES = [Instance([4, 4, 4]), Instance([5, 6, 5, 5, 6, 5, 5, 5, 6]), Instance([8, 9, 8, 10, 11, 10])]
NO = [Instance([5, 5, 5, 5, 5, 5, 5, 6, 7]), Instance([8, 8, 8, 10, 11, 11])]
"""The last of each is past every cut-off: its wells have more than a hundred rows."""


@cache
def proof_of(text):
    return prove(scheme(text)).proof


@cache
def trial(seed):
    """A scheme, and the halves shown by its own proof or by that of the scheme it was made from."""
    rng = random.Random(seed)
    original = rng.choice([TEMPRANO, JLS, JOURNAL])
    while True:
        text = invented(rng) if seed % 20 == 19 else altered(rng, original)
        try:
            one = scheme(text)
            break
        except InputError:
            continue
    judgements = [prove(one, refute=False), check_proof(one, replace(proof_of(original), rules=one.rules))]
    return text, any(each.sound for each in judgements), any(each.complete for each in judgements)


@pytest.mark.parametrize("seed", range(SEEDS))
def test_each_half_that_is_proved_agrees_at_small_sizes_and_past_the_cutoff(seed, tmp_path):
    text, sound, complete = trial(seed)
    (tmp_path / "mine.toml").write_text(text)
    options, learned = Options(reduction=tmp_path / "mine.toml", certify=False), Cache()
    for instance in NO * sound + YES * complete:
        assert compare(instance, options, cache=learned).verdict == "agree", (instance, text)


def test_the_alterations_give_every_outcome():
    assert {(True, True), (True, False), (False, False)} <= {trial(seed)[1:] for seed in range(SEEDS)}


def test_no_proof_is_accepted_where_hunt_finds_a_mismatch(tmp_path):
    text = changed(TEMPRANO, "TTL", "TSL")
    (tmp_path / "mine.toml").write_text(text)
    assert hunt(Options(reduction=str(tmp_path / "mine.toml"), timeout=300), count=10).mismatch
    assert not check_proof(scheme(text), proof_of(TEMPRANO)).proves
    assert prove(scheme(text)).answer == "refuted"
