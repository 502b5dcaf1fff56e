"""Break each rule of the checker in turn, and see that some test fails.

A mutant is a copy of the source in which one `raise Rejected` does nothing, or in which one step that keeps states
keeps too few. Name some files, such as `wells.py`, to try only theirs.
"""

import ast
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RULES = Path("reducer/check/refutation")
SECONDS = 300

TESTS = dict.fromkeys(["arguments", "cover", "folding", "itineraries", "judge", "lines", "walk"], "stretches")
TESTS |= {"placements": "lookahead", "plane": "wells"}
"""The tests of the files that have none of their own name."""

TOO_FEW = [
    ("lookahead.py", "self._part_offer(after, rest), self._far_offer(well, rest)", "self._part_offer(after, rest)"),
    ("lookahead.py", "in self._far(well, word[0]):", "in ():"),
    ("lookahead.py", "(self.longest - 1) * (self._margin + 3)", "1"),
    ("placements.py", "leaks = self.leaks or bool(", "leaks = self.leaks and bool("),
    ("folding.py", "            yield y, piece, State(part, below)", "            pass"),
    ("plane.py", "for dx, dy in kicks:", "for dx, dy in kicks[:1]:"),
    ("stretches.py", "enumerate((*wells, idle))", "enumerate(wells)"),
    ("stretches.py", "pool[state] = pool.get(state, 0) | areas", "pool[state] = areas"),
    ("itineraries.py", "in [(state, area, ()), *takes]:", "in takes:"),
    ("cover.py", "[[least[-2]], [-least[-1]]]", "[[least[-2]], [-least[-2]]]"),
    ("walk.py", "others = together(word[1:], *offers[:index], *offers[index + 1 :])", "others = together(word[1:])"),
]


def mutants(path: Path) -> Iterator[tuple[str, str]]:
    text = path.read_text()
    lines = text.splitlines(keepends=True)
    for node in ast.walk(ast.parse(text)):
        if isinstance(node, ast.Raise) and node.exc and ast.unparse(node.exc).startswith("Rejected("):
            skipped = " " * node.col_offset + "pass\n"
            yield f"line {node.lineno}", "".join([*lines[: node.lineno - 1], skipped, *lines[node.end_lineno :]])
    for name, old, new in TOO_FEW:
        if name == path.name and path.parent.name == RULES.name:
            assert old in text, old
            yield old.strip()[:50], text.replace(old, new)


def owns(test: Path, rule: Path) -> bool:
    folder, name = rule.parent.name, rule.stem
    return (
        folder in test.parts[-2:] or folder in test.name if folder != RULES.name else TESTS.get(name, name) in test.name
    )


def caught(source: Path, rule: Path) -> bool:
    """The rule's own tests run first. A mutant that makes a test run without end counts as caught."""
    tests = sorted((ROOT / "tests/check/refutation").rglob("test_*.py"), key=lambda path: not owns(path, rule))
    command = [sys.executable, "-m", "pytest", "-xq", *tests, *ROOT.glob("tests/search/*/test_broken_steps.py")]
    environment = os.environ | {"PYTHONPATH": str(source)}
    try:
        return subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, timeout=SECONDS).returncode == 1
    except subprocess.TimeoutExpired:
        return True


def main() -> int:
    total = missed = 0
    with tempfile.TemporaryDirectory() as folder:
        source = Path(shutil.copytree(ROOT / "src", Path(folder, "src")))
        for path in sorted((source / RULES).rglob("*.py")):
            sound = path.read_text()
            for place, text in list(mutants(path)) if path.name in sys.argv[1:] or not sys.argv[1:] else ():
                path.write_text(text)
                found = caught(source, path)
                print(f"{path.relative_to(source / RULES)}, {place}: {'caught' if found else 'MISSED'}", flush=True)
                total, missed = total + 1, missed + (not found)
                path.write_text(sound)
    print(f"{total - missed} of {total} mutants were caught.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
