"""The README and the API page do what they say, and every link in the manual leads somewhere."""

import doctest
import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

import known

PAGES = [known.ROOT / "README.md", *sorted((known.ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (known.ROOT / page).read_text(), re.M | re.S)


def without_effort(text):
    return re.sub(r" +[\d,]+(?: states,)? +\d+\.\d+", " EFFORT", text)


def test_the_readmes_commands_print_what_it_shows(tmp_path):
    for folder in ("instances", "examples"):
        (tmp_path / folder).symlink_to(known.ROOT / folder)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    codes = []
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks("README.md", "console")), re.M):
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
        same = doctest.OutputChecker().check_output(
            without_effort(shown), without_effort(done.stdout), doctest.ELLIPSIS
        )
        assert same, f"{command}\n{done.stdout}{done.stderr}"
        codes.append(done.returncode)
    assert codes == [0, 0, 0, 0, 0, 1, 0, 0]


def test_the_api_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for code in blocks("docs/api.md", "python"):
        exec(code, {})
    assert (tmp_path / "no.refutation.gz").exists()


def test_the_api_page_names_only_public_names():
    rows = re.findall(r"^\| `(reducer[.\w]*)` \| (.*?) \|", (known.ROOT / "docs" / "api.md").read_text(), re.M)
    assert len(rows) == 14
    for package, names in rows:
        module = importlib.import_module(package)
        assert set(re.findall(r"`(\w+)`", names)) <= set(module.__all__), package
        assert all(hasattr(module, name) for name in module.__all__)


def test_every_link_leads_to_a_file_and_a_heading():
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name}: {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], anchor
