import json

import toy

from reducer.tetris import game_from_dict


def test_one_game_per_line_and_good_instances_still_run(reducer_here):
    done = reducer_here(
        "reduce", "-", "--rules", "srs", stdin="13: 4 4 4 4 4 6\n1000000000: 300000000 300000000 400000000\n6: 2 2 2\n"
    )
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(record["scale"], game_from_dict(record).k, record["rules"]) for record in records] == [
        (2, 178, "srs"),
        (1, 58, "srs"),
    ]
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "line 2" in done.stderr and "the limit is" in done.stderr


def test_a_plug_in_that_fails(reducer_here, tmp_path):
    (tmp_path / "mine.py").write_text("def reduce(numbers, target):\n    print('hello')\n    return 1 // (target - 3)")
    raised = reducer_here("reduce", "-", "--reduction", "mine.py", stdin="1 1 1")
    assert (raised.returncode, raised.stdout) == (3, "")
    assert "mine.py, line 3: ZeroDivisionError" in raised.stderr
    malformed = reducer_here("reduce", "-", "--reduction", "mine.py", stdin="2 2 2")
    assert malformed.returncode == 1 and "malformed game" in malformed.stderr


def test_list(reducer_here):
    text = reducer_here("list").stdout
    assert "journal2004 (reconstruction)" in text and "20g" in text
    records = [json.loads(line) for line in reducer_here("list", "--json").stdout.splitlines()]
    assert [record["kind"] for record in records] == ["reduction"] * 6 + ["rules"] * 4


def test_a_plug_in_that_hangs_or_dies_costs_its_one_instance(reducer_here, tmp_path):
    plugin = toy.plugin(tmp_path, "if target == 3: stick()\nif target == 6: os._exit(1)")
    done = reducer_here("reduce", "-", "--reduction", plugin, "--timeout", 1, stdin="1 1 1\n2 2 2\n3 3 3")
    hung, died = done.stderr.splitlines()
    assert (done.returncode, done.stdout.count("\n")) == (3, 1)
    assert "line 1: timeout after 1 s" in hung and "line 2: the worker died" in died


def test_variants_go_into_the_game(reducer_here):
    options = "--reduction DHL2002 --rules 20G --entry ANYWHERE --loss before-clear --hold --scale Paper"
    record = json.loads(reducer_here("reduce", "-", *options.split(), stdin="1 1 1").stdout)
    fields = [record[name] for name in ("format", "reduction", "rules", "entry", "loss", "hold", "scale")]
    assert fields == ["reducer-game/2", "dhl2002", "20g", "anywhere", "before-clear", True, 4]


def test_skipped_instances_are_counted_and_are_no_fault(reducer_here, tmp_path):
    plugin = toy.plugin(tmp_path, after="DISTINCT = True")
    done = reducer_here("reduce", "-", "--reduction", plugin, stdin="1 1 1\n4 5 6\n2 2 2")
    assert (done.returncode, done.stdout.count("\n")) == (0, 1)
    assert "needs distinct numbers" in done.stderr and "2 instances skipped" in done.stderr
