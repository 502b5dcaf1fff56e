"""Every no gets a refutation that the checker accepts, and nothing else gets one."""

import random
from collections import Counter
from dataclasses import replace

import known
import pytest
from refutations import fault, line_with, logged, packed, reduced, tall
from well_games import well_game

from reducer.check import check_play, check_refutation
from reducer.errors import InputError
from reducer.formats import refutation as format
from reducer.search import write_refutation


@pytest.fixture
def path(tmp_path):
    return tmp_path / "refutation"


def certified(game, path):
    """The answer, once its certificate has been accepted."""
    path.unlink(missing_ok=True)
    outcome = write_refutation(game, path)
    assert path.exists() == (outcome.answer == "no")
    ruling = check_refutation(game, path) if path.exists() else check_play(game, outcome.play)
    assert ruling.proves, (game, ruling.fault)
    return outcome.answer


@pytest.mark.parametrize("name", ["small-games", "trap-games"])
def test_known_answers(name, path):
    for game, expected in known.games(name):
        assert certified(game, path) == expected, game.name


@pytest.mark.parametrize("without", [(), ("stretches",), ("itineraries",), ("lookahead",)], ids="+".join)
def test_random_games_with_wells(without):
    rng, seen = random.Random(len(without)), Counter()
    for _ in range(60):
        game = well_game(rng, height=rng.choice([4, 7]), pieces=rng.randint(3, 4))
        outcome, lines = logged(game, without) if len(game.pieces) < 9 else (None, None)
        if lines and outcome.method == "wells":
            assert fault(game, lines) is None, game
            seen[lines[1]["argument"]] += 1
    assert seen.total() >= 8, seen


def wrong_key():
    game = reduced("journal2004", "yes")
    return replace(game, pieces=game.pieces.replace("T", "Z"))


@pytest.mark.parametrize(
    ("game", "arguments"),
    [
        (lambda: replace(reduced("dhl2002", "yes"), k=119), ("boards",)),
        (lambda: reduced("dhl2002", "no"), ("stretches",)),
        (lambda: tall("journal2004", "no"), ("stretches",)),
        (lambda: reduced("dhl2002", "yes", "hard-drop"), ("stretches",)),
        (lambda: reduced("temprano2015", "no", "srs"), ("stretches",)),
        (wrong_key, ("ending", "boards")),
        (lambda: reduced("journal2004", "yes", "20g"), ("walk",)),
    ],
    ids=["counting", "wells", "folded", "hard-drop", "kicks", "ending", "exact"],
)
def test_each_form(game, arguments, path):
    assert write_refutation(game(), path).answer == "no"
    ruling = check_refutation(game(), path)
    assert (ruling.fault, ruling.arguments) == (None, arguments)


def test_the_file_does_not_grow_with_the_wells():
    lines = logged(tall("temprano2015", "no"))[1]
    assert all(well["repeats"] > 100 for well in line_with(lines, "wells")["wells"])


def test_a_winnable_game_with_wells_gets_a_play(path):
    assert certified(reduced("journal2004", "yes"), path) == "yes"
    assert certified(replace(reduced("journal2004", "no"), k=0), path) == "yes"


def test_the_file_depends_on_the_game_alone(path):
    game = reduced("journal2004", "no")
    write_refutation(replace(game, name="other", labels=()), path)
    assert path.read_bytes() == packed(game)


@pytest.mark.parametrize(
    ("limits", "sizes", "reason"),
    [
        ({"timeout": 0}, [], "timeout"),
        ({"memory": 1}, [], "memory"),
        ({}, ["MAX_BYTES"], "would unpack to more than"),
        ({}, ["MAX_LINE_BYTES"], "would have a line of over"),
    ],
)
def test_past_a_limit_nothing_is_written(limits, sizes, reason, path, monkeypatch):
    for size in sizes:
        monkeypatch.setattr(format, size, 500)
    path.write_text("earlier")
    outcome = write_refutation(reduced("journal2004", "no"), path, **limits)
    assert outcome.answer == "unknown" and reason in outcome.reason
    assert path.read_text() == "earlier"


def test_a_path_that_cannot_be_written(tmp_path):
    with pytest.raises(InputError, match="is a directory"):
        write_refutation(reduced("journal2004", "no"), tmp_path)
