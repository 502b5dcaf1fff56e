import json
import random
from dataclasses import replace

import known
import pytest
from diagnosed import game_of, mirrored, path

from reducer.check import check_play
from reducer.diagnosis.basins import counted_top
from reducer.diagnosis.explanation import examine, explanation_to_dict
from reducer.draw.causes import region_lines
from reducer.search import search
from reducer.tetris import Game, Placement

YES = [5, 6, 5, 5, 5, 6]
EXAMPLES = sorted(
    file.stem for folder in ("broken", "drafts") for file in (known.ROOT / "examples" / folder).glob("*.*")
)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_example_has_its_buckets_and_each_cell_one_region(name):
    found = examine(game_of(name, YES), YES)
    game, layout = found.game, found.layout
    assert len(layout.buckets) == 2 and len({bucket.cells for bucket in layout.buckets}) == 1
    rows = game.rows[::-1][: counted_top(game)]
    assert all((cell == ".") == bool(layout.at(x, y)) for y, row in enumerate(rows) for x, cell in enumerate(row))
    assert sum(share.pieces for share in layout.shares) == len(game.pieces)


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("numbers", [YES[:3], YES], ids=["s = 1", "s = 2"])
@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("dhl2002", "key"),
        ("temprano2015", "shaft"),
        ("stacked", "shaft"),
        ("t_spin_lock", "key"),
        ("journal2004", "key"),
    ],
)
def test_a_finished_construction_adds_up_and_holds_its_rows(name, key, numbers, flip):
    game = game_of(name, numbers)
    found = examine(mirrored(game)[0] if flip and game.rules != "srs" else game)
    assert found.spare_cells == 0 and not found.miscounts and not any(share.excess for share in found.layout.shares)
    assert found.first_clear.piece == 1 + next(label.start for label in game.labels if label.text == key)
    assert bool(found.leaks) == (name == "stacked")


@pytest.mark.parametrize(
    ("name", "spare"),
    [("first_draft", 28), ("goal_one_lower", 7), ("tall_bucket", -46), ("sealed_survival", 0), ("deep_bucket", None)],
)
def test_spare_cells(name, spare):
    assert explanation_to_dict(examine(game_of(name, YES)))["spare_cells"] == spare


def test_without_a_lock_a_row_clears_at_once():
    game = game_of("no_lock", YES)
    clear = examine(game).first_clear
    assert clear.piece == 2 and [bool(rows) for rows in check_play(game, clear.play).cleared] == [False, True]


def test_the_placement_by_which_a_lock_leaks_is_legal():
    game = game_of("leaky_lid", YES)
    (leak,) = examine(game).leaks
    assert (leak.index, leak.share.names) == (0, ["key", "shaft"]) and min(leak.cells)[0] > 6
    assert check_play(game, (Placement(leak.cells),)).cells == (leak.cells,)


def test_no_win_clears_a_row_before_the_first_clear():
    rng, wins = random.Random(7), 0
    for _ in range(150):
        width, gaps = rng.randint(4, 6), rng.randint(1, 3)
        rows = ["".join(rng.sample("." * gaps + "#" * (width - gaps), width)) for _ in range(rng.randint(0, 3))]
        game = Game(width=width, height=7, rows=rows, pieces="".join(rng.choices("IOTJLSZ", k=3)), k=rng.randint(1, 2))
        game = replace(
            game, rules=rng.choice(["srs", "hard-drop"]), hold=rng.random() < 0.3, limit=rng.choice([None, 3])
        )
        clear, outcome = examine(game).first_clear, search(game, engine="plain")
        if outcome.play:
            wins += 1
            cleared = check_play(game, outcome.play).cleared
            assert clear.piece <= 1 + [bool(rows) for rows in cleared].index(True), game
        assert clear.play is None or check_play(game, clear.play).cleared[len(clear.play) - 1]
    assert wins > 30


def test_a_tall_board_is_drawn_in_a_few_lines():
    found = examine(game_of("dhl2002", [400] * 6))
    assert len(list(region_lines(found.game, found.layout))) < 30


def test_the_command_explains_a_game_without_wells(reducer_here):
    game = {"width": 4, "height": 6, "rows": ["#...", "###."], "pieces": "JO", "k": 2}
    done = reducer_here("explain", "--game", "-", "--json", "--hold", stdin=json.dumps(game))
    record = json.loads(done.stdout)
    assert (done.returncode, record["spare_cells"], record["hold"], record["nodes"]) == (0, 4, True, [])
    assert [region["cells"] for region in record["regions"]] == [4]


def test_the_command_says_the_rest_when_the_automaton_meets_a_limit(reducer_here):
    done = reducer_here("explain", "--reduction", path("stacked"), "--timeout", 1.5)
    assert done.returncode == 3 and "#AA#" in done.stdout and "No automaton: timeout" in done.stdout


def test_the_command_ends_when_a_plug_in_hangs_and_writes_over_no_input(reducer_here, tmp_path):
    (tmp_path / "mine.py").write_text("def reduce(numbers, target):\n    while True: pass\n")
    done = reducer_here("explain", "--reduction", "mine.py", "--timeout", 0.5)
    assert done.returncode == 3 and "timeout" in done.stderr
    (tmp_path / "mine.tex").symlink_to("mine.py")
    assert reducer_here("explain", "--reduction", "mine.py", "--out", "mine.tex").returncode == 2


def test_a_shaft_with_as_many_cells_as_a_bucket_is_no_bucket():
    layout = examine(game_of("padded", [77, 85, 91, 91, 124, 128])).layout
    assert [region.cells for region in layout.regions] == [3616, 3616, 7228, 3616] and len(layout.buckets) == 2
