import doctest
import re
import shlex

import known

from reducer.reductions import load_reduction


def patched(text, diff):
    for old, new in re.findall(r"((?:^-.*\n)+)((?:^\+.*\n)*)", diff, re.MULTILINE):
        old, new = (re.sub(r"(?m)^.", "", lines) for lines in (old, new))
        assert text.count(old) == 1
        text = text.replace(old, new)
    return text


def test_the_tutorial_does_what_it_says(reducer_here, tmp_path):
    page, mine, codes = (known.ROOT / "docs" / "tutorial.md").read_text(), tmp_path / "mine.py", []
    for language, block in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if language == "toml":
            (tmp_path / "mine.toml").write_text(block)
            continue
        if language != "console":
            mine.write_text(block if language == "python" else patched(mine.read_text(), block))
            continue
        for command, shown in re.findall(r"^\$ reducer (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            done = reducer_here(*shlex.split(command))
            assert doctest.OutputChecker().check_output(shown, done.stdout, doctest.ELLIPSIS), done.stdout + done.stderr
            codes.append(done.returncode)
    assert codes == [0, 0, 1, 0, 0, 0, 0, 0, 0]
    code, data = (load_reduction(tmp_path / name).reduce([5, 6, 5, 5, 5, 6], 16) for name in ("mine.py", "mine.toml"))
    assert code == data


def test_the_example_of_explain(reducer_here):
    page = (known.ROOT / "docs" / "designing.md").read_text()
    path, shown = re.search(r"^\$ reducer explain --reduction (\S+)\n.*?\n(.*?)^```", page, re.M | re.S).groups()
    done = reducer_here("explain", "--reduction", known.ROOT / path, "--no-automaton")
    assert doctest.OutputChecker().check_output("..." + shown, done.stdout, doctest.ELLIPSIS), done.stdout
