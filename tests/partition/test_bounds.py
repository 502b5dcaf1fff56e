"""Numbers outside T/4 < a < T/2: shifted into the bounds, unless they were given as bin packing."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reducer.cli import run
from reducer.errors import InputError
from reducer.partition import Instance, check_groups, prepare, read_instances, solve
from reducer.partition.read import plain
from reducer.verify import Options, compare

TEXTBOOK = [20, 23, 25, 30, 49, 45, 27, 30, 30, 40, 22, 19]
ONLY_IN_BINS = [1, 1, 1, 3, 3, 3]


@given(st.lists(st.integers(1, 12), min_size=6, max_size=6).filter(lambda numbers: sum(numbers) % 2 == 0))
def test_the_least_constant_is_added_and_the_triples_stay(numbers):
    instance = Instance(numbers)
    prepared, target = prepare(instance), instance.target
    least = next(c for c in itertools.count() if all(2 * (a + c) < target + 3 * c < 4 * (a + c) for a in numbers))
    assert (prepared.numbers, prepared.target) == (tuple(a + least for a in numbers), target + 3 * least)
    assert len(prepared.steps) == (least > 0)
    has_triples = any(sum(triple) == target for triple in itertools.combinations(numbers, 3))
    assert solve(instance).answer == ("yes" if has_triples else "no")


def test_both_routes_answer_the_question_about_triples():
    result = compare(Instance(ONLY_IN_BINS), Options(reduction="temprano2015"))
    assert (result.verdict, result.tetris.answer, result.certified) == ("agree", "no", True)
    assert result.steps == ("added 3 to each number and 9 to T, so that T/4 < a < T/2",)
    assert solve(Instance(ONLY_IN_BINS), allow_out_of_bounds=True).answer == "yes"
    assert check_groups(ONLY_IN_BINS, 6, [[0, 1, 2, 3], [4, 5]], triples=True) == "group 1 is not a triple"


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_the_textbook_instance_in_a_row_or_a_column(tmp_path, separator):
    (tmp_path / "in.txt").write_text(separator.join(map(str, TEXTBOOK)))
    (instance,) = read_instances(tmp_path / "in.txt")
    assert [sum(TEXTBOOK[index] for index in group) for group in solve(instance).groups] == [90] * 4


@pytest.mark.parametrize(
    "text",
    [
        "6\n6\n1\n1\n1\n3\n3\n3\n",
        "2\n6\n1 3\n3 3\n",
        "1\nname\n6 6 2\n1\n1\n1\n3\n3\n3\n",
        "capacity,sizes\n6,1 1 1 3 3 3\n",
        '{"capacity": 6, "items": [1, 1, 1, 3, 3, 3]}',
    ],
)
def test_bin_packing_outside_the_bounds_stays_refused_even_once_converted(tmp_path, capsys, text):
    (path := tmp_path / "in.txt").write_text(text)
    assert run(["convert", str(path), "--to", "text"]) == 2 and run(["convert", str(path)]) == 0
    (converted := tmp_path / "in.json").write_text(capsys.readouterr().out)
    for (instance,) in map(read_instances, (path, converted)):
        with pytest.raises(InputError, match="out of bounds"):
            solve(instance)
        assert solve(instance, allow_out_of_bounds=True).answer == "yes"


def test_a_bin_packing_file_with_a_wrong_count_is_no_column_of_numbers(tmp_path):
    (tmp_path / "in.txt").write_text("6\n10\n3\n3\n4\n4\n")
    (fault,) = read_instances(tmp_path / "in.txt")
    assert "the count is 6, but 4 sizes follow" in str(fault)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("in.json", '{"numbers": [' + "[]," * 1_100_000 + "[]]}", "2,000,000 values"),
        ("in.csv", "name,numbers\n" + "," * 20_000_001, "20,000,000 characters"),
    ],
    ids=["values", "line"],
)
def test_what_would_take_gigabytes_to_parse_is_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    (fault,) = read_instances(tmp_path / name)
    assert cause in str(fault)


def test_the_limit_on_values_is_for_one_record_or_list(tmp_path, monkeypatch):
    monkeypatch.setattr(plain, "MAX_VALUES", 20)
    lines = ['{"numbers": [1, 1, 1]}'] * 9
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    (tmp_path / "b.json").write_text("[\n" + ",\n".join(lines) + "]")
    assert [type(item).__name__ for item in read_instances(tmp_path)] == ["Instance"] * 9 + ["TooLarge"]
