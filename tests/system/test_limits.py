"""Limits that hold for a whole command, the stated sizes of files, and messages that name their cause."""

import functools
import gzip
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from reducer.board.router import Router
from reducer.errors import InputError, TooLarge
from reducer.partition import Instance, planted, prepare, read_instances, relaxation, solve
from reducer.partition.patterns import find_patterns
from reducer.reductions import reduce
from reducer.runs.workers import Job, Pool
from reducer.schemes import parse_scheme
from reducer.schemes.files import built_in_text
from reducer.search import search
from reducer.search.wells import cover
from reducer.system.budget import UNCHARGED, Budget, OutOfBudget
from reducer.tetris import Game
from reducer.tetris.rotation import find_rules

ROOT = Path(__file__).parents[2]
SCHEME = built_in_text("temprano2015")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a." * 20_000 + "a = 1", "nested too deeply"),
        ("[" + '"a".' * 20_000 + "a]", "nested too deeply"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a = " + "9" * 5000, "limit of 100 digits"),
        ("a = 0x" + "f" * 5000, "limit of 100 digits"),
        ("# note\n" * 20_000, "limit of 100,000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_toml_past_a_limit_is_refused_as_a_scheme_and_as_rules(tmp_path, text, cause):
    (path := tmp_path / "big.toml").write_text(text)
    for read in (lambda: parse_scheme(text), lambda: find_rules(str(path))):
        with pytest.raises(TooLarge, match=cause):
            read()


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ('[[queue]]\npieces = "I"\n' * 101, "limit is 100"),
        (f'[[gadget]]\nrows = [["{"#." * 101}", "4*T + 16"]]', "202 columns wide"),
        (f'[[queue]]\npieces = "{"I" * 5001}"', "limit is 5,000"),
    ],
    ids=["tables", "width", "pieces"],
)
def test_a_scheme_past_a_limit_is_refused(more, cause):
    with pytest.raises(TooLarge, match=cause):
        parse_scheme(f"{SCHEME}\n{more}")


def test_an_unknown_field_of_a_scheme_is_refused():
    with pytest.raises(InputError, match="unknown field 'goal'; choose from"):
        parse_scheme(SCHEME.replace("headroom", 'goal = "4*T"\nheadroom'))


def test_a_proof_that_unpacks_past_its_limit_is_refused(reducer, tmp_path):
    (tmp_path / "p.json.gz").write_bytes(gzip.compress(b'{"windows": [' + b"[0]," * 2**23 + b"0]}"))
    done = reducer("check", "dhl2002", "p.json.gz", "--memory", 500)
    assert done.returncode == 2 and "limit of 16 MB" in done.stderr


def test_a_limit_holds_for_code_that_never_checks():
    with pytest.raises(OutOfBudget, match=r"timeout after 0\.01 s"), Budget(0.01).enforced():
        while True:
            pass


@pytest.mark.parametrize("command", ["search g.json", "check g.json g.json", "explain --game g.json", "solve g.json"])
def test_memory_holds_while_a_file_is_read(reducer, tmp_path, command):
    (tmp_path / "g.json").write_text('{"rows": [' + '{"":0},' * 900_000 + "[]]}")
    done = reducer(*command.split(), "--memory", 100)
    assert done.returncode == 3 and "memory limit of 100 MB" in done.stderr


def test_compiling_is_charged_to_no_timeout():
    budget = Budget(1000)
    with UNCHARGED.spending():
        before = budget.elapsed
        sum(range(10**7))
        during = budget.elapsed
    assert budget.elapsed - before < during - before
    program = "from reducer.system.budget import UNCHARGED as u\nimport time\nwith u.spending(): time.sleep(4)"
    with Pool() as pool:
        assert pool.run(Job(functools.partial(exec, program), timeout=3)) is None


LOOP = """
from reducer.system.compiling import compiled

@compiled
def twice(number):
    return 2 * number

print(twice(21))
"""


def test_the_cache_is_used_and_a_damaged_or_missing_one_stops_nothing(tmp_path):
    (tmp_path / "loop.py").write_text(LOOP)

    def said(**settings):
        environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"} | settings
        done = subprocess.run(
            [sys.executable, "loop.py"], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.stdout == "42\n"
        return "compiling twice" in done.stderr, "cache cannot be used" in done.stderr

    assert [said(), said()] == [(True, False), (False, False)]
    for path in (tmp_path / "__pycache__").iterdir():
        path.write_bytes(b"damaged")
    assert said() == (True, True)
    shutil.rmtree(tmp_path / "__pycache__")
    (tmp_path / "__pycache__").touch()  # as good as read-only, even for root
    assert said(HOME="/dev/null", XDG_CACHE_HOME="/dev/null") == (True, True)
    assert sorted(os.listdir(tmp_path)) == ["__pycache__", "loop.py"]


def test_the_ilp_finds_a_cover_after_the_direct_solver_has_run():
    assert solve(Instance([5, 6, 5, 5, 5, 6]), method="ilp").answer == "yes"
    assert cover._by_ilp(Counter({1: 2, 2: 1}), {(1, 2): 1, (1,): 2}, 60, Budget()) == [(1, 2), (1,)]


def test_ctrl_c_in_the_covers_encoding_is_ctrl_c(monkeypatch):
    def interrupted(*_, **__):
        raise RuntimeError("Caught keyboard interrupt")

    monkeypatch.setattr("pysat.card.CardEnc.equals", interrupted)
    with pytest.raises(KeyboardInterrupt):
        cover._formula([(1,)], {1: 1})


def test_the_relaxation_goes_on_past_a_slice_of_iterations(monkeypatch):
    instance = next(planted(12, 200, seed=1))
    prepared = prepare(instance)
    monkeypatch.setattr(relaxation, "_ITERATIONS", 1)
    assert relaxation.Relaxation(prepared, find_patterns(prepared, Budget()), Budget()).search(5000).answer == "yes"


def test_an_engine_that_fails_gives_unknown(monkeypatch):
    monkeypatch.setattr("reducer.search.plain.Turns", lambda *_: 1 / 0)
    outcome = search(Game(width=4, height=4, rows=(), pieces="I", k=1), engine="plain")
    assert (outcome.answer, outcome.crashed) == ("unknown", True) and "ZeroDivisionError" in outcome.reason


def test_a_route_finder_that_finds_nothing_gives_no_no(monkeypatch):
    game = reduce(Instance([4, 4, 4]), "temprano2015")
    monkeypatch.setattr(Router, "route", lambda *_: None)
    assert search(game, engine="wells").answer != "no"


def test_an_unknown_says_what_to_do():
    outcome = search(reduce(Instance([5, 5, 5, 5, 5, 7]), "dhl2002"), timeout=1e-6)
    assert outcome.reason == "timeout after 1e-06 s; give it a longer --timeout"


def test_a_last_row_of_totals_is_skipped_with_a_warning(tmp_path, caplog):
    rows = ["name,target,n1,n2,n3", "Total,12,4,4,4", "second,15,5,5,5", "Total,27,9,9,9"]
    (path := tmp_path / "t.csv").write_text("\n".join(rows))
    assert [instance.target for instance in read_instances(path)] == [12, 15]
    assert "line 4: skipped as a total" in caplog.text


def test_a_no_break_space_in_toml_is_a_space(tmp_path):
    clean = ROOT / "examples/rules/jstris180.toml"
    (pasted := tmp_path / clean.name).write_text(clean.read_text().replace(" = ", "\u00a0=\u00a0"), encoding="utf-8")
    assert find_rules(str(pasted)).pieces == find_rules(str(clean)).pieces


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("verify --rules nokicks.properties", "a rule file is TOML"),
        ("show in.txt", "`reducer reduce` makes its game"),
        ("search in.json", "`reducer reduce` makes its game"),
        ("generate uniform --groups two", "whole number"),
        ("generate uniform --groups 2 --count 0", "--count must be at least 1"),
        ("verify --timeout soon", "--timeout must be a number in digits"),
    ],
)
def test_a_message_names_the_cause(reducer, tmp_path, command, cause):
    (tmp_path / "in.txt").write_text("12: 4 4 4")
    (tmp_path / "in.json").write_text(json.dumps({"numbers": [4, 4, 4]}))
    done = reducer(*command.split())
    assert done.returncode == 2 and cause in done.stderr and "Input should" not in done.stderr


def test_the_script_outside_its_environment_says_how_to_set_it_up():
    done = subprocess.run([sys.executable, "-S", ROOT / "scripts/verify_reduction.py"], capture_output=True, text=True)
    assert done.returncode == 2 and "make setup" in done.stderr and "Traceback" not in done.stderr
