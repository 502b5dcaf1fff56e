import json

from reducer.tetris import game_from_dict


def test_one_game_per_line_and_good_instances_still_run(reducer):
    done = reducer(
        "reduce", "-", "--rules", "srs", stdin="13: 4 4 4 4 4 6\n1000000000: 300000000 300000000 400000000\n6: 2 2 2\n"
    )
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(record["scale"], game_from_dict(record).k, record["rules"]) for record in records] == [
        (2, 178, "srs"),
        (1, 58, "srs"),
    ]
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "line 2" in done.stderr and "the limit is" in done.stderr


def test_a_plug_in_that_fails(reducer, tmp_path):
    (tmp_path / "mine.py").write_text("def reduce(numbers, target):\n    print('hello')\n    return 1 // (target - 3)")
    raised = reducer("reduce", "-", "--reduction", "mine.py", stdin="1 1 1")
    assert (raised.returncode, raised.stdout) == (3, "")
    assert "mine.py, line 3: ZeroDivisionError" in raised.stderr
    malformed = reducer("reduce", "-", "--reduction", "mine.py", stdin="2 2 2")
    assert malformed.returncode == 1 and "malformed game" in malformed.stderr


def test_list(reducer):
    text = reducer("list").stdout
    assert "journal2004 (reconstruction)" in text and "20g" in text
    records = [json.loads(line) for line in reducer("list", "--json").stdout.splitlines()]
    assert [record["kind"] for record in records] == ["reduction"] * 6 + ["rules"] * 4
