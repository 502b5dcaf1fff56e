"""The page of a proof gives the argument that the checker followed, whichever kind that was."""

import re
from pathlib import Path

import pytest
from designs import STOPPED, TEMPRANO, changed, scheme

import reducer
from reducer.prove import prove
from reducer.report.theorem import write_theorem

OPEN_SHAFT = changed(
    TEMPRANO,
    *('#.## ####"', '#.##", ["####", "2*T + 7"]'),
    *('["#.#", "4*T + 16"]', '"#...", ["##..", "6*T + 20"], "##.#"'),
    *('["I", "T + 4"]', '["Z", "3*T + 10"], "T"'),
)
REASONS = "no cell is spare", "sticks out above", "top seven rows", "only Z after the prefix"


@pytest.mark.parametrize(
    ("text", "given"),
    [(STOPPED, {"sticks out above", "top seven rows"}), (OPEN_SHAFT, {"no cell is spare", "only Z after the prefix"})],
    ids=["survival", "last piece"],
)
def test_each_kind_of_proof_has_its_own_lemmas_and_every_step_of_a_block(tmp_path, text, given):
    conclusion = prove(scheme(text), refute=False)
    write_theorem(conclusion, html=tmp_path / "proof.html")
    page = (tmp_path / "proof.html").read_text()
    assert {reason for reason in REASONS if reason in page} == given
    trusted = re.findall(r"<tr><td[^>]*>([\w/]+/(?:\w+\.py)?)</td>", page)
    assert len(trusted) == 4 and all(Path(reducer.__file__).parent.joinpath(name).exists() for name in trusted)
    assert "".join(re.findall(r"<span>Step \d+: (\w)", page)) == conclusion.judgement.cases.steps[0].letters
