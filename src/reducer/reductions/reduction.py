"""One interface to a built-in construction and a plug-in. Both are modules that define `reduce`."""

import importlib
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any

import msgspec

from reducer.check import complete_play
from reducer.errors import InputError, TooLarge
from reducer.reductions.errors import MalformedGame, ReductionFailed
from reducer.reductions.maps import Cells, Groups
from reducer.reductions.plugin import Plugin, execute
from reducer.reductions.scheme import as_module
from reducer.schemes import Scheme, parse_scheme
from reducer.tetris import Game, Placement, Play, game_from_dict
from reducer.tetris.game import MAX_PIECES
from reducer.tetris.rules import rule_set
from reducer.text import clip

BUILT_IN = ("dhl2002", "dhl2002-gap", "journal2004", "temprano2015", "two-pieces2024")

SCALES = ("minimal", "paper")


@dataclass(frozen=True)
class Reduction:
    """A map from 3-Partition to Tetris. It can be pickled, and a plug-in's text travels with it.

    `override` is a rule set to play by in place of the reduction's own. Its methods take an instance that has been
    prepared and scaled. They raise MalformedGame, ReductionFailed, or InputError for a game past the size limits.
    """

    name: str
    override: str | None = None
    plugin: Plugin | None = None
    parameters: tuple[int, ...] = ()

    @property
    def _module(self) -> ModuleType:
        if self.plugin and not self._runs_code:
            return as_module(parse_scheme(self.plugin.text, self.plugin.path))
        if self.plugin:
            return execute(self.plugin)
        return importlib.import_module(f"reducer.reductions.{self.name.partition(':')[0].replace('-', '_')}")

    @property
    def _runs_code(self) -> bool:
        return self.plugin is not None and not self.plugin.path.lower().endswith(".toml")

    @property
    def scheme(self) -> Scheme | None:
        """The data that its games are built from, before any override. None if they are built by code."""
        return None if self._runs_code else getattr(self._module, "SCHEME", None)

    def admits(self, numbers: Sequence[int]) -> bool:
        """Whether the numbers meet a scheme's preconditions. `reduce` refuses others."""
        return (scheme := self.scheme) is None or scheme.unmet(numbers) is None

    @property
    def source(self) -> str:
        return str(getattr(self._module, "SOURCE", self.name))

    @property
    def reconstruction(self) -> bool:
        """Whether it was rebuilt from secondary descriptions and not from the paper's own figures."""
        return bool(getattr(self._module, "RECONSTRUCTION", False))

    @property
    def title(self) -> str:
        return title(self.name, self.reconstruction)

    @property
    def rules(self) -> str | None:
        """The rule set of its games. None for a plug-in, whose games name their own."""
        return self.override or (None if self._runs_code else str(self._module.RULES))

    @property
    def target_multiple(self) -> int:
        return int(getattr(self._module, "TARGET_MULTIPLE", 1))

    def reduce(self, numbers: Sequence[int], target: int) -> Game:
        return self._overridden(self._own_game(numbers, target))

    def forward(self, numbers: Sequence[int], target: int, groups: Groups) -> Play | None:
        """The play that the proof intends for `groups`, or None if there is no such map.

        Each entry has cells and moves, up to the first placement that the rules do not allow.
        """
        if not callable(getattr(self._module, "forward", None)):
            return None
        game = self._own_game(numbers, target)
        play = self._as_play(self._call("forward", numbers, target, [list(group) for group in groups]))
        if self.override not in (None, game.rules):  # the moves mean something else now, so keep only the cells
            if any(entry.cells is None for entry in play):
                play = complete_play(game, play)
            play = tuple(Placement(entry.cells) if entry.cells else entry for entry in play)
        return complete_play(self._overridden(game), play)

    def backward(
        self, numbers: Sequence[int], target: int, cells: Sequence[Cells]
    ) -> tuple[tuple[int, ...], ...] | None:
        """The groups, as indices, that the proof reads from a winning play's `cells`; None without such a map."""
        if not callable(getattr(self._module, "backward", None)):
            return None
        groups = self._call("backward", numbers, target, list(cells))
        try:
            return msgspec.convert(groups, tuple[tuple[int, ...], ...])
        except msgspec.ValidationError as error:
            raise ReductionFailed(f"{self.name}: backward must return lists of indices: {error}") from None

    def _call(self, function: str, numbers: Sequence[int], *arguments: object) -> Any:
        call = getattr(self._module, function)
        if not (self.plugin and self._runs_code):
            return call(list(numbers), *arguments, *self.parameters)
        if sum(numbers) > MAX_PIECES:  # its game is unary in the numbers, and there is no asking how large
            raise TooLarge(f"the numbers sum to more than {MAX_PIECES:,}, the limit for a plug-in")
        with self.plugin.running():
            return msgspec.to_builtins(call(list(numbers), *arguments), enc_hook=_plain)

    def _own_game(self, numbers: Sequence[int], target: int) -> Game:
        game = self._call("reduce", numbers, target)
        if isinstance(game, Game):  # a plug-in's has become a dict, so that the types of its fields are checked
            return game
        if not isinstance(game, dict):
            raise MalformedGame(f"{self.name}: reduce returned {clip(repr(game), 60)}, not a Game or a dict")
        try:
            return game_from_dict(game)
        except TooLarge:
            raise
        except InputError as error:
            raise MalformedGame(f"{self.name}: {error}") from None

    def _overridden(self, game: Game) -> Game:
        return game if self.override in (None, game.rules) else replace(game, rules=self.override or game.rules)

    def _as_play(self, entries: Any) -> Play:
        """A play from its record or its entries, each a Placement, a dict or just the cells."""
        if not self.plugin:
            return tuple(map(Placement, entries))
        try:
            entries = entries["play"] if isinstance(entries, dict) else entries
            return msgspec.convert([entry if isinstance(entry, dict) else {"cells": entry} for entry in entries], Play)
        except (msgspec.ValidationError, TypeError, KeyError) as error:
            raise ReductionFailed(f"{self.name}: forward must return the cells of each piece: {error}") from None


def _plain(value: Any) -> object:
    """JSON's counterpart of what else a plug-in may return, such as NumPy's types or `reversed(rows)`."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, Iterable) else repr(value)


def title(name: str, reconstruction: bool) -> str:
    """A reduction's name as it is shown to people."""
    return f"{name} (reconstruction)" if reconstruction else name


def find_reduction(name: str | Path = "dhl2002", rules: str | None = None) -> Reduction:
    """As `load_reduction`, but a plug-in is only read. None of it runs until it is used."""
    if rules is not None:
        rule_set(rules)
    name = str(name)
    family, colon, parameter = name.partition(":")
    if name in BUILT_IN:
        return Reduction(name, rules)
    if colon and family == "dhl2002-gap":
        if not (parameter.isdecimal() and len(parameter) < 10 and int(parameter) % 2 == 0):
            raise InputError(f"{name}: the reservoir must be an even number of rows below 10^9, as in {family}:20")
        return Reduction(name, rules, parameters=(int(parameter),))
    if name.lower().endswith((".py", ".toml")):
        return Reduction(name, rules, Plugin.read(name))
    raise InputError(f"unknown reduction {name!r}; choose from {', '.join(BUILT_IN)}, or give a FILE.toml or FILE.py")


def load_reduction(name: str | Path = "dhl2002", rules: str | None = None) -> Reduction:
    """A built-in reduction, a FILE.toml or a FILE.py, played by `rules` if they are given. Raises InputError."""
    reduction = find_reduction(name, rules)
    if reduction.plugin:
        reduction.source  # noqa: B018 (loads the file)
    return reduction


def check_scale(scale: str) -> None:
    if scale not in SCALES:
        raise InputError(f"unknown scale {scale!r}; choose from {', '.join(SCALES)}")


def scale_factor(reduction: Reduction, numbers: Sequence[int], target: int, scale: str = "minimal") -> int:
    """What to multiply a prepared instance by: as little as the construction needs, or for "paper" 4s times first."""
    check_scale(scale)
    factor = 4 * (len(numbers) // 3) if scale == "paper" else 1
    return factor * (reduction.target_multiple // math.gcd(reduction.target_multiple, factor * target))
