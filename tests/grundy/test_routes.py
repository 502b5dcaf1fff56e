import json

import pytest

from reducer.errors import InputError
from reducer.grundy import compare_routes, read_comparison, routes, write_comparison


@pytest.fixture(scope="module")
def comparison():
    return compare_routes()


def test_the_routes_agree_and_the_control_is_caught(comparison):
    *checks, control = comparison.checks
    assert comparison.verdict == "agree"
    assert [(check.agreed, check.verdict) for check in checks] == [(n, "agree") for n in (36, 136, 49, 39_601)]
    assert control.control and control.mismatched and not control.failed
    assert (control.examples[0].position, control.examples[0].answers) == ("2x2", ("WIN", "LOSE"))
    assert comparison.table[4 - 2][2 - 2] == 1


def test_a_table_that_allows_strips_is_a_mismatch():
    comparison = compare_routes(allow_strips=True, table_up_to=10)
    assert comparison.verdict == "mismatch"
    assert [check.failed for check in comparison.checks] == [True, True, False, True, False]


def test_one_wrong_value_of_the_closed_form_is_found(monkeypatch):
    right = routes.closed_form
    monkeypatch.setattr(routes, "closed_form", lambda *sheet: right(*sheet) + (sheet == (17, 30)))
    comparison = compare_routes(table_up_to=30)
    assert comparison.verdict == "mismatch"
    assert [example.position for check in comparison.checks if check.failed for example in check.examples] == ["17x30"]


def test_a_control_that_is_not_caught_fails_the_comparison(monkeypatch):
    right = routes.cutting_table
    monkeypatch.setattr(routes, "cutting_table", lambda side, allow_strips: right(side))
    comparison = compare_routes(table_up_to=10)
    assert (comparison.verdict, comparison.checks[-1].summary) == ("mismatch", "CONTROL NOT CAUGHT")


def test_a_timeout_is_undecided_and_never_agreement():
    comparison = compare_routes(timeout=1e-9)
    assert comparison.verdict == "undecided"
    assert all(check.undecided and "timeout" in check.summary for check in comparison.checks)


@pytest.mark.parametrize("options", [{"minimax_up_to": 13}, {"minimax_up_to": 1}, {"table_up_to": 5001}])
def test_sizes_out_of_range_are_refused(options):
    with pytest.raises(InputError):
        compare_routes(**options)


def test_the_record_is_read_back_as_written(comparison, tmp_path):
    assert read_comparison(tmp_path) is None
    write_comparison(comparison, tmp_path / "new")
    assert read_comparison(tmp_path / "new") == comparison


@pytest.mark.parametrize(
    "damage", [{"format": "reducer-grundy/2"}, {"table": [[0, 1], [1]]}, {"table": [[10**9]]}, {"checks": [{}]}, None]
)
def test_a_damaged_record_is_bad_input(comparison, tmp_path, damage):
    path = write_comparison(comparison, tmp_path)
    text = path.read_text()
    path.write_text(json.dumps(json.loads(text) | damage) if damage else text[:100])
    with pytest.raises(InputError, match=r"grundy\.json: not a reducer-grundy/1 record"):
        read_comparison(tmp_path)
