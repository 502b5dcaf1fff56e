import csv
import json
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest

from reducer.cli import run
from reducer.draw.grundy import stored_heat_map
from reducer.draw.plots import Drawing
from reducer.grundy import classics, cutting_table, read_comparison


@pytest.fixture
def sg(capsys, tmp_path, monkeypatch):
    """Run `reducer sg` in this process: the exit code, standard output and standard error."""
    monkeypatch.chdir(tmp_path)
    return lambda command: (run(["sg", *command.split()]), *capsys.readouterr())


def test_cutting_solves_poj_2311(reducer):
    done = reducer("sg", "cutting", stdin=f"2 2\n3 2\n4 2\n1 1\n1 9\n{10**18} {10**18}\n3 {34 * 10**16 + 7}")
    assert (done.returncode, done.stdout, done.stderr) == (0, "LOSE\nLOSE\nWIN\nLOSE\nWIN\nWIN\nLOSE\n", "")


def test_cutting_names_a_bad_line_and_answers_the_rest(reducer):
    done = reducer("sg", "cutting", stdin="2 2\n-3 2\n4 2\n")
    assert (done.returncode, done.stdout) == (2, "LOSE\nWIN\n")
    assert done.stderr == "reducer: standard input, line 2: a side must be at least 1, not -3\n"


def test_cutting_as_json_gives_a_cut(sg, tmp_path):
    (tmp_path / "in.txt").write_text("4 2\n")
    expected = {"width": 4, "height": 2, "outcome": "WIN", "value": 1, "cut": [[2, 2], [2, 2]]}
    assert json.loads(sg("cutting in.txt --json")[1]) == expected


def test_verify_stores_a_comparison_that_can_be_drawn(sg, tmp_path):
    code, out, _ = sg("verify --out run")
    assert (code, out.count("agree\n"), out.count("control caught")) == (0, 4, 1)
    stored_heat_map(read_comparison(tmp_path / "run"), drawing := Drawing())
    assert ElementTree.fromstring(drawing.svg).find(".//{*}image") is not None


def test_verify_adds_its_comparison_to_the_report_of_a_tetris_run(sg, tmp_path):
    (tmp_path / "one.txt").write_text("12: 4 4 4\n")
    assert run(["verify", "one.txt", "--jobs", "1", "--out", "run"]) == 0
    assert "control caught" not in (tmp_path / "run" / "report.html").read_text()
    assert sg("verify --table-up-to 20 --out run")[0] == 0
    assert "control caught" in (tmp_path / "run" / "report.html").read_text()


def test_verify_exits_1_for_the_control_and_3_for_a_timeout(sg):
    code, out, _ = sg("verify --allow-strips --table-up-to 9 --json")
    assert (code, json.loads(out.splitlines()[0])["verdict"]) == (1, "mismatch")
    assert sg("verify --timeout 1e-9")[0] == 3


def test_value_of_a_sum(sg):
    expected = (
        "3 + 4 + 5: WIN, value 2\n"
        "  part  value  binary\n     3      3     011\n     4      4     100\n"
        "     5      5     101\n   xor      2     010\n"
        "To win, leave a xor of 0: take the part 3 from the value 3 to 3 xor 2 = 1.\n"
        "winning move: 3 -> 1\nminimax: WIN (agree)\n"
    )
    assert sg("value nim 3 4 5 --check") == (0, expected, "")


def test_the_cross_check_catches_a_wrong_value(sg, monkeypatch):
    monkeypatch.setattr(classics.Nim, "_value", lambda self, heap, budget: heap % 2)
    code, out, _ = sg("value nim 2 --check --json")
    assert (code, json.loads(out)["verdict"]) == (1, "mismatch")


def test_a_cross_check_that_runs_out_of_time_keeps_the_value(sg):
    code, out, _ = sg("value nim 900 900 --check --timeout 0.01 --json")
    assert (code, json.loads(out)["value"], json.loads(out)["verdict"]) == (3, 0, "undecided")


def test_what_a_game_file_prints_stays_out_of_the_results(sg, tmp_path):
    (tmp_path / "game.py").write_text("def options(n):\n    print('at', n)\n    return [[n - 1]] if n else []")
    code, out, err = sg("value game.py 3 --json")
    assert (code, json.loads(out)["value"], err[:4]) == (0, 1, "at 3")
    code, out, err = sg("value game.py -1 --timeout 0.01")
    assert (code, out) == (3, "")
    assert "undecided: timeout" in err


def test_the_table_is_the_same_in_every_format(sg, tmp_path):
    expected = cutting_table(12, 9).body.tolist()
    text = [line.split() for line in sg("table 12 9")[1].splitlines()]
    cells = list(csv.reader(sg("table 12x9 --csv")[1].splitlines()))
    assert text[0] == cells[0][1:] == [str(height) for height in range(2, 10)]
    assert text[1:] == cells[1:] == [[str(n) for n in (width, *row)] for width, row in enumerate(expected, 2)]
    assert json.loads(sg("table 12 9 --json")[1])["values"] == expected
    assert sg("table 12 9 --out new/t.npy --plot t.png") == (0, "", "")
    assert np.load(tmp_path / "new" / "t.npy")[2:, 2:].tolist() == expected
    assert (tmp_path / "t.png").read_bytes().startswith(b"\x89PNG")


def test_octal_reports_a_period_only_when_proved(sg):
    proved, early = (json.loads(sg(f"octal 0.77 --json {option}")[1]) for option in ("", "--up-to 100"))
    assert (proved["period"], proved["preperiod"]) == (12, 71)
    assert (early["period"], early["preperiod"], early["values"]) == (None, None, proved["values"][:101])
    code, out, _ = sg("octal 0.77 --up-to 100")
    assert (code, out.splitlines()[-1]) == (0, "0.77: no period proved by heaps 0 to 100")
    assert sg("octal 0.6 --timeout 1e-9")[0] == 3


def test_heap_values_as_files(sg, tmp_path):
    assert "period 22, preperiod 0" in sg("subtraction 2 5 7 --up-to 3000 --out v.csv --plot v.svg")[1]
    assert (tmp_path / "v.csv").read_text().splitlines()[:4] == ["heap,value", "0,0", "1,0", "2,1"]
    assert "period 22 from heap 0 on" in (tmp_path / "v.svg").read_text()
    sg("grundy --up-to 5 --out v.npy")
    assert np.load(tmp_path / "v.npy").tolist() == [0, 0, 0, 1, 0, 2]


def test_a_printed_graph_can_be_played(sg, tmp_path):
    (tmp_path / "kayles.graphml").write_text(sg("graph 0.77 5")[1])
    assert sg("value kayles.graphml 5")[1].startswith("5: WIN, value 4")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("octal 0.78", "8 is not a digit from 0 to 7"),
        ("octal 2.7", "only 0 or 4"),
        ("octal 0.77 --up-to -1", "at least 0"),
        ("octal 0.77 --up-to 1000000000", "limit of 30,000,000"),
        ("octal 0.6 --plot v.jpg", "must end in"),
        ("table 5001", "limit of 5,000"),
        ("table 2001 --game wythoff", "limit of 2,000"),
        ("table -5", "at least 2, not -5"),
        ("table 1000 1000 --game nim", "limit of 1,000,000 cells"),
        ("table chess 4", "unknown game"),
        ("graph nim 9 9 9 --plot g.svg", "a picture's limit"),
        ("graph cutting 4x2 --misere", "leaves out strips"),
        ("table 2 3 4", "two sides"),
        ("value cutting -4x2", "at least 1, not -4"),
        ("value nim 3 --jsno", "No such option"),
        ("subtraction 2 -5", "at least 1, not -5"),
        ("graph nim 3 --out g.txt", "must end in"),
        ("cutting missing.txt", "missing.txt: no such file"),
    ],
)
def test_bad_input_gets_one_line_and_exit_2(sg, command, cause):
    code, out, err = sg(command)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize(("heaps", "outcome"), [("1 1 1", "LOSE"), ("1 1", "WIN")])
def test_misere_nim(sg, heaps, outcome):
    record = json.loads(sg(f"value NIM {heaps} --misere --json")[1])
    assert (record["outcome"], record["value"]) == (outcome, None)
    code, out, _ = sg(f"value nim {heaps} --misere")
    assert (code, outcome in out, "values do not apply" in out) == (0, True, True)


@pytest.mark.parametrize(
    ("source", "size", "values"),
    [
        ("options = lambda n: [[n - k] for k in (1, 2) if k <= n]", "4", [0, 1, 2, 0, 1]),
        ("options = lambda n: [[n - k] for k in (1, 2) if k <= n]", "1 2", [[0, 1, 2], [1, 0, 3]]),
        ("options = lambda p: [[(a, p[1])] for a in range(p[0])]", "1", [[0, 0], [1, 1]]),
        (
            "options = lambda n: [[k] for k in range(n)]\nparse = lambda t: int(t.split('x')[1])",
            "2x2 --from 1",
            [[1, 2]] * 2,
        ),
    ],
)
def test_a_table_of_ones_own_game(sg, tmp_path, source, size, values):
    (tmp_path / "g.py").write_text(source)
    for command in f"table {size} --game g.py", f"table g.py {size}":
        assert json.loads(sg(f"{command} --json")[1])["values"] == values
    assert sg(f"table g.py {size} --misere --plot t.svg --out t.csv")[:2] == (0, "")
    assert "not values" in (tmp_path / "t.svg").read_text() and ",W" in (tmp_path / "t.csv").read_text()


def test_a_game_prints_its_own_positions_and_they_stay_text(sg, tmp_path):
    (tmp_path / "g.py").write_text(
        "options = lambda n: [[n - 1]] * (n > 0)\nlabel = lambda n: '$\\\\<' + '|' * (1 // (3 - n) + n) + '$\\x1b'"
    )
    assert sg("value g.py 1")[1].splitlines()[-1] == r"winning move: $\<|$\x1b -> $\<$\x1b"
    assert sg("graph g.py 1 --plot g.svg --out g.graphml") == (0, "", "")
    assert "value 1" in (tmp_path / "g.svg").read_text()
    assert sg(r"value g.graphml $\<|$\x1b")[1].count("WIN, value 1") == 1
    code, _, err = sg("value g.py 3")
    assert (code, "line 2: ZeroDivisionError in label(3)" in err) == (2, True)


def test_a_graph_is_not_written_over_its_game(sg, tmp_path):
    sg("graph nim 2 --out g.graphml")
    before = (tmp_path / "g.graphml").read_text()
    assert (sg("graph g.graphml 1 --out ./g.graphml")[0], (tmp_path / "g.graphml").read_text()) == (2, before)


def test_a_table_as_markdown(sg, tmp_path):
    assert sg("table 3 4 --out t.md")[0] == sg("table nim 17 --misere --out n.md")[0] == 0
    assert (tmp_path / "t.md").read_text().splitlines() == [
        r"| width \\ height | 2 | 3 | 4 |",
        "| --: | --: | --: | --: |",
        "| **2** | 0 | 0 | 1 |",
        "| **3** | 0 | 0 | 1 |",
    ]
    assert (tmp_path / "n.md").read_text().split("\n\n")[1].splitlines()[::2] == [
        "| position | 16 | 17 |",
        "| **outcome** | W | W |",
    ]
    code, _, error = sg("table 200 --out big.tex")
    assert code == 2 and "limit of 10,000" in error and not (tmp_path / "big.tex").exists()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_tables_in_latex_compile_and_fit_the_page(sg, tmp_path):
    assert sg("table wythoff 40 --out a.tex")[0] == sg("octal 0.77 --up-to 200 --out b.tex")[0] == 0
    (tmp_path / "m.tex").write_text(r"\documentclass{article}\begin{document}\input{a}\par\input{b}\end{document}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "m.tex"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "Overfull" not in done.stdout
    assert r"value & 0 & 1 & 2 & 3 & 1 & 4" in (tmp_path / "b.tex").read_text()


def test_verify_records_its_command(sg, tmp_path):
    assert sg("verify --minimax-up-to 4 --out d")[0] == 0
    assert (
        json.loads((tmp_path / "d/grundy.json").read_text())["command"] == "reducer sg verify --out d --minimax-up-to 4"
    )
