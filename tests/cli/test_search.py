import json
import re

import pytest

from reducer.cli import run
from reducer.cli import search as command
from reducer.search.schedule import Schedule

YES = {"name": "win", "rules": "srs", "width": 4, "height": 6, "rows": ["#...", "###."], "pieces": "J", "k": 2}
NO = YES | {"name": "loss", "pieces": "O", "expected": "yes"}
HARD = {"name": "hard", "width": 21, "height": 20, "rows": [], "pieces": "O" * 22, "k": 4, "rules": "srs"}


@pytest.fixture
def search(tmp_path, monkeypatch, capsys):
    """Run `reducer search` on a file of these games: the exit code, the lines printed, and the warnings."""
    monkeypatch.chdir(tmp_path)

    def call(games, *options):
        (tmp_path / "games.jsonl").write_text("".join(json.dumps(game) + "\n" for game in games))
        code = run(["search", "games.jsonl", *options])
        out, err = capsys.readouterr()
        return code, [json.loads(line) if "--json" in options else line for line in out.splitlines()], err

    return call


@pytest.mark.parametrize("engine", ["auto", "plain", "sat", "wells"])
def test_answers_as_json(search, engine):
    code, (yes, no), err = search([YES, NO], "--json", "--engine", engine)
    assert (code, err) == (0, "")
    assert (yes["name"], yes["answer"], no["name"], no["answer"]) == ("win", "yes", "loss", "no")
    assert yes["play"][0]["cells"] == [[1, 1], [2, 1], [3, 0], [3, 1]]
    assert "moves" in yes["play"][0]
    assert "play" not in no


def test_a_line_of_json_is_a_certificate(reducer, tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(YES))
    line = reducer("search", "-", "--json", stdin=json.dumps(YES)).stdout
    assert reducer("check", "game.json", "-", stdin=line).returncode == 0


def test_words_keep_a_name_on_one_line(search):
    _, lines, _ = search([YES | {"name": "a\n\x1b[2Jb"}, NO])
    assert lines[0].startswith(r"a\n\x1b[2Jb: yes, by a play of 1 piece (")
    assert lines[1].startswith("loss: no (")


def test_rules_override_the_games_own(search):
    _, (record,), _ = search([YES], "--json", "--rules", "hard-drop")
    assert record["rules"] == "hard-drop"
    assert "moves" not in record["play"][0]


def test_a_timeout_is_exit_3_with_progress_and_the_rest_still_runs(search, monkeypatch):
    monkeypatch.setattr(command, "_FIRST_LINE_SECONDS", 0)
    code, (hard, yes), err = search([HARD, YES], "--json", "--timeout", "0.3")
    assert (code, hard["answer"], yes["answer"]) == (3, "unknown", "yes")
    assert "4 spare cells" in hard["reason"]
    assert re.search(r"hard: piece \d+ of 22, [\d,]+ states? alive", err)


def test_a_bad_game_is_exit_2_and_the_rest_still_runs(search):
    code, lines, err = search([YES | {"pieces": "X"}, HARD | {"height": 99}, YES], "--engine", "sat")
    assert (code, len(lines)) == (2, 1)
    assert "games.jsonl, line 1" in err
    assert "hard: too large for the SAT engine" in err


@pytest.mark.parametrize("option", ["--engine", "--without", "--rules"])
def test_an_unknown_choice_is_one_line(search, option):
    code, lines, err = search([YES, NO], option, "luck")
    assert (code, lines, err.count("\n")) == (2, [], 1)


def test_steps_are_switched_off(search):
    lost = {"width": 6, "height": 8, "rows": ["##....", "##...."], "pieces": "JO", "k": 2}
    pruned, unpruned = (
        search([lost], "--json"),
        search([lost], "--json", "--without", "beam,tilings", "--without", "drops"),
    )
    assert pruned[1][0]["states"] < unpruned[1][0]["states"]


def test_maximize(search):
    code, (record,), _ = search([YES | {"k": 3}], "--json", "--maximize")
    assert (code, record["answer"], record["value"], len(record["play"])) == (0, "no", 2, 1)
    code, (line,), _ = search([HARD], "--maximize", "--timeout", "0.1")
    assert code == 3
    assert "and 4, so k = 4 is unknown" in line


def test_a_certificate_is_a_file_for_one_game_and_a_folder_for_several(search, tmp_path):
    search([YES], "--certificate", "out/play.json")
    assert run(["check", "games.jsonl", "out/play.json"]) == 0
    search([YES, YES, YES | {"name": "../up"}], "--certificate", "plays")
    assert {path.name for path in (tmp_path / "plays").glob("[!.]*")} == {
        "win.play.json",
        "win-2.play.json",
        "up.play.json",
    }


def test_a_certificate_never_overwrites_the_games(search, tmp_path):
    code, _, _ = search([YES], "--certificate", "./games.jsonl")
    assert code == 2
    assert json.loads((tmp_path / "games.jsonl").read_text()) == YES


@pytest.mark.parametrize("target", ["in/g.json", "link.json", "mine.toml", "in"])
def test_nor_a_file_in_their_folder_a_link_to_it_or_the_rule_file(tmp_path, monkeypatch, target):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    files = {tmp_path / "in" / "g.json": json.dumps(YES), tmp_path / "mine.toml": 'base = "srs"'}
    for path, text in files.items():
        path.write_text(text)
    (tmp_path / "link.json").hardlink_to(tmp_path / "in" / "g.json")
    assert run(["search", "in", "--rules", "mine.toml", "--certificate", target]) == 2
    assert run(["show", "in", "--rules", "mine.toml", "--svg", target]) == 2
    assert {path: path.read_text() for path in files} == files


def test_nor_an_input_that_is_named_like_a_certificate(tmp_path):
    (path := tmp_path / "win.play.json").write_text(json.dumps([YES, NO]))
    assert run(["search", str(path), "--certificate", str(tmp_path)]) == 2
    assert json.loads(path.read_text()) == [YES, NO]


@pytest.mark.parametrize(
    ("path", "cause"), [("/dev/full", "no space left"), ("games.jsonl/p", "in place of its folder")]
)
def test_a_play_that_cannot_be_written(search, path, cause):
    code, _, err = search([YES], "--certificate", path)
    assert code == 2 and err.startswith(f"reducer: {path}: ") and cause in err


def test_variants_are_options_in_any_case_and_the_answer_records_them(search, tmp_path):
    game, options = YES | {"pieces": "OJ", "limit": 2}, ["--rules", "20G", "--entry", "Anywhere", "--hold"]
    assert search([game], "--json")[1][0]["answer"] == "no"
    code, (record,), _ = search([game], "--json", "--engine", "Plain", "--certificate", "play.json", *options)
    assert (code, record["rules"], record["entry"], record["hold"]) == (0, "20g", "anywhere", True)
    assert record["play"][0]["hold"] and "reducer-play/2" in (tmp_path / "play.json").read_text()
    assert run(["check", "games.jsonl", "play.json", *options]) == 0
    assert run(["show", "games.jsonl", "play.json", *options]) == 0
    assert run(["check", "games.jsonl", "play.json", *options, "--no-hold"]) == 1


def test_a_misspelt_field_is_a_warning_and_the_game_still_runs(search):
    code, (line,), err = search([YES | {"objetive": "pieces"}])
    assert (code, line[:8]) == (0, "win: yes") and "'objetive' is ignored; the nearest real one is 'objective'" in err


@pytest.mark.parametrize(("engine", "pieces", "searches"), [("auto", "S", 1), ("auto", "SZ", 2), ("plain", "S", 2)])
def test_a_no_is_searched_again_only_if_the_checker_cannot_follow(search, monkeypatch, engine, pieces, searches):
    """The two pieces have no tiling, which the checker has no rule for."""
    timeouts, decide = [], Schedule.decide
    monkeypatch.setattr(Schedule, "decide", lambda self: timeouts.append(self._budget.timeout) or decide(self))
    game = {"width": 4, "height": 6, "rows": [], "pieces": pieces, "k": 2}
    code, (record,), _ = search([game], "--json", "--engine", engine, "--certificate", "proof", "--timeout", "500")
    assert (code, record["answer"], record["certificate"], len(timeouts)) == (0, "no", "proof", searches)
    assert timeouts[0] == 500 and all(left < 500 for left in timeouts[1:])
