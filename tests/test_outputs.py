import os

import pytest

from reducer.errors import InputError
from reducer.outputs import Reports, replacing


def write(folder, name, content):
    with Reports(folder).writing(name) as file:
        file.write(content)


@pytest.mark.parametrize("name", ["report.tex", "report.csv", "report-plots/seconds.svg"])
def test_a_report_is_replaced_until_someone_edits_it(tmp_path, name):
    for content in (b"first", b"second", b"third"):
        write(tmp_path, name, content)
    assert Reports(tmp_path).own() == [name]
    (tmp_path / name).write_bytes(b"third, edited")
    with pytest.raises(InputError, match=name):
        write(tmp_path, name, b"fourth")
    Reports(tmp_path).remove([name])
    assert (tmp_path / name).read_bytes() == b"third, edited"


@pytest.mark.parametrize("content", [b"", b"# My notes\n\nOn Tetris.\n", b"\\section{A}", b"<!doctype html>"])
@pytest.mark.parametrize("name", ["report.html", "report.md", "report.csv", "report.tex"])
def test_a_file_of_the_users_is_no_report(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match="reducer did not write"):
        Reports(tmp_path).check()


@pytest.mark.parametrize("digests", [None, "", "[1]", '{"report.md": 1}'])
def test_a_report_of_the_first_release_is_known_by_its_opening(tmp_path, digests):
    (tmp_path / "report.md").write_text("# All 3 instances agree\n\n3-Partition to Tetris by dhl2002\n\n## Conclusion")
    (tmp_path / "report.tex").write_text("% Each table needs the packages array, booktabs and longtable, and T1 font")
    if digests is not None:
        (tmp_path / ".reports.json").write_text(digests)
    assert Reports(tmp_path).own() == ["report.md", "report.tex"]


def test_a_write_that_fails_names_the_file_and_leaves_it_as_it_was(tmp_path):
    (path := tmp_path / "kept").write_text("old")
    with pytest.raises(OSError, match="kept'") as caught, replacing(path) as file:
        file.write(b"new")
        raise OSError(28, "No space left on device")
    assert (caught.value.filename, path.read_text(), os.listdir(tmp_path)) == (str(path), "old", ["kept"])
