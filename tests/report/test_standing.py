"""A report claims no more than its run has earned."""

import csv
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from reducer.cli import run
from reducer.compare.result import encode
from reducer.errors import InputError
from reducer.partition import Instance
from reducer.prove import prove, write_proof
from reducer.report import compare_runs, read_replay, write_reports
from reducer.report.survey import blind_answer
from reducer.runs.stored import RUN_FILE, Batch, Run
from reducer.verify import Options, verify

EXAMPLES = Path(__file__).parents[2] / "examples"
pytestmark = pytest.mark.usefixtures("no_plots")


def record(folder, *batches):
    made = Run(fingerprint="0", started="2025", options={}, reduction="dhl2002", versions={}, batches=batches)
    (folder / RUN_FILE).write_bytes(encode(made))
    return folder


def read(paths):
    """The three documents, and the rows of the CSV."""
    html, md, table, tex = (path.read_text(encoding="utf-8-sig") for path in paths)
    return (html, md, tex), list(csv.DictReader(table.splitlines()))


@pytest.mark.parametrize(
    ("batch", "headline", "tone"),
    [
        (Batch(finished=True), "All 2 instances agree", "good"),
        (Batch(finished=False), "2 instances agreed; the run is unfinished", "open"),
        (Batch(finished=True, refused=2), "2 instances agreed; 2 refused", "open"),
        (Batch(finished=True, skipped=3), "2 instances agreed; 3 skipped", "good"),
    ],
)
def test_only_a_whole_run_says_all_and_a_partial_one_has_no_tick(store, result, batch, headline, tone):
    texts, rows = read(write_reports(record(store([result(), result("b")]), batch)))
    assert all(headline in text for text in texts)
    assert f'<h1 class="{tone}">{headline}</h1>' in texts[0]
    assert ('class="count good"' in texts[0]) == (tone == "good")
    assert {row["run_finished"] for row in rows} == {str(int(batch.finished))}


def test_what_was_left_out_is_counted_and_listed_everywhere(store, result, tmp_path):
    batch = Batch(refused=3, refusals=("line 3 <b>", "line 4 is bad"), skipped=1, skips=("twins are not distinct",))
    folder = record(store([result("a", "no", "unknown")]), batch)
    own, compared = write_reports(folder), compare_runs([store([result()], "whole"), folder], tmp_path / "both")
    for (texts, rows), verdict in ((read(own), "verdict"), (read(compared), "B_verdict")):
        for said in ("3 inputs were refused", "line 4 is bad", "and 1 more", "twins are not", "is unfinished"):
            assert all(said in text for text in texts)
        assert not any("line 3 <b>" in text for text in texts)
        assert [row[verdict] for row in rows] == ["undecided", "refused", "refused", "refused", "skipped"]
    assert "0 of 1 instance agreed; 1 undecided; 3 refused; 1 skipped" in own[1].read_text()
    assert "; 3 refused, 1 skipped and unfinished in dhl2002, instantaneous, run\n" in compared[1].read_text()


def test_a_run_of_refusals_alone_and_one_that_kept_no_record(store, result):
    refused = record(store([]), Batch(finished=True, refused=1, refusals=("bad",)))
    assert write_reports(refused)[1].read_text().startswith("# Nothing was tested; 1 refused")
    assert "no record of whether it finished" in write_reports(record(store([result()])))[1].read_text()


def test_refusals_reach_the_report_from_the_command(tmp_path):
    (tmp_path / "in.txt").write_text("12: 4 4 4\n12: 4 4\n")
    assert run(["verify", str(tmp_path / "in.txt"), "--jobs", "1", "--out", str(tmp_path / "out")]) == 2
    text = (tmp_path / "out" / "report.md").read_text()
    assert text.startswith("# 1 instance agreed; 1 refused")
    assert "in.txt, line 2" in text


@pytest.mark.parametrize("name", ["report.html", "report.md", "report.csv", "report.tex"])
def test_a_report_that_is_not_ours_is_never_replaced(store, result, tmp_path, name):
    folder, paper = store([result()]), tmp_path / "paper"
    for write in (lambda: write_reports(folder, paper), lambda: compare_runs([folder, folder], paper)):
        write()
        write()
        with (paper / name).open("a") as file:
            file.write("my own words")
        before = {path: path.read_bytes() for path in paper.rglob("*.*")}
        with pytest.raises(InputError, match=name):
            write()
        assert {path: path.read_bytes() for path in paper.rglob("*.*")} == before
        (paper / name).unlink()


def test_variants_are_recorded(store, result, tmp_path):
    folder = store([result(rules="20g", entry="anywhere", hold=True, loss="before-clear")])
    words = "with entry anywhere and loss before-clear and a hold"
    texts, (row,) = read(write_reports(folder))
    assert all(f"under 20g rules {words}" in text for text in texts)
    assert [row[name] for name in ("entry", "loss", "hold", "own_rotation")] == ["anywhere", "before-clear", "1", "0"]
    assert f"under 20g {words}" in compare_runs([folder, folder], tmp_path / "both")[1].read_text()
    assert "was built for instantaneous rules" in write_reports(store([result(hold=True)]))[1].read_text()


def test_a_settled_yes_is_never_counted_as_found_blind(store, result, tmp_path):
    one = result()
    folder = store([replace(one, tetris=replace(one.tetris, settled=True, reason="timeout"))])
    (_, text, _), (row,) = read(write_reports(folder))
    assert text.startswith("# The one instance agrees; 1 not found blind")
    assert "| 3-Partition YES | 0 | 0 | 0 | 1 |" in text
    assert "| YES | YES, not blind |" in text
    assert "15 x 99" not in text
    assert row["tetris_settled"] == "1"
    compared = compare_runs([store([one], "blind"), folder], tmp_path / "both")[1].read_text()
    assert "| Not blind |" in compared
    assert "Search time relative" not in compared
    assert blind_answer(replace(one.tetris, settled=True)) == "unknown"


def test_a_game_of_millions_of_pieces_is_listed_without_being_read(store, result):
    one = result("huge", "no", "no", id="abc")
    tetris = replace(one.tetris, pieces=25_000_000, width=603, height=300_000, game_file="witnesses/unread.json")
    html, md, *_ = write_reports(store([replace(one, tetris=tetris)]))
    assert "holds 0 of these 1 games" in md.read_text()
    assert f"reducer show {html.parent} --name abc" in html.read_text()


def test_proved_only_for_the_scheme_that_ran_and_its_rules(tmp_path):
    scheme = Path(shutil.copy(EXAMPLES / "schemes" / "jls.toml", tmp_path))
    text, proof = scheme.read_text(), prove(scheme).proof

    def says(name, **options):
        list(verify([Instance((4, 4, 4))], Options(**{"reduction": scheme} | options), jobs=1, out=tmp_path / name))
        assert "proved for every size" not in write_reports(tmp_path / name)[1].read_text()
        write_proof(proof, tmp_path / name / "proof.json")
        scheme.write_text(text)
        texts, (row,) = read(write_reports(tmp_path / name))
        proved = row["proved"] == "1"
        for said, there in (("proved for every size", proved), ("not a proof of it", not proved)):
            assert [said in text for text in texts] == [there] * 3
        assert ("proof.json was not accepted" in texts[1]) != proved
        return proved

    assert says("right")
    assert not says("held", hold=True)
    assert not says("code", reduction="two-pieces2024")
    scheme.write_text("k = 1\n" + text)  # and mended once the run is over
    assert not says("edited")
    compared = compare_runs([tmp_path / "right", tmp_path / "held"], tmp_path / "both")[1].read_text()
    assert ("is proved" in compared, compared.count("**Theorem"), "a hold, the reduction" in compared) == (
        True,
        1,
        False,
    )
    assert "not a proof of it" in compared
    (tmp_path / "right" / "proof.json").write_text('{"proved": true}')
    assert "not a proof of it" in write_reports(tmp_path / "right")[1].read_text()


def test_the_report_and_the_proof_link_to_each_other_only_while_that_is_right(tmp_path):
    out, other = tmp_path / "out", EXAMPLES / "schemes" / "jls.toml"
    (tmp_path / "in.txt").write_text("12: 4 4 4\n")

    def proves(scheme, *files):
        options = (f"--{option}={out}/proof.{'json' if option == 'certificate' else option}" for option in files)
        return run(["prove", "--reduction", str(scheme), *options])

    def links(folder=out):
        found = {page.name: re.findall(r'<a href="([^#"]+)"', page.read_text()) for page in folder.glob("*.html")}
        return {re.sub(r"-\w+", "-ID", f"{name} > {each}") for name, targets in found.items() for each in targets}

    plain, named = ({f"report.html > {page}", f"{page} > report.html"} for page in ("proof.html", "proof-ID.html"))
    assert proves("temprano2015", "certificate", "html") == 0
    assert links() == set()
    run(["verify", str(tmp_path / "in.txt"), "--reduction", "temprano2015", "--jobs", "1", "--out", str(out)])
    assert links() == plain
    proves(other, "html")
    assert links() == named
    assert "jls.toml is right" in (out / "proof.html").read_text()
    write_reports(out, tmp_path / "elsewhere")
    assert links(tmp_path / "elsewhere") == named
    proves(other, "certificate", "html")
    assert links() == set()
    assert sorted(page.name for page in out.glob("*.html")) == ["proof.html", "report.html"]
    proves("temprano2015", "certificate", "html")
    assert links() == plain


def test_an_unfinished_run_says_which_input_stopped_and_where(store, result):
    batch = Batch(inputs=("big.txt",), done=7, total=130, stopped_at=("big.txt, line 8: searching at piece 3 of 90",))
    texts, _ = read(write_reports(record(store([result()]), Batch(inputs=("small.txt",), finished=True), batch)))
    for text in texts:
        assert "Of big.txt, 7 of 130 instances had a result. It stopped at big.txt, line 8: searching" in text
        assert "small.txt" not in text


@pytest.mark.parametrize(
    ("gadget", "numbers", "cause"),
    [
        ("deep_bucket", (4, 4, 4, 4, 4, 6), "holds too much"),
        ("early_lock", (4, 4, 4, 4, 4, 6), "clear early"),
        ("wrong_filler", (1, 1, 1), "leaves the cell"),
    ],
)
def test_a_stored_mismatch_is_shown_at_its_cause(tmp_path, capsys, gadget, numbers, cause):
    list(verify([Instance(numbers)], Options(reduction=EXAMPLES / "broken" / f"{gadget}.py"), jobs=1, out=tmp_path))
    data = read_replay(tmp_path).data()
    assert cause in data["facts"][0]
    assert f"piece {data['start']}" in data["facts"][0]
    assert data["decisive"]["piece"] == data["start"]
    assert cause in write_reports(tmp_path)[1].read_text()
    assert run(["show", str(tmp_path)]) == 0
    shown = capsys.readouterr().out
    assert f"\npiece {data['start']} of" in shown
    assert cause in shown
    assert ("*" in shown) == (gadget == "wrong_filler")
    run(["show", str(tmp_path), "--hold"])
    assert cause not in capsys.readouterr().out
