"""Every no gets a refutation that the checker accepts, and nothing else gets one."""

import itertools
import random
from collections import Counter
from dataclasses import replace

import known
import pytest
from refutations import fault, kinds, lines_of, packed, reduced
from well_games import well_game

from reducer.check import check_play, check_refutation
from reducer.check.refutation import lines as format
from reducer.errors import InputError
from reducer.search import search, write_refutation
from reducer.search.refutation import writer
from reducer.tetris import RULES, Game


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


def test_every_rule_set_objective_and_limit(path):
    rng, seen = random.Random(4), Counter()
    for rules, objective, limited, _ in itertools.product(RULES, ("rows", "tetrises", "pieces"), (0, 1), range(14)):
        gap, width = rng.randrange(4), 5
        rows = [
            "".join(".#"[x != gap and (x == 4 or rng.random() < 0.9)] for x in range(width))
            for _ in range(rng.choice([3, 4]))
        ]
        game = Game(
            width=width,
            height=len(rows) + rng.choice([2, 4, 4]),
            rows=rows,
            pieces="".join(rng.choices("IIIIJLOSTZ", k=3)),
            k={"rows": rng.randint(2, 5), "tetrises": 1, "pieces": rng.randint(2, 4)}[objective],
            rules=rules,
            objective=objective,
            limit=len(rows) + rng.randrange(2) if limited else None,
        )
        answer = search(game, engine="plain").answer
        assert certified(game, path) == answer, game
        seen[rules, objective, answer] += 1
    assert len(seen) == 24, seen


@pytest.mark.parametrize("margins", [(0, 1), writer.MARGINS])
def test_random_games_with_wells(margins, path, monkeypatch):
    monkeypatch.setattr(writer, "MARGINS", margins)
    rng, seen = random.Random(sum(margins)), Counter()
    for _ in range(50):
        game = well_game(rng, height=4, pieces=3)
        seen[answer := search(game, without=["wells"]).answer] += 1
        assert certified(game, path) == answer, game
    assert min(seen["yes"], seen["no"]) >= 12


def wrong_key():
    game = reduced("journal2004", "yes")
    return replace(game, pieces=game.pieces.replace("T", "Z"))


@pytest.mark.parametrize(
    ("game", "wells", "form"),
    [
        (lambda: replace(reduced("dhl2002", "yes"), k=119), False, set()),
        (lambda: reduced("two-pieces2024", "no"), False, {"boards"}),
        (lambda: reduced("dhl2002", "no"), True, {"window", "multisets"}),
        (lambda: reduced("dhl2002", "yes", "hard-drop"), True, {"window", "multisets"}),
        (lambda: reduced("temprano2015", "no", "srs"), True, {"window", "multisets"}),
        (wrong_key, True, {"window", "multisets", "boards"}),
        (lambda: reduced("journal2004", "yes", "20g"), True, {"window", "boards"}),
    ],
    ids=["counting", "plain", "wells", "hard-drop", "kicks", "ending", "exact"],
)
def test_each_form(game, wells, form):
    lines = lines_of(game())
    assert (lines[0]["structure"] is not None, kinds(lines)) == (wells, form)
    assert fault(game(), lines) is None


def test_a_winnable_game_with_wells_gets_a_play(path):
    assert certified(reduced("journal2004", "yes"), path) == "yes"
    assert certified(replace(reduced("journal2004", "no"), k=0), path) == "yes"


def test_the_file_depends_on_the_game_alone(path):
    game = reduced("temprano2015", "no")
    outcome = write_refutation(replace(game, name="other", labels=()), path)
    assert path.read_bytes() == packed(game)
    assert outcome.alive == check_refutation(game, path).alive


@pytest.mark.parametrize("name", ["temprano2015", "two-pieces2024"])
@pytest.mark.parametrize(
    ("limits", "sizes", "reason"),
    [
        ({"timeout": 0}, [], "timeout"),
        ({"memory": 1}, [], "memory"),
        ({}, ["MAX_BYTES"], "would unpack to more than"),
        ({}, ["MAX_LINE_BYTES"], "would have a line of over"),
    ],
)
def test_past_a_limit_nothing_is_written(name, limits, sizes, reason, path, monkeypatch):
    for size in sizes:
        monkeypatch.setattr(format, size, 500)
    path.write_text("earlier")
    outcome = write_refutation(reduced(name, "no"), path, **limits)
    assert outcome.answer == "unknown" and reason in outcome.reason
    assert path.read_text() == "earlier"


def test_a_path_that_cannot_be_written(tmp_path):
    with pytest.raises(InputError, match="is a directory"):
        write_refutation(reduced("two-pieces2024", "no"), tmp_path)
