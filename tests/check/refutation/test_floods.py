"""A small packed file of very many lines is refused before they have all been read."""

import gzip
from io import BytesIO

import pytest
from refutations import rebound, text_of

from reducer.check.files import rule_on
from reducer.errors import TooLarge
from reducer.formats import refutation
from reducer.system.budget import Budget
from reducer.tetris import Game

LOST = Game(width=10, height=20, rows=(), pieces="IO", k=1)
TRUE = text_of(rebound([{"format": refutation.FORMAT}, {"argument": "boards"}, {"alive": []}], LOST))


@pytest.mark.parametrize("text", [b"\n" * 100 + TRUE, TRUE + b" \n" * 100, TRUE + b"0\n" * 100])
def test_too_many_lines(text, monkeypatch):
    monkeypatch.setattr(refutation, "MAX_LINES", 100)
    assert rule_on(LOST, BytesIO(TRUE + b"\n" * 97), "file", Budget()).proves
    with pytest.raises(TooLarge, match="limit of 100 lines"):
        rule_on(LOST, BytesIO(gzip.compress(text)), "file", Budget())
