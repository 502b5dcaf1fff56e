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
from reducer.errors import InputError, Skipped, TooLarge
from reducer.reductions.errors import MalformedGame, ReductionFailed
from reducer.reductions.maps import Cells, Groups
from reducer.reductions.plugin import Plugin, execute
from reducer.reductions.scheme import as_module
from reducer.schemes import Scheme, parse_scheme
from reducer.system.text import chosen, clip
from reducer.tetris import Game, Play, Variant, game_from_dict
from reducer.tetris.game import MAX_PIECES, Loss
from reducer.tetris.play import play_of
from reducer.tetris.rules import Entry

BUILT_IN = ("dhl2002", "dhl2002-gap", "journal2004", "temprano2015", "two-pieces2024", "three-pieces2024")

SCALES = ("minimal", "paper")

_NO_VARIANT = Variant()


@dataclass(frozen=True)
class Reduction:
    """A map from 3-Partition to Tetris. It can be pickled, and a plug-in's text travels with it.

    `variant` holds the rules to play by in place of the reduction's own, and `override` names its rule set.
    The methods take an instance that has been prepared and scaled. They raise MalformedGame, ReductionFailed, Skipped
    for an instance that breaks a precondition, or another InputError for a game past the size limits.
    """

    name: str
    override: str | None = None
    plugin: Plugin | None = None
    parameters: tuple[int, ...] = ()
    variant: Variant = _NO_VARIANT

    def __post_init__(self) -> None:
        if self.override is not None:
            object.__setattr__(self, "variant", replace(self.variant, rules=self.override))
        object.__setattr__(self, "override", self.variant.rules)

    def under(self, variant: Variant) -> "Reduction":
        """The same construction, with each rule that `variant` sets in place of the one that it has now."""
        changes = {name: value for name, value in vars(variant).items() if value is not None}
        return replace(self, override=None, variant=replace(self.variant, **changes))

    @property
    def _module(self) -> ModuleType:
        if self.plugin and not self.runs_code:
            return as_module(parse_scheme(self.plugin.text, self.plugin.path))
        if self.plugin:
            return execute(self.plugin)
        return importlib.import_module(f"reducer.reductions.{self.name.partition(':')[0].replace('-', '_')}")

    @property
    def runs_code(self) -> bool:
        """Whether it is a Python file of the user's, whose games may depend on anything."""
        return self.plugin is not None and not self.plugin.path.lower().endswith(".toml")

    @property
    def scheme(self) -> Scheme | None:
        """The data that its games are built from, before any override. None if they are built by code."""
        return None if self.runs_code else getattr(self._module, "SCHEME", None)

    @property
    def distinct(self) -> bool:
        """Whether it is only for instances whose numbers all differ."""
        return scheme.distinct if (scheme := self.scheme) else bool(getattr(self._module, "DISTINCT", False))

    def admits(self, numbers: Sequence[int], target: int | None = None) -> bool:
        """Whether an instance meets the preconditions. `reduce` raises Skipped for any other."""
        return self.unmet(numbers, target) is None

    def unmet(self, numbers: Sequence[int], target: int | None = None) -> str | None:
        """The precondition that an instance breaks, in words that follow the reduction's name, or None."""
        if self.distinct and len(set(numbers)) < len(numbers):
            return "needs distinct numbers"
        if self.scheme is not None:
            return self.scheme.unmet(numbers)
        if not self._defines("admits"):
            return None
        admitted = self._call("admits", numbers, sum(numbers) // (len(numbers) // 3) if target is None else target)
        if not isinstance(admitted, int):
            raise ReductionFailed(f"{self.name}: admits returned {clip(repr(admitted), 60)}, not True or False")
        return None if admitted else "does not admit this instance"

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
        return self.override or (None if self.runs_code else str(self._module.RULES))

    @property
    def target_multiple(self) -> int:
        return int(getattr(self._module, "TARGET_MULTIPLE", 1))

    def reduce(self, numbers: Sequence[int], target: int) -> Game:
        return self.variant.apply(self._own_game(numbers, target))

    @property
    def has_forward(self) -> bool:
        return self._defines("forward")

    def forward(self, numbers: Sequence[int], target: int, groups: Groups) -> Play | None:
        """The play that the proof intends for `groups`, or None if there is no such map.

        Each entry has cells and moves, up to the first placement that the rules do not allow.
        """
        play = self.intended(numbers, target, groups)
        return None if play is None else complete_play(self.reduce(numbers, target), play)

    def intended(self, numbers: Sequence[int], target: int, groups: Groups) -> Play | None:
        """As `forward`, but the entries are not completed, which would take a replay."""
        if not self.has_forward:
            return None
        play = self._as_play(self._call("forward", numbers, target, [list(group) for group in groups]))
        if self.variant == _NO_VARIANT or not self.plugin or all(entry.moves is None for entry in play):
            return play
        game = self._own_game(numbers, target)
        if self.variant.apply(game).rule_set == game.rule_set:
            return play
        if any(entry.cells is None for entry in play):  # the moves mean something else now, so keep only the cells
            play = complete_play(game, play)
        return tuple(replace(entry, moves=None) if entry.cells else entry for entry in play)

    def backward(
        self, numbers: Sequence[int], target: int, cells: Sequence[Cells]
    ) -> tuple[tuple[int, ...], ...] | None:
        """The groups, as indices, that the proof reads from a winning play's `cells`; None without such a map."""
        if not self._defines("backward"):
            return None
        groups = self._call("backward", numbers, target, list(cells) if self.plugin else cells)
        try:
            return msgspec.convert(groups, tuple[tuple[int, ...], ...])
        except msgspec.ValidationError as error:
            raise ReductionFailed(f"{self.name}: backward must return lists of indices: {error}") from None

    def _defines(self, function: str) -> bool:
        return callable(getattr(self._module, function, None))

    def _call(self, function: str, numbers: Sequence[int], *arguments: object) -> Any:
        call = getattr(self._module, function)
        if not (self.plugin and self.runs_code):
            return call(list(numbers), *arguments, *self.parameters)
        if sum(numbers) > MAX_PIECES:  # its game is unary in the numbers, and there is no asking how large
            raise TooLarge(f"the numbers sum to more than {MAX_PIECES:,}, the limit for a plug-in")
        with self.plugin.running():
            return msgspec.to_builtins(call(list(numbers), *arguments), enc_hook=_plain)

    def _own_game(self, numbers: Sequence[int], target: int) -> Game:
        if unmet := self.unmet(numbers, target):
            raise Skipped(f"{self.name} {unmet}")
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

    def _as_play(self, entries: Any) -> Play:
        """A play from its record or its entries, each a Placement, a dict or just the cells."""
        if not self.plugin:
            return play_of(entries)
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
    name, word = str(name), str(name).strip().lower()
    family, colon, parameter = word.partition(":")
    if word in BUILT_IN:
        return Reduction(word, rules)
    if colon and family == "dhl2002-gap":
        if not (parameter.isdecimal() and len(parameter) < 10 and int(parameter) % 2 == 0):
            raise InputError(f"{name}: the reservoir must be an even number of rows below 10^9, as in {family}:20")
        return Reduction(word, rules, parameters=(int(parameter),))
    if word.endswith((".py", ".toml")):
        return Reduction(name, rules, Plugin.read(name))
    raise InputError(f"unknown reduction {name!r}; choose from {', '.join(BUILT_IN)}, or give a FILE.toml or FILE.py")


def load_reduction(
    name: str | Path = "dhl2002",
    rules: str | None = None,
    *,
    entry: Entry | None = None,
    loss: Loss | None = None,
    hold: bool | None = None,
) -> Reduction:
    """A built-in reduction, a FILE.toml or a FILE.py. Raises InputError.

    Each rule that is given replaces the reduction's own. `rules` names a rule set, or a FILE.toml that holds one.
    """
    reduction = find_reduction(name).under(Variant(rules, entry, loss, hold))
    if reduction.plugin:
        reduction.source  # noqa: B018 (loads the file)
    return reduction


def scale_factor(reduction: Reduction, numbers: Sequence[int], target: int, scale: str = "minimal") -> int:
    """What to multiply a prepared instance by: as little as the construction needs, or for "paper" 4s times first."""
    factor = 4 * (len(numbers) // 3) if chosen("scale", scale, SCALES) == "paper" else 1
    return factor * (reduction.target_multiple // math.gcd(reduction.target_multiple, factor * target))
