import json
from fractions import Fraction
from pathlib import Path

import pytest

from reducer import InputError, schemes
from reducer.cli import run
from reducer.reductions import MalformedGame, load_reduction
from reducer.schemes import Affine, built_in, parse_scheme, read_scheme
from reducer.schemes.affine import parse_affine

TEXT = Path(schemes.__file__).with_name("temprano2015.toml").read_text()


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("3*T/2 + 5", Affine(5, 0, Fraction(3, 2))),
        ("4*(T + 3)", Affine(12, 0, 4)),
        (" 1.5 * T \N{MINUS SIGN} (s - a)*2", Affine(0, -2, Fraction(3, 2), 2)),
        ("-s + 0*T", Affine(0, -1)),
        ("0", Affine()),
    ],
)
def test_counts_are_read_and_written(text, value):
    assert parse_affine(text) == value == parse_affine(str(value))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("4*T + 16", "4*T + 15", "gadget 2 (shaft): unequal heights: it has 4*T + 15 rows, but gadget 1 has 4*T + 16"),
        ("T + 4", "s*T", "queue 3 (shaft): pieces, part 1: the count 's*T' is not affine: it multiplies s by T"),
        ("T + 4", "12/T", "is not affine: it divides by T"),
        ("T + 4", "T**2", "is not affine"),
        ("T + 4", "exit(1)", "is not affine"),
        ("T + 4", "4T", "cannot be read"),
        ("T + 4", "T/0", "divides by zero"),
        ("T + 4", "t + 4", "uses t"),
        ("T + 4", "a", "uses a"),
        ("T + 4", "T - 4", "is negative at T = 3, where it is -1"),
        ("T + 4", "T + 5000 - s", "is negative at s = 10000, T = 3"),
        ("T + 4", "100000 - T", "is negative at T = "),
        ("T + 4", "T/2", "is fractional at T = 3, where it is 3/2; set target_multiple"),
        ("T + 4", "(s + 1)/2", "is fractional at s = 2"),
        ('"a"', '"a/2"', "is fractional at T = 3, a = 1"),
        ('"a"', '"T + 900 - 3*a"', "is negative at T = "),
        ("headroom = 5", "headroom = -1", "headroom -1 is negative"),
        ("headroom = 5", "headroom = true", "headroom True must be a whole number"),
        ("headroom = 5", "", "headroom is missing"),
        ("headroom = 5", "headroom = ", "broken TOML: Invalid value (at line 6, column 12), in 'headroom = '"),
        ('copies = "s"', 'copys = "s"', "gadget 1 (bucket): unknown field 'copys'; did you mean copies?"),
        ('copies = "s"', "hold = true", "hold belongs at the top of the file"),
        ("each_number = true", "each_number = true\ncopies = 2", "both copies and each_number"),
        ("hard-drop", "soft", "rules is 'soft'; choose from"),
        ("#..#", "#..", "the row '#..' has 3 cells, but its first row has 4"),
        ("#..#", "#.x#", "holds 'x'"),
        ('"LZ"', '"LQ"', "'Q' is an unknown piece"),
        ('"LZ"', '["LZ"]', "part 3: it is ['LZ']"),
        ("scheme/1", "scheme/2", "its format is 'reducer-scheme/2'"),
    ],
)
def test_a_fault_has_its_place_and_cause(old, new, message):
    assert old in TEXT
    with pytest.raises(InputError) as error:
        parse_scheme(TEXT.replace(old, new), "mine.toml")
    assert str(error.value).startswith("mine.toml: ") and message in str(error.value) and "\n" not in str(error.value)


def test_a_count_need_only_hold_at_sizes_that_have_instances():
    assert parse_scheme(TEXT.replace("T + 4", "T - 3").replace('"a"', '"T - 2*a - 1"'))


def test_a_file_as_windows_saves_it(tmp_path):
    (tmp_path / "mine.TOML").write_bytes(b"\xef\xbb\xbf" + TEXT.replace("\n", "\r\n").encode())
    assert read_scheme(tmp_path / "mine.TOML") == built_in("temprano2015")
    games = [load_reduction(name).reduce([4, 4, 5], 13) for name in (tmp_path / "mine.TOML", "temprano2015")]
    assert games[0] == games[1]


def test_optional_fields_reach_the_game(tmp_path):
    fields = 'distinct = true\nentry = "anywhere"\nloss = "before-clear"\nhold = true\nk = "T"\nlimit = "4*T + 17"\n'
    (tmp_path / "mine.toml").write_text(fields + TEXT)
    reduction = load_reduction(tmp_path / "mine.toml")
    game = reduction.reduce([4, 5, 6], 15)
    assert (game.entry, game.loss, game.hold, game.k, game.limit) == ("anywhere", "before-clear", True, 15, 77)
    assert reduction.admits([4, 5, 6]) and not reduction.admits([5, 5, 5])
    with pytest.raises(InputError, match="needs distinct numbers"):
        reduction.reduce([5, 5, 5], 15)


def test_an_illegal_board_is_a_malformed_game(tmp_path):
    (tmp_path / "mine.toml").write_text(TEXT.replace('#.#"', '###"'))
    with pytest.raises(MalformedGame, match="is full"):
        load_reduction(tmp_path / "mine.toml").reduce([1, 1, 1], 3)


def test_a_huge_game_is_refused_before_it_is_built():
    with pytest.raises(InputError, match="the limit is"):
        load_reduction("temprano2015").reduce([10**12] * 3, 3 * 10**12)


def test_verify_takes_a_scheme(tmp_path, capsys):
    (tmp_path / "mine.toml").write_text(TEXT)
    (tmp_path / "one.txt").write_text("13: 4 4 4 4 4 6\n")
    assert run(["verify", str(tmp_path / "one.txt"), "--reduction", str(tmp_path / "mine.toml"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[0])["verdict"] == "agree"
