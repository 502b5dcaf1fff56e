import json

from reducer.partition import format_instances, hard_yes


def lines(done):
    return [json.loads(line, parse_float=str) for line in done.stdout.splitlines()]


def test_groups_are_the_numbers_as_given(reducer):
    done = reducer("solve", "-", "--json", stdin="100: 25.0 36.6 38.4\n13: 4 4 4 4 4 6\n")
    yes, no = lines(done)
    assert (done.returncode, yes["groups"], len(yes["steps"])) == (0, [[25, "36.6", "38.4"]], 2)
    assert (no["name"], no["answer"], "groups" in no) == ("standard input, line 2", "no", False)


def test_each_bad_input_is_one_line_and_the_rest_still_runs(reducer, tmp_path):
    (tmp_path / "empty.txt").touch()
    (tmp_path / "broken.json").write_text('{"numbers": [')
    text = "13: 4 4 4 4\n14: 4 4 5\n10: 1 1 1 5 6 6\n3000000000: 999999999 1000000000 1000000001\n"
    done = reducer("solve", "empty.txt", "gone.txt", "broken.json", "-", stdin=text)
    causes = ["empty", "no such file", "broken JSON", "line 1: the count", "line 2: the numbers sum", "out of bounds"]
    assert [cause in line for cause, line in zip(causes, done.stderr.splitlines(), strict=True)] == [True] * 6
    assert (done.returncode, "line 4: yes" in done.stdout) == (2, True)


def test_an_unexpected_answer_is_a_mismatch_and_names_stay_text(reducer):
    done = reducer("solve", "-", stdin='{"name": "a\\u001b[2J", "numbers": [4, 4, 5], "expected": "no"}')
    assert (done.returncode, "MISMATCH" in done.stdout, "\x1b" in done.stdout) == (1, True, False)


def test_a_timeout_is_unknown_and_the_rest_still_runs(reducer):
    text = "".join(format_instances(hard_yes(100), "text")) + "4 4 5"
    done = reducer("solve", "-", "--method", "sat", "--timeout", "0.5", "--json", stdin=text)
    assert (done.returncode, [line["answer"] for line in lines(done)]) == (3, ["unknown", "yes"])


def test_a_certificate_can_be_checked_again(reducer, tmp_path):
    (tmp_path / "in.csv").write_text("name,numbers\nyes,4 4 4 4 5 5\nno,4 4 4 4 4 6\n")
    assert lines(reducer("solve", "in.csv", "--certificate", "c", "--json"))[1]["certified"]
    assert sorted(path.name for path in (tmp_path / "c").iterdir()) == ["no.cnf", "no.drat"]
    done = reducer("check-drat", "in.csv", "c/no.cnf")
    assert (done.returncode, done.stdout) == (0, "no: NO, proved\n")
    done = reducer("check-drat", "-", "c/no.cnf", stdin="4 4 4 4 5 5")
    assert (done.returncode, "not proved" in done.stdout) == (1, True)
