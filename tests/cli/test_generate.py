import json

import pytest

from reducer.cli import run
from reducer.partition import format_instances, hard_no


def test_the_same_seed_gives_the_same_bytes_in_another_process(reducer):
    done = reducer("generate", "hard-no", "--groups", 10, "--count", 2, "--seed", 7)
    assert done.stdout == "".join(format_instances(hard_no(10, count=2, seed=7)))
    origin = json.loads(done.stdout.splitlines()[1])["origin"]
    assert origin == {"kind": "hard-no", "groups": 10, "target": 500, "seed": 7, "index": 2}


@pytest.mark.parametrize(
    ("arguments", "count"),
    [
        ("all", 977),
        ("all --target 13", 2),
        ("all --count 5", 5),
        ("pairs", 2),
        ("Pair --distinct", 2),
        ("all --distinct --count 9", 9),
        ("uniform --count 3 --to csv", 4),
    ],
)
def test_how_many_lines(capsys, arguments, count):
    assert run(["generate", *arguments.split(), "--groups", "2"]) == 0
    assert len(capsys.readouterr().out.splitlines()) == count


@pytest.mark.parametrize(
    ("arguments", "code"),
    [("easy", 2), ("planted --target 8", 2), ("planted --to xml", 2), ("hard-no --timeout 0.000001", 3)],
)
def test_a_failure_is_one_line(capsys, arguments, code):
    assert run(["generate", *arguments.split(), "--groups", "20"]) == code
    said = capsys.readouterr()
    assert (said.out, len(said.err.splitlines())) == ("", 1)


def test_convert(capsys, tmp_path):
    assert run(["generate", "all", "--groups", "2", "--target", "13", "--to", "bpplib", "--out", str(tmp_path)]) == 0
    assert run(["convert", str(tmp_path), "--to", "text"]) == 0
    assert capsys.readouterr().out == "13: 4 4 4 4 4 6\n13: 4 4 4 4 5 5\n"


def test_lists_make_every_combination_and_one_that_fails_costs_one_line(capsys):
    assert run(["generate", "planted,pairs", "--groups", "1..3:2", "--groups", "2", "--count", "2"]) == 2
    said = capsys.readouterr()
    made = [(record["origin"]["kind"], record["origin"]["groups"]) for record in map(json.loads, said.out.splitlines())]
    assert made == [("planted", s) for s in (1, 1, 3, 3, 2, 2)] + [("pair", 3)] * 4 + [("pair", 2)] * 4
    assert said.err.startswith("reducer: pairs with s = 1: ") and said.err.count("\n") == 1


def test_a_file_that_already_holds_the_instance_is_no_obstacle(reducer_here, tmp_path):
    command = ("generate", "planted", "--groups", 2, "--count", 2, "--out", "d")
    assert reducer_here(*command).returncode == 0
    first, second = sorted((tmp_path / "d").glob("*.json"))
    text = second.read_text()
    for path in (tmp_path / "d/.reducer-digests", second):
        path.unlink()
    done = reducer_here(*command)
    assert (done.returncode, second.read_text()) == (0, text) and "wrote 1 file to d; 1 already there" in done.stderr
    first.write_text(text)
    assert reducer_here(*command).returncode == 2 and first.read_text() == text
