"""The replay's board and moves against a model that keeps a set of cells and makes one step at a time."""

import math
import random
import subprocess
import sys
from dataclasses import replace

import pytest
from variant_games import KINDS, variant

from reducer.check import check_play
from reducer.check.play import replay
from reducer.system.budget import Budget, OutOfBudget
from reducer.system.compiling import Patience
from reducer.tetris import Game, Placement
from reducer.tetris.play import ArrayPlay, joined

SLIDES, TURNS = {"L": (-1, 0), "R": (1, 0), "D": (0, -1)}, {"C": 1, "F": 2, "A": 3}


class Model:
    def __init__(self, game):
        self.game, self.rules = game, game.rule_set
        self.filled = {(x, y) for y, row in enumerate(game.rows[::-1]) for x, cell in enumerate(row) if cell == "#"}

    def cells(self, letter, x, y, o):
        return tuple(sorted((x + u, y + v) for u, v in self.rules.pieces[letter].shapes[o]))

    def fits(self, *piece):
        width, height = self.game.width, self.game.height
        return all(0 <= x < width and 0 <= y < height and (x, y) not in self.filled for x, y in self.cells(*piece))

    def fallen(self, letter, x, y, o):
        while self.fits(letter, x, y - 1, o):
            y -= 1
        return letter, x, y, o

    def enter(self, letter, x, o):
        piece = letter, x, self.game.height - 1 - max(v for _, v in self.rules.pieces[letter].shapes[o]), o
        return self.fits(*piece) and (piece if self.rules.movement == "free" else self.fallen(*piece))

    def move(self, piece, move):
        letter, x, y, o = piece
        end = (o + TURNS.get(move, 0)) % 4
        for u, v in [SLIDES[move]] if move in SLIDES else self.rules.pieces[letter].kicks.get((o, end), ()):
            if self.fits(*(moved := (letter, x + u, y + v, end))):
                return self.fallen(*moved) if self.rules.movement == "fall" else moved
        return None

    def fix(self, cells):
        self.filled |= set(cells)
        full = sorted({y for _, y in cells if all((x, y) in self.filled for x in range(self.game.width))})
        self.filled = {(x, y - sum(row < y for row in full)) for x, y in self.filled if y not in full}
        return tuple(full)


def wander(rng, model, letter):
    """A random legal entry, and some that are illegal by one move. The first is None if the piece cannot enter."""
    rules, centre, wrong = model.rules, (model.game.width // 2 - 1, 0), []
    picks = rules.entry == "anywhere" or rules.movement == "drop"
    start = (rng.randrange(model.game.width), rng.randrange(len(rules.pieces[letter].shapes))) if picks else centre
    words = [f"@{start[0]}:{start[1]}"] * picks
    piece = model.enter(letter, *start)
    if not piece or not (rules.entry == "anywhere" or model.enter(letter, *centre)):
        return None, [" ".join(words)]
    for move in [*rng.choices("LRDDCAF", k=rng.randrange(7)), "D"] * (rules.movement != "drop"):
        wanted, made = rng.choice([1, 2, 3, 99 if move in SLIDES else 1]), 0
        while made < wanted and (moved := model.move(piece, move)):
            piece, made = moved, made + 1
        if made < wanted:
            wrong.append(" ".join([*words, f"{move}{made + 1}"]))
        words.append(f"{move}{made}")
    if (rest := model.fallen(*piece)) != piece:
        wrong.append(" ".join(words))
        words.append(f"D{piece[2] - rest[2]}")
    return (model.cells(*rest), " ".join(words)), wrong


def random_play(rng, kind):
    """A game with long shafts, lids and nearly full rows; legal entries; and wrong trajectories for the one after."""
    width, rows = rng.choice([3, 4, 4, 5, 6]), []
    for _ in range(rng.randint(0, 4)):
        holes = set(rng.sample(range(width), rng.randint(1, width - 1)))
        rows += ["".join("#."[x in holes] for x in range(width))] * rng.choice([1, 2, 20])
    rows, letters = ["." * width] * rng.randint(0, 1) + rows, "".join(rng.choices("IIIJLOOSTZ", k=25))
    game = Game(width=width, height=len(rows) + rng.randint(2, 12), rows=rows, pieces=letters, k=0)
    model, entries, wrong = Model(game := variant(rng, kind).apply(game)), [], []
    for letter in letters:
        tries = [wander(rng, model, letter) for _ in range(4)]
        wrong += [(len(entries), moves) for moves in tries[0][1][:1]]
        if not (legal := [entry for entry, _ in tries if entry]):
            break
        cells, moves = min(legal, key=lambda entry: sum(y for _, y in entry[0]))
        entries.append((cells, moves, model.fix(cells), len({y for _, y in model.filled})))
    return game, entries, wrong


def followed(game, entries, trajectories):
    """The trajectories come as advice, since under hard-drop a play cannot give them."""
    play = [Placement(cells) for cells, *_ in entries] + [Placement(((0, 0),) * 4)] * (len(trajectories) - len(entries))
    return replay(game, tuple(play), lambda *_: (trajectories, ""), Budget())


@pytest.mark.parametrize("kind", KINDS)
def test_a_replay_agrees_with_the_model(kind):
    rng, cleared = random.Random(kind), 0
    for _ in range(40):
        game, entries, wrong = random_play(rng, kind)
        trajectories = [moves for _, moves, _, _ in entries]
        found = followed(game, entries, trajectories)
        assert (found.fault, found.cleared) == (None, tuple(rows for _, _, rows, _ in entries)), game
        cleared += found.score
        for count, moves in rng.sample(wrong, min(3, len(wrong))):
            found = followed(game, entries[:count], [*trajectories[:count], moves])
            assert len(found.cells) == count and "but its cells" not in found.fault, (game, moves)
        limit = sum("#" in row for row in game.rows) + 1
        survived = next((n for n, (*_, stack) in enumerate(entries) if stack > limit), len(entries))
        assert followed(replace(game, limit=limit, objective="pieces"), entries, trajectories).score == survived
    assert cleared > 40


def test_the_router_and_the_replay_do_the_same_when_compiled(monkeypatch):
    rng = random.Random(1)
    plays = [random_play(rng, kind)[:2] for kind in KINDS * 15]
    for module in ("tetris.play", "board.guide", "board.router", "check.trajectory"):
        monkeypatch.setattr(f"reducer.{module}.LONG", 1)
    monkeypatch.setattr("reducer.check.play._SMALL", 0)
    for game, entries in (each for each in plays if 2 < len(each[1]) < 25):
        play = joined([tuple(Placement(cells) for cells, *_ in entries)])
        found = check_play(game, play)
        done = found.completed(play)
        assert isinstance(done, ArrayPlay) and check_play(game, done).proves
        assert (found.fault, found.cleared) == (None, tuple(rows for _, _, rows, _ in entries)), game
        again = check_play(game, play + play[-1:])
        assert again.cells[: len(play)] == found.cells and (entries[-1][2] or again.fault)
        if done.moves is not None:
            moved = replace(done[-1], cells=tuple((x + 1, y) for x, y in done[-1].cells))
            assert "but its cells are" in check_play(game, joined([done[:-1], (moved,)])).fault


def test_a_long_trajectory_stops_with_the_budget():
    game = Game(width=4, height=8, rows=(), pieces="O", k=0)
    with pytest.raises(OutOfBudget):
        check_play(game, (Placement(moves="L R " * 1000 + "D6"),), timeout=0)


def test_a_short_play_loads_neither_numba_nor_numpy():
    program = """
import sys
from reducer.check import check_play
from reducer.reductions import load_reduction
reduction, numbers = load_reduction("dhl2002"), [5, 6, 5]
assert check_play(reduction.reduce(numbers, 16), reduction.forward(numbers, 16, [[0, 1, 2]])).proves
assert not {"numba", "numpy"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True)


def test_short_plays_are_judged_alike_once_a_process_has_lost_patience(monkeypatch):
    rng = random.Random(2)
    plays = [random_play(rng, kind)[:2] for kind in KINDS * 10]
    plays = [(game, tuple(Placement(cells) for cells, *_ in entries)) for game, entries in plays]
    plays += [(game, play[::-1]) for game, play in plays]
    plays += [
        (game, (Placement(((far, far), (far, -far), (0, 0), (1, far))),)) for game, _ in plays[:9] for far in (9, 2**30)
    ]
    monkeypatch.setattr("reducer.check.play._SMALL", 0)
    monkeypatch.setattr("reducer.board.router._FEW_CELLS", 0)
    rulings = []
    for seconds in (math.inf, 0):
        for module in ("board.router", "check.trajectory"):
            monkeypatch.setattr(f"reducer.{module}._PATIENCE", Patience(seconds))
        rulings.append([check_play(game, play) for game, play in plays])
    assert rulings[0] == rulings[1] and {ruling.proves for ruling in rulings[0]} == {True, False}
