"""A file that is no refutation gets one line that says why."""

import gzip
import pickle
import tracemalloc

import pytest
from refutations import lines_of, packed, reduced, text_of

from reducer.check import check_refutation
from reducer.errors import InputError
from reducer.formats.refutation import MAX_PICTURE, is_refutation
from reducer.system.budget import OutOfBudget


@pytest.fixture
def game():
    return reduced("temprano2015", "no")


@pytest.fixture
def check(game, tmp_path):
    def call(data, **limits):
        (tmp_path / "file").write_bytes(data)
        return check_refutation(game, tmp_path / "file", **limits)

    return call


def refused(check, data, cause):
    with pytest.raises(InputError, match=cause) as error:
        check(data)
    assert "file: " in str(error.value) and "\n" not in str(error.value) and len(str(error.value)) < 500


def test_packed_or_unpacked_and_saved_by_an_editor(game, check):
    text = gzip.decompress(packed(game))
    reordered = text_of(dict(reversed(line.items())) for line in lines_of(game))
    for data in (
        packed(game),
        text,
        reordered,
        text.replace(b"\n", b"\r\n"),
        text.rstrip(),
        text.replace(b'"format":', b'"format" : '),
        b"\xef\xbb\xbf" + text + b"\n",
    ):
        assert is_refutation(data) and check(data).proves


def test_cut_short_anywhere(game, check):
    data = packed(game)
    for length in (*range(2, len(data), 97), len(data) - 1):
        refused(check, data[:length], "cut short or damaged")
    refused(check, gzip.compress(gzip.decompress(data)[:-10]), r"line \d+: not a line of a refutation: .*truncated")


def test_damaged_anywhere(game, check):
    data = packed(game)
    for index in range(10, len(data), 101):
        refused(check, data[:index] + bytes([data[index] ^ 0x55]) + data[index + 1 :], "cut short or damaged")


def test_a_bomb_is_not_unpacked(check):
    refused(check, gzip.compress(bytes(2**20)) * 20_000, "line 1: longer than the limit of 16 MB")
    refused(check, gzip.compress(bytes(2**20) + b"\n") * 20_000, "unpacks to more than the limit of 256 MB")


def test_past_the_size_limits(game, check, monkeypatch):
    header = text_of(lines_of(game)[:1])
    refused(check, gzip.compress(header + b"[" * 2**25 + b"\n", 1), "line 2: longer than the limit of 16 MB")
    monkeypatch.setattr("reducer.system.records.MAX_FILE_BYTES", 100)
    refused(check, packed(game), "larger than the limit")


WINDOW = {"type": "window", "letter": "O", "picture": "** ** ", "leaks": False, "split": None}


@pytest.mark.parametrize(
    "line",
    [
        [],
        {"type": "eval", "code": "1"},
        WINDOW | {"letter": "IJ"},
        WINDOW | {"picture": ""},
        WINDOW | {"picture": " "},
        WINDOW | {"picture": "**"},
        WINDOW | {"picture": "é* "},
        WINDOW | {"picture": "." * MAX_PICTURE + " "},
    ],
)
def test_a_malformed_line(game, check, line):
    refused(check, text_of([*lines_of(game)[:4], line]), "line 5: not a line of a refutation")


def test_a_split_nested_without_end(game, check):
    line = text_of([WINDOW]).replace(b"null}", b'{"cell":[0,0],"cases":[[[],' * 100_000)
    refused(check, text_of(lines_of(game)[:4]) + line, "line 5: not a line of a refutation")


@pytest.mark.parametrize("change", [{"lookahead": 30}, {"margins": [-1]}, {"margins": [2] * 1000}, {"radius": 2**40}])
def test_settings_that_would_never_finish(game, check, change):
    *opening, sight = lines_of(game)[:4]
    refused(check, text_of([*opening, sight | change]), "line 4: not a line")


def test_a_long_file_is_held_a_line_at_a_time(game, check):
    """Its SAT proof has 32 MB of comments."""
    lines = lines_of(game)
    next(line for line in lines if "parts" in line)["parts"] += 128
    comments = gzip.compress(text_of([{"drat": "c" + " " * 2**18 + "\n"}])) * 128
    data = gzip.compress(text_of(lines[:-1])) + comments + gzip.compress(text_of(lines[-1:]))
    assert check(packed(game)).proves
    tracemalloc.start()
    try:
        assert check(data).proves and tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()


def test_a_packed_play_is_no_refutation():
    assert not is_refutation(gzip.compress(b'{"format": "reducer-play/1", "play": []}'))


def test_another_version_or_none(check):
    refused(check, text_of([{"format": "reducer-refutation/3", "game": 1}]), "the format is 'reducer-refutation/3'")
    refused(check, gzip.compress(b""), "empty")
    refused(check, gzip.compress(b"\xff\xfe"), "line 1")


def test_nothing_in_a_file_is_run(check, tmp_path):
    class Trap:
        def __reduce__(self):
            return open, (str(tmp_path / "sprung"), "w")

    refused(check, gzip.compress(pickle.dumps(Trap())), "line 1")
    assert not (tmp_path / "sprung").exists()


def test_a_missing_file(game, tmp_path):
    with pytest.raises(InputError, match="no such file"):
        check_refutation(game, tmp_path / "missing")


@pytest.mark.parametrize("limit", [{"timeout": 0}, {"memory": 1}])
def test_running_out_is_neither_verdict(game, check, limit):
    with pytest.raises(OutOfBudget):
        check(packed(game), **limit)
