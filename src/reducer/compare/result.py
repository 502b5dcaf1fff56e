"""The result for one instance, and its stored form."""

import json
import re
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any, Literal, TypeVar

import msgspec

from reducer.errors import InputError
from reducer.partition.numbers import Number
from reducer.system.budget import Answer
from reducer.tetris import Game, Play, game_to_dict
from reducer.tetris.files import entries_json
from reducer.tetris.game import Loss
from reducer.tetris.rules import Entry

T = TypeVar("T")
GroupedNumbers = tuple[tuple[Number, ...], ...]
Verdict = Literal["agree", "mismatch", "undecided"]
Kind = Literal[
    "no-became-yes", "yes-became-no", "bad-forward-map", "bad-backward-map", "malformed-game", "unexpected-answer"
]
MapCheck = Literal["passed", "failed"]
TimedStage = Literal["reducing", "solving", "searching", "mapping", "certifying_partition", "certifying_tetris"]

_ENCODER = msgspec.json.Encoder(decimal_format="number")
_NOT_ASCII = re.compile("[^\x00-\x7e]")


@dataclass(frozen=True, kw_only=True)
class Side:
    """One of the two answers. A yes is `certified` by its checked witness, a no only by a checked certificate.

    `uncertified` says why a certificate that was asked for is missing. If the checker `rejected` it, the answer
    was withdrawn and is unknown. Files are relative to the run's folder.

    `seconds` went by on the clock. `cpu_seconds` are those of finding the answer alone. They are None if that was
    not done, or was cut short by killing its worker, or in a result of a release that did not measure them.
    """

    answer: Answer = "unknown"
    method: str | None = None
    reason: str | None = None
    seconds: float = 0.0
    cpu_seconds: float | None = None
    certifying_cpu_seconds: float | None = None
    certified: bool = False
    uncertified: str | None = None
    rejected: bool = False
    certificate_files: tuple[str, ...] = ()

    @property
    def lacks_certificate(self) -> bool:
        return self.answer == "no" and not self.certified


@dataclass(frozen=True, kw_only=True)
class PartitionSide(Side):
    """The direct answer. `effort` is in the method's own unit; `groups` hold the numbers as given.

    `others` are the answers of the ILP and of SAT, if a cross-check was asked for.
    """

    effort: int = 0
    groups: GroupedNumbers | None = None
    others: tuple[Side, ...] = ()


@dataclass(frozen=True, kw_only=True)
class TetrisSide(Side):
    """The search's answer. `states` and `alive` are the search's; the size is None if no game was built.

    A stored result names `game_file` and `play_file`; any other holds `game` and `play`, a long one packed into a
    sequence that reads like the tuple. `groups` are what the backward map read from the play.
    A yes is `settled` if the search left the game unknown, for the `reason` given,
    and the forward map's play won it. Such a yes was not found blind. `digest` tells the game from any other.
    """

    settled: bool = False
    digest: str | None = None
    states: int = 0
    alive: tuple[int, ...] = ()
    width: int | None = None
    height: int | None = None
    pieces: int | None = None
    groups: GroupedNumbers | None = None
    game_file: str | None = None
    play_file: str | None = None
    game: Game | None = None
    play: Play | None = None


@dataclass(frozen=True, kw_only=True)
class Result:
    """Both answers for one instance, and the verdict on them. `reason` explains any verdict but "agree".

    `numbers` and `target` are the user's, `steps` tell how they were prepared, and `scale` is the factor that they
    were then multiplied by. A map that was not run is None. `id` tells the instances of a folder apart, and a later
    `attempt` replaces an earlier one. `crashed` marks a worker that died for a cause other than a limit.
    `rules`, `entry`, `loss`, `hold` and `rotation` are as in the game's record. `file` is the input that last gave the
    instance, relative to the folder, and `origin` is the instance's own.
    """

    format: Literal["reducer-result/1", "reducer-result/2"] = "reducer-result/2"
    name: str
    target: Number
    numbers: tuple[Number, ...]
    expected: Answer | None = None
    origin: dict[str, Any] | None = field(default=None, hash=False)
    reduction: str
    reconstruction: bool = False
    rules: str | None = None
    entry: Entry = "centre"
    loss: Loss = "after-clear"
    hold: bool = False
    rotation: dict[str, Any] | None = field(default=None, hash=False)
    scale: int = 1
    steps: tuple[str, ...] = ()
    verdict: Verdict = "undecided"
    kind: Kind | None = None
    reason: str | None = None
    partition: PartitionSide = PartitionSide()
    tetris: TetrisSide = TetrisSide()
    forward_map: MapCheck | None = None
    backward_map: MapCheck | None = None
    seconds: float = 0.0
    reducing_cpu_seconds: float | None = None
    mapping_cpu_seconds: float | None = None
    timeout: float | None = None
    memory: float | None = None
    crashed: bool = False
    id: str = ""
    attempt: int = 1
    file: str | None = None

    @property
    def variants(self) -> tuple[str, ...]:
        """In words, each of `entry`, `loss` and `hold` that is not the classic one."""
        used = {"entry anywhere": self.entry != "centre", "loss before-clear": self.loss != "after-clear"}
        return tuple(words for words, is_used in (used | {"a hold": self.hold}).items() if is_used)

    @property
    def played(self) -> str | None:
        """All the rules in words, such as "srs" or "20g with entry anywhere and a hold"."""
        return " with ".join(filter(None, (self.rules, " and ".join(self.variants)))) if self.rules else None

    @property
    def s(self) -> int:
        """The number of groups."""
        return len(self.numbers) // 3

    @property
    def family(self) -> str:
        """The kind of instance that its origin names, such as "planted", or else "other"."""
        kind = (self.origin or {}).get("kind")
        return "other" if not isinstance(kind, str) or not kind else "pairs" if kind == "pair" else kind

    @property
    def cpu_seconds(self) -> "dict[TimedStage, float | None]":
        direct, searched = self.partition, self.tetris
        return {
            "reducing": self.reducing_cpu_seconds,
            "solving": direct.cpu_seconds,
            "searching": searched.cpu_seconds,
            "mapping": self.mapping_cpu_seconds,
            "certifying_partition": direct.certifying_cpu_seconds,
            "certifying_tetris": searched.certifying_cpu_seconds,
        }

    @property
    def rejected(self) -> bool:
        """Whether the checker refused a no."""
        return self.partition.rejected or self.tetris.rejected

    @property
    def certified(self) -> bool:
        return self.partition.certified and self.tetris.certified

    @property
    def uncertified(self) -> str | None:
        """Why a no has no certificate, if one has none."""
        lacking = (side for side in (self.partition, self.tetris) if side.lacks_certificate)
        return next((side.uncertified or "no certificate was asked for" for side in lacking), None)


def result_to_json(result: Result) -> str:
    """One line of ASCII, with every number exact."""
    tetris = result.tetris
    inline = {
        "game": None if tetris.game is None else game_to_dict(tetris.game),
        "play": None if tetris.play is None else msgspec.Raw(f"[{''.join(entries_json(tetris.play))}]"),
    }
    text = encode(vars(result) | {"tetris": vars(tetris) | inline}).decode()
    return _NOT_ASCII.sub(lambda match: json.dumps(match[0])[1:-1], text)


def encode(record: object) -> bytes:
    try:
        return _ENCODER.encode(record)
    except UnicodeEncodeError:  # a lone surrogate, as in a file name that is not UTF-8
        return _ENCODER.encode(_spelled_out(msgspec.to_builtins(record, builtin_types=[Decimal, msgspec.Raw])))


def _spelled_out(value: object) -> object:
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, dict):
        return {key: _spelled_out(item) for key, item in value.items()}
    return [*map(_spelled_out, value)] if isinstance(value, list | tuple) else value


def decode(text: bytes, kind: type[T], place: object) -> T:
    try:
        return msgspec.json.decode(text.removeprefix(b"\xef\xbb\xbf"), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{place}: not as `reducer verify` writes it: {error}") from None
