"""A scheme and its proof as they were first written. The samples are never rewritten."""

import known

from reducer.check.scheme import check_proof
from reducer.reductions import load_reduction
from reducer.schemes import read_scheme

STORED = known.ROOT / "tests" / "stored" / "2"


def test_the_scheme_builds_its_game_and_the_proof_still_proves_it():
    game = load_reduction(STORED / "scheme.toml").reduce([4, 4, 4], 12)
    assert (game.width, game.height, game.k, len(game.pieces)) == (7, 86, 78, 66)
    assert check_proof(read_scheme(STORED / "scheme.toml"), STORED / "scheme.proof.json.gz").proves
