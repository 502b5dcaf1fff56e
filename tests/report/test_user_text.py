"""Names and other users' text stay text in every format. HTML is tried in test_reading.py."""

import csv
import io
import shutil
import subprocess

import pytest
from designs import TEMPRANO, scheme
from markdown_it import MarkdownIt
from shown import NAMES

from reducer.prove import prove
from reducer.report import latex, write_reports
from reducer.report.document import FORMULA
from reducer.report.spreadsheet import csv_writer
from reducer.report.theorem import write_theorem
from reducer.system.text import clip, printable


@pytest.fixture
def reports(store, result, no_plots):
    results = [result(name, "no", "yes", reason=name, reduction=name, reconstruction=True) for name in NAMES]
    results += [result(name, reduction=name, reconstruction=True) for name in ("12. one", "- two", "*")]
    return write_reports(store(results))


def test_markdown_holds_no_markup_but_ours(reports):
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(reports[1].read_text())
    inline = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in inline for child in children} <= {"text", "strong_open", "strong_close"}
    assert not {"html_block", "ordered_list_open", "bullet_list_open"} & {token.type for token in tokens}
    texts = {"".join(child.content for child in children) for children in inline}
    assert {printable(clip(name, 120)) for name in NAMES} <= texts


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "  =1", "'quoted", "007", "1e5", "1-2", "3/4", "12:30", "Mar-1", "TRUE"]
)
def test_what_a_spreadsheet_would_run_or_convert_is_marked_as_text(text):
    csv_writer(file := io.StringIO(), ["name", "other", "number"])([text, 's2-T16 a;b,"c"\n=1', -5])
    assert list(csv.reader(io.StringIO(file.getvalue())))[1] == ["1", f"'{text}", 's2-T16 a;b,"c"\\n=1', "-5"]


def test_latex_spells_out_what_it_would_obey():
    assert latex.escape(r"[1] 5% \x{y}_z --") == r"{[}1{]} 5\% \textbackslash{}x\{y\}\_z -{}-"
    assert latex.escape("Erdo\u030bs 中") == r"Erdős \allowbreak{[}U+4E2D{]}"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="compiling the LaTeX report needs pdflatex")
def test_latex_compiles(reports):
    every_letter = latex.escape(" ".join(map(chr, range(0x200))))
    tex = reports[3]
    before, end, _ = tex.read_text().rpartition(r"\end{document}")
    tex.write_text(before + every_letter + end)
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", tex.name], cwd=tex.parent, capture_output=True)
    assert done.returncode == 0, done.stdout


def test_dollar_signs_in_a_scheme_stay_text_beside_our_formulas(tmp_path):
    conclusion = prove(scheme(TEMPRANO.replace('"bucket"', '"$x$ {}"')), refute=False)
    write_theorem(conclusion, html=tmp_path / "proof.html", latex=tmp_path / "proof.tex")
    page, tex = ((tmp_path / name).read_text() for name in ("proof.html", "proof.tex"))
    assert "copy of the $x$ {} a well" in page and "<var>T</var> + 16" in page
    assert r"copy of the \$x\$ \{\} a well" in tex and "$4T + 16$" in tex
    assert FORMULA not in page + tex
