"""Break each rule of the checker in turn, and see that some test fails.

    python benchmarks/mutants.py [check/scheme | check/refutation/wells.py ...] [--tests PATH ...]

A mutant is the checker with one change: a `raise` that rejects does nothing, one alternative of the `or` that leads to
it is never true, or one of the changes in mutants.toml is made. All are built into the code at once, each behind a
switch. The tests run once with every switch off, which shows the tests that come to each. Then a fork of that process
turns one on and runs those tests, quickest first, until one fails.
"""

import argparse
import ast
import importlib
import os
import resource
import sys
import time
import tomllib
from dataclasses import dataclass, field
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src" / "reducer"
CHANGES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
ELSEWHERE = [ROOT / "tests" / "search" / "wells" / name for name in ("test_bays.py", "test_cover.py")]
"""Tests of the search that also forge refutations."""

REJECTIONS = ("Rejected(", "Unproved(")


@dataclass
class Mutant:
    name: str
    tests: set[pytest.Item] = field(default_factory=set)


class Switches:
    def __init__(self) -> None:
        self.mutants: list[Mutant] = []
        self.on: int | None = None
        self.test: pytest.Item | None = None

    def __call__(self, number: int) -> bool:
        self.mutants[number].tests.add(self.test)
        return number == self.on


SWITCHES = Switches()


def rejects(node: ast.AST) -> bool:
    return isinstance(node, ast.Raise) and node.exc is not None and ast.unparse(node.exc).startswith(REJECTIONS)


class Mutator(ast.NodeTransformer):
    """Puts each mutant of one file behind its switch."""

    def __init__(self, name: str) -> None:
        self.name, self.unused = name, {old for old, _ in CHANGES.get(name, ())}

    def switch(self, node: ast.AST, change: str) -> ast.expr:
        SWITCHES.mutants.append(Mutant(f"{self.name}:{node.lineno}: {change[:90]}"))
        return ast.parse(f"_switch({len(SWITCHES.mutants) - 1})", mode="eval").body

    def visit(self, node: ast.AST) -> ast.AST:
        text = ast.unparse(node) if isinstance(node, ast.expr | ast.stmt) else None
        guard = (
            isinstance(node, ast.If) and rejects(node.body[-1]) and isinstance(getattr(node.test, "op", None), ast.Or)
        )
        alternatives, rejecting = [ast.unparse(value) for value in node.test.values] if guard else [], rejects(node)
        found = self.generic_visit(node)
        for index, alternative in enumerate(alternatives):
            off = ast.UnaryOp(ast.Not(), self.switch(node, f"never {alternative}"))
            node.test.values[index] = ast.BoolOp(ast.And(), [node.test.values[index], off])
        if rejecting:
            found = ast.If(self.switch(node, "no rejection"), [ast.Pass()], [found])
        for old, new in CHANGES.get(self.name, ()):
            (changed,) = ast.parse(new).body
            is_value, is_target = isinstance(changed, ast.Expr), isinstance(getattr(node, "ctx", None), ast.Store)
            if text == ast.unparse(ast.parse(old)) and is_value == isinstance(node, ast.expr) and not is_target:
                self.unused.discard(old)
                switch = self.switch(node, f"{old} -> {new}")
                found = ast.IfExp(switch, changed.value, found) if is_value else ast.If(switch, [changed], [found])
        return found


def build_in(files: list[Path]) -> None:
    """From here on these files are imported with their mutants, and what they would compile runs plain."""
    codes, plain = {}, SourceFileLoader.exec_module
    for path in files:
        mutator = Mutator(path.relative_to(SOURCE).as_posix())
        tree = ast.fix_missing_locations(mutator.visit(ast.parse(path.read_text())))
        if mutator.unused:
            sys.exit(f"mutants.toml: {mutator.name} has no {min(mutator.unused)}")
        for node in ast.walk(tree):  # the new nodes come from texts of their own
            if hasattr(node, "lineno"):
                node.end_lineno, node.col_offset, node.end_col_offset = node.lineno, 0, 0
        codes[str(path)] = compile(tree, path, "exec")

    def exec_module(loader: SourceFileLoader, module: object) -> None:
        if loader.path not in codes:
            return plain(loader, module)
        vars(module)["_switch"] = SWITCHES
        exec(codes[loader.path], vars(module))
        vars(module)["compiled"] = lambda function, *_, **__: function

    SourceFileLoader.exec_module = exec_module


def passes(test: pytest.Item) -> bool:
    """The checker first forgets what it remembers, which another mutant or none has worked out."""
    for name, module in list(sys.modules.items()):
        for value in vars(module).values() if name.startswith("reducer.check") else ():
            if not isinstance(value, type) and hasattr(value, "cache_clear"):
                value.cache_clear()
    importlib.import_module("reducer.check.memory").IDLE.clear()
    SWITCHES.test = test
    return not any(report.failed for report in runtestprotocol(test, log=False))


class Campaign:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.all_caught = False

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        seconds, mutants = {}, SWITCHES.mutants
        if session.testsfailed:
            return True
        for test in session.items:
            start = time.process_time()
            if not passes(test):
                self.lines.append(f"{test.nodeid} fails with no mutant, and is left out.")
            else:
                seconds[test] = time.process_time() - start
        missed = [mutant for number, mutant in enumerate(mutants) if not self.is_caught(number, seconds)]
        self.all_caught = not missed and not self.lines
        self.lines += [f"MISSED by {len(mutant.tests)} tests: {mutant.name}" for mutant in missed]
        self.lines.append(f"{len(mutants) - len(missed)} of {len(mutants)} mutants were caught.")
        return True

    def is_caught(self, number: int, seconds: dict[pytest.Item, float]) -> bool:
        """A mutant that makes a test run on and on counts as caught."""
        tests = sorted(SWITCHES.mutants[number].tests & seconds.keys(), key=seconds.__getitem__)
        if child := os.fork():
            return os.waitpid(child, 0)[1] != 0
        try:
            SWITCHES.on = number
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            for test in tests:
                allowed = int(time.process_time() + 5 + 5 * seconds[test])
                resource.setrlimit(resource.RLIMIT_CPU, (allowed, resource.getrlimit(resource.RLIMIT_CPU)[1]))
                if not passes(test):
                    os._exit(1)
        finally:
            os._exit(0)


def own_tests(path: Path) -> list[Path]:
    """Those of a package are in the folder of its name. A file has the tests of its package, without the inner ones."""
    folder = ROOT / "tests" / path.relative_to(SOURCE)
    if folder.is_dir():
        return [folder]
    while not folder.is_dir():
        folder = folder.parent
    return sorted(folder.glob("test_*.py"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", default=["check", "formats/cover.py"], help="under src/reducer")
    parser.add_argument("--tests", nargs="+", help="in place of those under tests/check that go with the paths")
    arguments = parser.parse_args()
    paths = [SOURCE / path for path in arguments.paths]
    build_in(sorted({file for path in paths for file in (path.rglob("*.py") if path.is_dir() else [path])}))
    judged = [path if path.is_relative_to(SOURCE / "check") else SOURCE / "check" / "refutation" for path in paths]
    tests = arguments.tests or sorted({str(test) for path in judged for test in (*own_tests(path), *ELSEWHERE)})
    sys.path.insert(0, str(SOURCE.parent))
    pytest.main(["-qq", "--tb=no", "-p", "no:cacheprovider", *tests], plugins=[campaign := Campaign()])
    print(*campaign.lines, sep="\n")
    return not campaign.all_caught


if __name__ == "__main__":
    sys.exit(main())
