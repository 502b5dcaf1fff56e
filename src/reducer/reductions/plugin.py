"""A reduction in a user's FILE.py. Nothing that it returns is taken on trust."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec

from reducer.errors import InputError, TooLarge
from reducer.partition.instance import Groups
from reducer.reductions.construction import Construction, MalformedGame, PlacedCells, ReductionFailed
from reducer.system.plugins import UserCode
from reducer.system.text import clip
from reducer.tetris import Game, Play, game_from_dict
from reducer.tetris.game import MAX_PIECES
from reducer.tetris.play import joined

_AT_ONCE = 100
_LONGEST_LIST = 1_000_000
"""Pieces. In a list each takes 400 bytes, so more stay in their arrays."""


class Plugin:
    """Runs the file. Raises InputError."""

    def __init__(self, code: UserCode) -> None:
        self._code, self._name = code, code.path
        try:
            with self._running():
                self._module = code.load()
        except (MalformedGame, ReductionFailed) as error:
            raise InputError(str(error)) from None

    def construction(self) -> Construction:
        names = vars(self._module)
        if not callable(names.get("reduce")):
            raise InputError(f"{self._name}: the file defines no function reduce(numbers, target)")
        if not isinstance(multiple := names.get("TARGET_MULTIPLE", 1), int) or multiple < 1:
            raise InputError(f"{self._name}: TARGET_MULTIPLE is {multiple!r}; it must be a whole number from 1 up")
        return Construction(
            self._reduce,
            self._forward if callable(names.get("forward")) else None,
            self._backward if callable(names.get("backward")) else None,
            self._admits if callable(names.get("admits")) else None,
            source=str(names.get("SOURCE", self._name)),
            reconstruction=bool(names.get("RECONSTRUCTION")),
            target_multiple=int(multiple),
            distinct=bool(names.get("DISTINCT")),
        )

    @contextmanager
    def _running(self) -> Iterator[None]:
        """Around a call into the file: what it prints goes to standard error, and what it raises names its line."""
        try:
            with self._code.surroundings():
                yield
        except TooLarge:
            raise
        except (InputError, MalformedGame) as error:  # from Game(...) or a gadget
            raise MalformedGame(self._code.describe(error, str(error))) from None
        except (Exception, SystemExit) as error:
            raise ReductionFailed(self._code.blame(error)) from None

    def _run(self, function: str, numbers: Sequence[int], *arguments: object) -> Any:
        if sum(numbers) > MAX_PIECES:  # its game is unary in the numbers, and there is no asking how large
            raise TooLarge(f"the numbers sum to more than {MAX_PIECES:,}, the limit for a plug-in")
        with self._running():
            return getattr(self._module, function)(list(numbers), *arguments)

    def _in_json(self, value: object) -> Any:
        """In JSON's types. Even a Game becomes a dict, so that the types of its fields are checked."""
        with self._running():  # a generator runs only now
            return msgspec.to_builtins(value, enc_hook=_plain)

    def _admits(self, numbers: Sequence[int], target: int) -> bool:
        if not isinstance(admitted := self._in_json(self._run("admits", numbers, target)), int):
            raise ReductionFailed(f"{self._name}: admits returned {clip(repr(admitted), 60)}, not True or False")
        return bool(admitted)

    def _reduce(self, numbers: Sequence[int], target: int) -> Game:
        if not isinstance(game := self._in_json(self._run("reduce", numbers, target)), dict):
            raise MalformedGame(f"{self._name}: reduce returned {clip(repr(game), 60)}, not a Game or a dict")
        try:
            return game_from_dict(game)
        except TooLarge:
            raise
        except InputError as error:
            raise MalformedGame(f"{self._name}: {error}") from None

    def _forward(self, numbers: Sequence[int], target: int, groups: Groups) -> Play:
        """From a play's record or its entries, each a Placement, a dict or just the cells."""
        entries = self._run("forward", numbers, target, [list(group) for group in groups])
        try:
            return joined(self._parts(iter(entries["play"] if isinstance(entries, Mapping) else entries)))
        except (msgspec.ValidationError, TypeError, KeyError) as error:
            raise ReductionFailed(f"{self._name}: forward must return the cells of each piece: {error}") from None

    def _parts(self, entries: Iterator[object]) -> Iterator[Play]:
        """A few at a time, so that a long play is never copied whole."""
        while some := self._in_json(itertools.islice(entries, _AT_ONCE)):
            yield msgspec.convert([entry if isinstance(entry, dict) else {"cells": entry} for entry in some], Play)

    def _backward(self, numbers: Sequence[int], target: int, cells: PlacedCells) -> list[list[int]]:
        groups = self._run("backward", numbers, target, list(cells) if len(cells) <= _LONGEST_LIST else cells)
        try:
            return msgspec.convert(self._in_json(groups), list[list[int]])
        except msgspec.ValidationError as error:
            raise ReductionFailed(f"{self._name}: backward must return lists of indices: {error}") from None


def _plain(value: Any) -> object:
    """JSON's counterpart of what else a plug-in may return, such as NumPy's types or `reversed(rows)`."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterable) else repr(value)
