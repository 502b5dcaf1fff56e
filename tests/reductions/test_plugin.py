import pickle
import textwrap

import known
import pytest

from reducer.check import check_play
from reducer.errors import InputError
from reducer.reductions import MalformedGame, ReductionFailed, beside, load_reduction, scale_factor, stack
from reducer.reductions.reduction import find_reduction
from reducer.tetris.play import ArrayPlay

GAME = "dict(width=4, height=6, rows=['#...', '###.'], pieces='J', k=2)"
RETURNS_GAME = f"def reduce(numbers, target):\n    return {GAME}\n"
ONES = [1, 1, 1], 3


@pytest.fixture
def plugin(tmp_path):
    def load(text, rules=None):
        (tmp_path / "mine.py").write_bytes(textwrap.dedent(text).encode())
        return load_reduction(tmp_path / "mine.py", rules)

    return load


def test_only_reduce_is_needed(plugin):
    reduction = plugin(RETURNS_GAME)
    assert reduction.reduce(*ONES).pieces == "J"
    assert (reduction.forward(*ONES, [[0, 1, 2]]), reduction.backward(*ONES, [])) == (None, None)
    assert plugin(RETURNS_GAME, "srs").reduce(*ONES).rules == "srs"


def test_numpy_values_iterators_and_strange_extra_fields_are_taken(plugin):
    changes = "dict(k=numpy.int64(2), rows=reversed(numpy.array(['###.', '#...'])), pieces=('J',), mine=object())"
    game = plugin(f"import numpy\ndef reduce(n, t):\n    return {GAME} | {changes}").reduce(*ONES)
    assert game == plugin(RETURNS_GAME).reduce(*ONES)


def test_target_multiple(plugin):
    assert scale_factor(plugin("TARGET_MULTIPLE = 10\n" + RETURNS_GAME), [2, 2, 2], 6) == 5


def test_a_file_as_people_save_it(plugin, tmp_path):
    (tmp_path / "neighbour_of_mine.py").write_text("SIZE = 1")
    head = "\ufeffimport dataclasses, neighbour_of_mine\n@dataclasses.dataclass\nclass A:\n    x: 'int'\n"
    tail = "if __name__ == '__main__':\n    raise SystemExit(1)"
    assert plugin((head + RETURNS_GAME + tail).replace("\n", "\r\n")).reduce(*ONES).k == 2


def test_it_travels_with_its_text(plugin, tmp_path):
    pickled = pickle.dumps(plugin(RETURNS_GAME))
    (tmp_path / "mine.py").unlink()
    assert pickle.loads(pickled).reduce(*ONES).k == 2


def test_it_cannot_spoil_the_output_or_the_numbers(plugin, capsys):
    numbers = [1, 1, 1]
    plugin(f"print('a')\ndef reduce(n, t):\n    print('b')\n    n.clear()\n    return {GAME}").reduce(numbers, 3)
    assert (tuple(capsys.readouterr()), numbers) == (("", "a\nb\n"), [1, 1, 1])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1", "defines no function reduce"),
        ("\ndef reduce(:", "line 2: SyntaxError"),
        ("import no_such_thing", "line 1: ModuleNotFoundError"),
        ("raise SystemExit", "line 1: SystemExit, in"),
        ("TARGET_MULTIPLE = 0\n" + RETURNS_GAME, "TARGET_MULTIPLE is 0"),
    ],
)
def test_a_file_that_cannot_be_loaded(plugin, text, message):
    with pytest.raises(InputError, match=message):
        plugin(text)


def test_finding_runs_nothing(tmp_path):
    (tmp_path / "mine.py").write_text("raise SystemExit")
    assert find_reduction(tmp_path / "mine.py").plugin.text == "raise SystemExit\n"


def test_a_raise_shows_the_files_own_line(plugin):
    reduction = plugin("import json\ndef helper():\n    return json.loads('')\ndef reduce(n, t):\n    return helper()")
    with pytest.raises(ReductionFailed, match=r"mine.py, line 3: JSONDecodeError: .*`return json.loads\(''\)`"):
        reduction.reduce(*ONES)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("None", "returned None, not"),
        (f"{GAME} | dict(rows=['#...', '##'])", "has 2 cells"),
        (f"{GAME} | dict(pieces='X')", "unknown piece"),
        (f"{GAME} | dict(k=2.5)", "k"),
        (f"Game(**{GAME} | dict(k=2.5))", "k"),
        (f"Game(**{GAME} | dict(rows=['####']))", "line 4: row 1 from the top .* is full"),
        ("stack('#. #')", "line 4: a gadget has rows of 1 and of 2 cells"),
        ("beside(stack('#'), stack('# #'))", "1 and 2 rows high"),
    ],
)
def test_a_malformed_game_is_reported_with_its_cause(plugin, value, cause):
    text = f"from reducer.tetris import Game\nfrom reducer.reductions import *\ndef reduce(n, t):\n    return {value}"
    with pytest.raises(MalformedGame, match=cause):
        plugin(text).reduce(*ONES)


def test_too_large_is_not_malformed(plugin):
    with pytest.raises(InputError, match="limit for a plug-in"):
        plugin("def reduce(n, t):\n    assert False").reduce([10**9] * 3, 3 * 10**9)
    with pytest.raises(InputError, match="the limit is"):
        plugin(f"def reduce(n, t):\n    return {GAME} | dict(height=10**9)").reduce(*ONES)
    with pytest.raises(InputError, match="the limit is"):
        plugin("from reducer.reductions import stack\ndef reduce(n, t):\n    stack(('#.', 10**12))").reduce(*ONES)


@pytest.mark.parametrize(
    "play", ["[[(1, 1), (2, 1), (3, 1), (3, 0)]]", "[{'moves': 'D A R D2'}]", "{'play': [{'moves': 'D A R D2'}]}"]
)
@pytest.mark.parametrize("rules", [None, "srs", "hard-drop"])
def test_forms_of_a_forward_map(plugin, play, rules):
    reduction = plugin(f"{RETURNS_GAME}def forward(n, t, groups):\n    return {play}", rules)
    assert check_play(reduction.reduce(*ONES), reduction.forward(*ONES, [[0, 1, 2]])).fault is None


def test_maps_that_return_nonsense(plugin):
    reduction = plugin(f"{RETURNS_GAME}forward = backward = lambda *arguments: 7")
    with pytest.raises(ReductionFailed, match="forward must return"):
        reduction.forward(*ONES, [[0, 1, 2]])
    with pytest.raises(ReductionFailed, match="backward must return"):
        reduction.backward(*ONES, [])


def test_gadgets():
    tower = stack("""
        ..
        .#
    """, ("#.", 2), (["##"], 0))  # fmt: skip
    assert beside(tower, stack((".", 4))) == ("...", ".#.", "#..", "#..")


def test_the_mirrored_example_has_working_maps():
    reduction, numbers = load_reduction(known.ROOT / "examples" / "mirrored_dhl2002.py"), [2] * 6
    replay = check_play(reduction.reduce(numbers, 6), reduction.forward(numbers, 6, ((0, 1, 3), (2, 4, 5))))
    assert replay.proves
    assert reduction.backward(numbers, 6, replay.cells) == ((0, 1, 3), (2, 4, 5))


def test_a_forward_map_may_yield_and_a_long_play_stays_in_arrays(plugin, monkeypatch):
    monkeypatch.setattr("reducer.tetris.play.LONG", 200)
    monkeypatch.setattr("reducer.reductions.plugin._LONGEST_LIST", 200)
    maps = """
def forward(numbers, target, groups):
    for y in range(250):
        yield [(x, y) for x in range(4)]
    assert target == 3, "too late"
def backward(numbers, target, cells):
    return [[len(cells), int(isinstance(cells, list))]]
"""
    reduction = plugin(RETURNS_GAME + maps)
    play = reduction.intended(*ONES, [[0, 1, 2]])
    assert isinstance(play, ArrayPlay) and play[249].cells == ((0, 249), (1, 249), (2, 249), (3, 249))
    assert [reduction.backward(*ONES, cells) for cells in (play.cells, play.cells[:9])] == [((250, 0),), ((9, 1),)]
    with pytest.raises(ReductionFailed, match="line 7: AssertionError: too late"):
        reduction.intended([2, 2, 2], 6, [[0, 1, 2]])
