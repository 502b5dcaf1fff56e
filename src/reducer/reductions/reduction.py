"""One interface to a built-in construction, a scheme and a plug-in; and the way from an instance to its game."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from reducer.check import complete_play
from reducer.errors import InputError, Skipped
from reducer.partition.instance import Groups, Instance, prepare
from reducer.reductions.buckets import dhl2002_gap, with_maps
from reducer.reductions.construction import Construction, PlacedCells
from reducer.reductions.few_pieces import THREE_PIECES, TWO_PIECES
from reducer.reductions.plugin import Plugin
from reducer.reductions.scheme import construction_of
from reducer.schemes import Scheme, parse_scheme
from reducer.system.plugins import UserCode
from reducer.system.text import chosen
from reducer.tetris import Game, Play, Variant
from reducer.tetris.game import Loss
from reducer.tetris.play import CellArray, play_of
from reducer.tetris.rules import Entry

BUILT_IN = ("dhl2002", "dhl2002-gap", "journal2004", "temprano2015", "two-pieces2024", "three-pieces2024")

SCALES = ("minimal", "paper")

_RESERVOIR = 4


@lru_cache(maxsize=16)
def _load(name: str, plugin: UserCode | None) -> Construction:
    """So a plug-in runs once in each process. Raises InputError."""
    if plugin:
        is_scheme = name.lower().endswith(".toml")
        return construction_of(parse_scheme(plugin.text, name)) if is_scheme else Plugin(plugin).construction()
    family, _, reservoir = name.partition(":")
    if family == "dhl2002-gap":
        return dhl2002_gap(int(reservoir or _RESERVOIR))
    return {"two-pieces2024": TWO_PIECES, "three-pieces2024": THREE_PIECES}.get(name) or with_maps(name)


@dataclass(frozen=True)
class Reduction:
    """A map from 3-Partition to Tetris. It can be pickled, and the text of a user's file, the `plugin`, travels along.

    `variant` holds the rules to play by in place of the reduction's own. A `parsed` scheme needs no file.
    The methods take an instance that has been prepared and scaled. They raise MalformedGame, ReductionFailed, Skipped
    for an instance that breaks a precondition, or another InputError for a game past the size limits.
    """

    name: str
    plugin: UserCode | None = None
    variant: Variant = field(default_factory=Variant)
    parsed: Scheme | None = field(default=None, repr=False)

    def under(self, variant: Variant) -> "Reduction":
        """The same construction, with each rule that `variant` sets in place of the one that it has now."""
        changes = {name: value for name, value in vars(variant).items() if value is not None}
        return replace(self, variant=replace(self.variant, **changes))

    @property
    def _construction(self) -> Construction:
        return construction_of(self.parsed) if self.parsed else _load(self.name, self.plugin)

    @property
    def runs_code(self) -> bool:
        """Whether it is a Python file of the user's, whose games may depend on anything."""
        return self.plugin is not None and not self.name.lower().endswith(".toml")

    @property
    def scheme(self) -> Scheme | None:
        """The data that its games are built from, under its own rules. None if they are built by code."""
        return None if self.runs_code else self._construction.scheme

    @property
    def rules(self) -> str | None:
        """The rule set of its games. None for a plug-in, whose games name their own."""
        return self.variant.rules or (None if self.runs_code else self._construction.rules)

    @property
    def distinct(self) -> bool:
        """Whether it is only for instances whose numbers all differ."""
        return self._construction.distinct

    @property
    def source(self) -> str:
        return self._construction.source

    @property
    def reconstruction(self) -> bool:
        """Whether it was rebuilt from secondary descriptions and not from the paper's own figures."""
        return self._construction.reconstruction

    @property
    def title(self) -> str:
        return title(self.name, self.reconstruction)

    @property
    def target_multiple(self) -> int:
        return self._construction.target_multiple

    @property
    def has_forward(self) -> bool:
        return self._construction.forward is not None

    def admits(self, numbers: Sequence[int], target: int | None = None) -> bool:
        """Whether an instance meets the preconditions. `reduce` raises Skipped for any other."""
        return not self._construction.unmet(numbers, target or 3 * sum(numbers) // len(numbers))

    def reduce(self, numbers: Sequence[int], target: int) -> Game:
        if unmet := self._construction.unmet(numbers, target):
            raise Skipped(f"{self.name} {unmet}")
        return self.variant.apply(self._construction.reduce(numbers, target))

    def forward(self, numbers: Sequence[int], target: int, groups: Groups) -> Play | None:
        """The play that the proof intends for `groups`, or None if there is no such map.

        Each entry has cells and moves, up to the first placement that the rules do not allow.
        """
        play = self.intended(numbers, target, groups)
        return None if play is None else complete_play(self.reduce(numbers, target), play)

    def intended(self, numbers: Sequence[int], target: int, groups: Groups) -> Play | None:
        """As `forward`, but the entries are not completed, which would take a replay."""
        if (forward := self._construction.forward) is None:
            return None
        if isinstance(play := forward(numbers, target, groups), CellArray):
            return play_of(play)
        if self.variant == Variant() or all(entry.moves is None for entry in play):
            return play
        game = self._construction.reduce(numbers, target)
        if self.variant.apply(game).rule_set == game.rule_set:
            return play
        if any(entry.cells is None for entry in play):  # the moves mean something else now, so keep only the cells
            play = complete_play(game, play)
        return tuple(replace(entry, moves=None) if entry.cells else entry for entry in play)

    def backward(self, numbers: Sequence[int], target: int, cells: PlacedCells) -> Groups | None:
        """The groups that the proof reads from a winning play's `cells`; None without such a map."""
        backward = self._construction.backward
        return None if backward is None else tuple(map(tuple, backward(numbers, target, cells)))


def title(name: str, reconstruction: bool) -> str:
    """A reduction's name as it is shown to people."""
    return f"{name} (reconstruction)" if reconstruction else name


def find_reduction(name: str | Path = "dhl2002") -> Reduction:
    """As `load_reduction`, but a plug-in is only read. None of it runs until it is used."""
    name, word = str(name), str(name).strip().lower()
    family, colon, reservoir = word.partition(":")
    if colon and family == "dhl2002-gap":
        if not (reservoir.isdecimal() and len(reservoir) < 10 and int(reservoir) % 2 == 0):
            raise InputError(f"{name}: the reservoir must be an even number of rows below 10^9, as in {family}:20")
        return Reduction(word)
    if word in BUILT_IN:
        return Reduction(word)
    if word.endswith((".py", ".toml")):
        return Reduction(name, UserCode.read(name))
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
    _load(reduction.name, reduction.plugin)
    return reduction


def scale_factor(reduction: Reduction, numbers: Sequence[int], target: int, scale: str = "minimal") -> int:
    """What to multiply a prepared instance by: as little as the construction needs, or for "paper" 4s times first."""
    factor = 4 * (len(numbers) // 3) if chosen("scale", scale, SCALES) == "paper" else 1
    return factor * (reduction.target_multiple // math.gcd(reduction.target_multiple, factor * target))


def reduce(
    instance: Instance,
    reduction: Reduction | str = "dhl2002",
    *,
    scale: str = "minimal",
    allow_out_of_bounds: bool = False,
) -> Game:
    """Prepare, scale and reduce. The game takes the instance's name.

    Raises InputError for an instance out of bounds or a game too large, and as `Reduction.reduce` does.
    """
    if isinstance(reduction, str):
        reduction = load_reduction(reduction)
    return reduced(instance, reduction, scale, allow_out_of_bounds)[0]


def reduced(instance: Instance, reduction: Reduction, scale: str, allow_out_of_bounds: bool) -> tuple[Game, int]:
    """The game, and the factor that the prepared instance was multiplied by."""
    prepared = prepare(instance, allow_out_of_bounds=allow_out_of_bounds)
    factor = scale_factor(reduction, prepared.numbers, prepared.target, scale)
    try:
        game = reduction.reduce([factor * number for number in prepared.numbers], factor * prepared.target)
    except InputError as error:
        raise instance.fault(error) from None
    return replace(game, name=instance.name), factor
