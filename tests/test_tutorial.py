import doctest
import re
import shlex

import known


def patched(text, diff):
    for old, new in re.findall(r"((?:^-.*\n)+)((?:^\+.*\n)*)", diff, re.MULTILINE):
        old, new = (re.sub(r"(?m)^.", "", lines) for lines in (old, new))
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


def test_the_tutorial_does_what_it_says(reducer, tmp_path):
    page, mine, codes = (known.ROOT / "docs" / "tutorial.md").read_text(), tmp_path / "mine.py", []
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if language != "console":
            mine.write_text(block if language == "python" else patched(mine.read_text(), block))
            continue
        for command, shown in re.findall(r"^\$ reducer (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            done = reducer(*shlex.split(command))
            assert doctest.OutputChecker().check_output(shown, done.stdout, doctest.ELLIPSIS), done.stdout + done.stderr
            codes.append(done.returncode)
    assert codes == [0, 1, 0, 0, 0, 0]


def test_the_example_of_the_certificate_maps_runs():
    (code,) = re.findall(r"^```python\n(.*?)^```", (known.ROOT / "docs" / "reductions.md").read_text(), re.M | re.S)
    names = {}
    exec(code, names)
    assert names["replay"].proves
