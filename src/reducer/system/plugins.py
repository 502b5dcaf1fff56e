"""A user's FILE.py, a reduction or an impartial game: running it, blaming its lines, and listing its sources."""

import ast
import contextlib
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path
from types import ModuleType
from typing import Self

from reducer.errors import InputError
from reducer.system.records import read_text
from reducer.system.text import clip
from reducer.system.toml import MAX_CHARACTERS

_LONGEST_MESSAGE = 300

_COMPUTED_IMPORTS = {"importlib", "runpy", "__import__", "exec"}
"""With one of these, a file may load code whose name is not written in it."""


@dataclass(frozen=True)
class UserCode:
    """A file's text with its path, so that a worker on another machine runs the same code."""

    path: str
    text: str

    @classmethod
    def read(cls, path: str | Path) -> Self:
        return cls(
            str(path), read_text(path, MAX_CHARACTERS) if str(path).lower().endswith(".toml") else read_text(path)
        )

    @property
    def folder(self) -> Path:
        return Path(self.path).absolute().parent

    def load(self) -> ModuleType:
        """Run the file as a new module. Call it within `surroundings`. Raises whatever the file does."""
        module = ModuleType(f"reducer_plugin_{abs(hash(self)):x}")
        module.__file__ = self.path
        sys.modules[module.__name__] = module  # dataclasses look their module up here
        exec(compile(self.text, self.path, "exec", dont_inherit=True), vars(module))
        return module

    @contextlib.contextmanager
    def surroundings(self) -> Iterator[None]:
        """Around calls into the file: it can import the modules beside it, and it prints to standard error."""
        folder = str(self.folder)
        sys.path.append(folder)
        # Cached bytecode would hide an edit that keeps a file's size and falls within the same second.
        writes_none, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            with contextlib.redirect_stdout(sys.stderr):
                yield
        finally:
            sys.dont_write_bytecode = writes_none
            if folder in sys.path:
                del sys.path[-1 - sys.path[::-1].index(folder)]

    def blame(self, error: BaseException, when: str = "") -> str:
        """One line on what the file raised, with the last of its lines that ran. `when` is such as "on loading"."""
        cause = error.msg if isinstance(error, SyntaxError) else str(error)
        return self.describe(error, f"{f'{type(error).__name__} {when}'.strip()}: {cause}".removesuffix(": "))

    def describe(self, error: BaseException, cause: str) -> str:
        """`cause`, at the last line of the file that ran before `error`."""
        numbers = [
            line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == self.path
        ]
        if isinstance(error, SyntaxError) and error.filename == self.path and error.lineno:
            numbers.append(error.lineno)
        cause = clip(" ".join(cause.split()), _LONGEST_MESSAGE)
        if not numbers:
            return f"{self.path}: {cause}"
        line = clip("".join(self.text.split("\n")[numbers[-1] - 1 : numbers[-1]]).strip(), _LONGEST_MESSAGE)
        return f"{self.path}, line {numbers[-1]}: {cause}, in `{line}`"

    def sources(self) -> list[Path]:
        """The user's other Python files that this one may import, at any depth, on loading or inside a function.

        They are read off the text, so the list does not depend on which lines have run. Load the file first, in case
        it extends `sys.path`. Installed libraries are left out.
        """
        found: set[Path] = set()
        texts = [self.text]
        while texts:
            for path in set(self._reached(texts.pop())) - found:
                found.add(path)
                with contextlib.suppress(InputError):
                    texts.append(read_text(path))
        return sorted(found - {Path(self.path).absolute()})

    def _reached(self, text: str) -> Iterator[Path]:
        installed = [sysconfig.get_path(place) for place in ("stdlib", "purelib", "platlib")]
        elsewhere = [place for place in sys.path if not any(Path(place).is_relative_to(each) for each in installed)]
        for name in self._imported(text) - {"reducer", *sys.stdlib_module_names}:
            for places in [str(self.folder)], elsewhere:
                if name.isidentifier() and (spec := PathFinder.find_spec(name, places)):
                    yield from [Path(spec.origin).absolute()] if spec.origin else []
                    for package in spec.submodule_search_locations or ():
                        yield from Path(package).absolute().rglob("*.py")

    def _imported(self, text: str) -> set[str]:
        """The top-level modules that `text` names. If it computes names, so may any string or file beside it be."""
        try:
            nodes = list(ast.walk(ast.parse(text)))
        except (SyntaxError, ValueError, RecursionError):
            return set()
        names = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
        names |= {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom) and not node.level}
        words = names | {node.id for node in nodes if isinstance(node, ast.Name)}
        if any(word.partition(".")[0] in _COMPUTED_IMPORTS for word in words):
            names |= {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
            names |= {path.stem for path in self.folder.glob("*.py")}
        return {name.partition(".")[0] for name in names}
