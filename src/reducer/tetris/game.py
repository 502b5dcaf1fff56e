"""A game: a board, a queue, a rule set and an objective."""

import operator
import re
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Literal, cast, get_args

from reducer.errors import InputError, TooLarge
from reducer.system.text import chosen
from reducer.tetris.rotation import find_rules
from reducer.tetris.rules import PIECES, RULES, Entry, RuleSet, entering, rule_set
from reducer.tetris.sketch import sketch

Objective = Literal["rows", "tetrises", "pieces", "empty"]
Loss = Literal["after-clear", "before-clear"]

MAX_CELLS = 250_000_000
MAX_PIECES = 50_000_000
MAX_SIDE = 10_000_000

_NAMES = {"objective": get_args(Objective), "entry": get_args(Entry), "loss": get_args(Loss)}
_NO_PIECE = re.compile(f"[^{PIECES}]")
_BITS = str.maketrans("#.", "10")


@dataclass(frozen=True)
class Label:
    """What the pieces `start` to `end - 1` stand for; `number` if that is one number of an instance."""

    start: int
    end: int
    text: str
    number: int | None = None


@dataclass(frozen=True, kw_only=True)
class Game:
    """Can some play reach `k` of the `objective` before it loses?

    `rows` are the lowest rows of the board, top first, in "#" and "."; the rest of `height` is empty.
    `rules` names a built-in rule set, or the user's own that `rotation` holds. An illegal game raises InputError.
    """

    width: int
    height: int
    rows: tuple[str, ...]
    pieces: str
    k: int
    rules: str = "instantaneous"
    objective: Objective = "rows"
    limit: int | None = None
    name: str | None = None
    labels: tuple[Label, ...] = ()
    entry: Entry = "centre"
    loss: Loss = "after-clear"
    hold: bool = False
    rotation: RuleSet | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", tuple(self.rows))
        object.__setattr__(self, "labels", tuple(self.labels))
        _settle_names(self)
        if self.rotation is None:
            object.__setattr__(self, "rules", rule_set(self.rules).name)
        elif self.rules != self.rotation.name:
            raise InputError(f"the rules are {self.rules!r}, but the game's rotation system is {self.rotation.name!r}")
        if self.width < 1 or self.height < 1:
            raise InputError(f"the board is {self.width} x {self.height}; width and height must be at least 1")
        check_size(self.width * self.height, len(self.pieces))
        if max(self.width, self.height) > MAX_SIDE:
            raise TooLarge(f"the board is {self.width:,} x {self.height:,}; the limit is {MAX_SIDE:,} for each side")
        if self.k < 0:
            raise InputError(f"k is {self.k}; it cannot be negative")
        if stray := _NO_PIECE.search(self.pieces):
            raise InputError(f"piece {stray.start() + 1} is {stray[0]!r}, an unknown piece; use {' '.join(PIECES)}")
        self._check_rows()

    def _check_rows(self) -> None:
        if len(self.rows) > self.height:
            raise InputError(f"there are {len(self.rows)} rows but the height is {self.height}")
        stack, seen = 0, set()
        for number, row in enumerate(self.rows, 1):
            if row in seen:
                continue
            y, fault = len(self.rows) - number, None
            if len(row) != self.width:
                fault = f"has {len(row)} cells but the width is {self.width}"
            elif stray := row.strip("#."):
                fault = f"holds {stray[0]!r}; write '#' for a filled cell and '.' for an empty one"
            elif "." not in row:
                fault = "is full; a board cannot start with a full row"
            elif "#" in row:
                stack = stack or y + 1
                seen.add(row)
            elif stack:
                fault = "is an empty row under a filled cell"
            if fault:
                raise InputError(f"row {number} from the top (y = {y}) {fault}")
        if self.limit is not None and self.limit < 0:
            raise InputError(f"limit is {self.limit}; it cannot be negative")
        if self.limit is not None and stack > self.limit:
            raise InputError(f"the board has a filled cell at y = {stack - 1}, at or above its limit of {self.limit}")

    @property
    def rule_set(self) -> RuleSet:
        """All that decides where one piece can go on a given board: shapes, kicks, movement and entry."""
        return entering(self.rotation or rule_set(self.rules), self.entry)

    @property
    def setting(self) -> tuple[object, ...]:
        """Equal for two games just if they differ in no more than their queues, names and labels."""
        return _SETTING(self)

    @property
    def counts(self) -> str:
        """What k counts, in words."""
        return "empty boards" if self.objective == "empty" else self.objective

    @property
    def variants(self) -> tuple[str, ...]:
        """In words, each rule by which the game leaves the classic ones. `reducer-game/1` can state none of them."""
        used = {
            "a rotation system of its own": self.rotation is not None,
            "entry anywhere": self.entry != "centre",
            "loss before-clear": self.loss != "after-clear",
            "a hold": self.hold,
            "the objective empty": self.objective == "empty",
        }
        return tuple(words for words, is_used in used.items() if is_used)

    @property
    def rules_in_words(self) -> str:
        """As in "srs with entry anywhere and a hold"."""
        moving = self.variants[self.rotation is not None : -1 if self.objective == "empty" else None]
        return f"{self.rules} with {' and '.join(moving)}" if moving else self.rules

    @cached_property
    def board(self) -> tuple[int, ...]:
        """The rows that hold a filled cell, bottom first. Bit x of a row is set where cell x is filled."""
        masks = {row: int(row[::-1].translate(_BITS), 2) for row in set(self.rows)}
        return tuple(masks[row] for row in reversed(self.rows) if masks[row])

    def blind(self) -> "Game":
        """The game without its name and labels: all that a search may see."""
        if self.name is None and not self.labels:
            return self
        blind = object.__new__(Game)  # it needs no second check
        vars(blind).update(vars(self), name=None, labels=())
        return blind

    def _repr_svg_(self) -> str | None:
        return sketch(self.rows, self.width, self.height)


_SETTING = operator.attrgetter(*(f.name for f in fields(Game) if f.name not in ("pieces", "name", "labels")))


@dataclass(frozen=True)
class Variant:
    """The rules that a user asks for in place of a game's own. None leaves a rule as it is.

    If `rules` names a TOML file, it is read at once: `rotation` then holds its table, and `rules` the table's name.
    Raises InputError.
    """

    rules: str | None = None
    entry: Entry | None = None
    loss: Loss | None = None
    hold: bool | None = None
    rotation: RuleSet | None = None

    def __post_init__(self) -> None:
        _settle_names(self)
        found = self.rotation
        if self.rules is not None and (found is None or found.name != self.rules):
            found = find_rules(self.rules)
        if found is not None:
            object.__setattr__(self, "rules", found.name)
            object.__setattr__(self, "rotation", None if found == RULES.get(found.name) else found)

    @classmethod
    def typed(cls, rules: str | None, entry: str | None, loss: str | None, hold: bool | None) -> "Variant":
        """The same, for words that are not yet known to be names."""
        return cls(rules, cast(Entry | None, entry), cast(Loss | None, loss), hold)

    def apply(self, game: Game) -> Game:
        changes = {name: value for name, value in vars(self).items() if value is not None}
        if self.rules is not None:
            changes["rotation"] = self.rotation
        return replace(game, **changes) if any(getattr(game, name) != changes[name] for name in changes) else game


def _settle_names(owner: Game | Variant) -> None:
    for field, names in _NAMES.items():
        typed = getattr(owner, field, None)
        if typed not in names and (typed is not None or isinstance(owner, Game)):
            object.__setattr__(owner, field, chosen(field, str(typed), names))


def check_size(cells: int, pieces: int) -> None:
    """Refuse a game past the size limits. A reduction calls this before it builds anything."""
    if cells > MAX_CELLS:
        raise TooLarge(f"the board has {cells:,} cells; the limit is {MAX_CELLS:,}")
    if pieces > MAX_PIECES:
        raise TooLarge(f"the queue has {pieces:,} pieces; the limit is {MAX_PIECES:,}")
