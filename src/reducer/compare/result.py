"""The stored formats: one result per instance, and the record of the run that made them."""

import contextlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from reducer.errors import InputError
from reducer.partition.numbers import Number
from reducer.system.budget import Answer
from reducer.system.outputs import careful, written_in
from reducer.tetris import Game, Play, game_to_dict
from reducer.tetris.files import entries_json
from reducer.tetris.game import Loss
from reducer.tetris.reading import read_play, read_stored_game
from reducer.tetris.rules import Entry

RESULTS_FILE = "results.jsonl"
RUN_FILE = "run.json"
REPORTS = ("report.html", "report.md", "report.csv", "report.tex")
PLOT_FOLDER, TABLE_FOLDER = "report-plots", "report-tables"
STUDY_FILE = "study.json"

MAX_RUNS = 26
"""In a study. Its CSV file names each by a letter."""

LISTED = 1000
"""A batch lists this many of the instances that it refused, and of those that it skipped. It counts them all."""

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
        lacking = (side for side in (self.partition, self.tetris) if side.answer == "no" and not side.certified)
        return next((side.uncertified or "no certificate was asked for" for side in lacking), None)


@dataclass(frozen=True, kw_only=True)
class Batch:
    """What one command did with its `inputs`. It is `finished` once it has read them to the end.

    `done` instances have a result, and `first` is the id of the first. Others were `refused` as bad input, or
    `skipped` by a precondition of the reduction; `refusals` and `skips` give the place and the cause of the first ones.
    An unfinished batch has the `total` of its inputs, if they could be counted, and `stopped_at` gives the place of
    each of the first instances that it left open, with how far that had come. After a kill, all may be a second old.
    """

    inputs: tuple[str, ...] = ()
    first: str = ""
    finished: bool = False
    done: int = 0
    refused: int = 0
    skipped: int = 0
    refusals: tuple[str, ...] = ()
    skips: tuple[str, ...] = ()
    total: int | None = None
    stopped_at: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Run:
    """How the results of a folder were made. Runs with the same `fingerprint` may share results.

    `options` holds the fields of `Options`. `commands` lists each distinct command line that wrote to the folder.
    `source` is the reduction's citation, and `started` is in ISO 8601. `batches` has the last one for each set of
    inputs; the first release kept none. `rotation` is the table of a rule file, and `scheme` the text of a reduction
    that is one.
    """

    format: Literal["reducer-run/1"] = "reducer-run/1"
    fingerprint: Annotated[str, msgspec.Meta(pattern=r"\A[0-9A-Za-z]+\Z")]
    started: str
    commands: tuple[str, ...] = ()
    options: dict[str, Any]
    reduction: str
    source: str = ""
    reconstruction: bool = False
    versions: dict[str, str]
    rotation: dict[str, Any] | None = None
    batches: tuple[Batch, ...] = ()
    scheme: str | None = None

    @property
    def finished(self) -> bool | None:
        """Whether every batch read its inputs to the end. None if that was not recorded."""
        return all(batch.finished for batch in self.batches) if self.batches else None

    @property
    def refused(self) -> int:
        return sum(batch.refused for batch in self.batches)

    @property
    def refusals(self) -> tuple[str, ...]:
        return tuple(line for batch in self.batches for line in batch.refusals)

    @property
    def skipped(self) -> int:
        return sum(batch.skipped for batch in self.batches)

    @property
    def skips(self) -> tuple[str, ...]:
        return tuple(line for batch in self.batches for line in batch.skips)


@dataclass(frozen=True, kw_only=True)
class Study:
    """The `runs` that a folder compares, the first as the baseline. Each is a folder, relative to this one."""

    format: Literal["reducer-study/1"] = "reducer-study/1"
    runs: Annotated[tuple[str, ...], msgspec.Meta(min_length=2, max_length=MAX_RUNS)]


@dataclass(frozen=True)
class _Version:
    id: str = ""
    attempt: int = 1


def result_to_json(result: Result) -> str:
    """One line of ASCII, with every number exact."""
    tetris = result.tetris
    inline = {
        "game": None if tetris.game is None else game_to_dict(tetris.game),
        "play": None if tetris.play is None else msgspec.Raw(f"[{''.join(entries_json(tetris.play))}]"),
    }
    text = encode(vars(result) | {"tetris": vars(tetris) | inline}).decode()
    return _NOT_ASCII.sub(lambda match: json.dumps(match[0])[1:-1], text)


def read_results(folder: str | Path) -> Iterator[Result]:
    """The results in a folder, one at a time, without a torn last line or replaced attempts. Raises InputError."""
    path = Path(folder) / RESULTS_FILE
    return (decode(line, Result, place) for place, line in current_lines(path))


def report_files(folder: Path) -> list[Path]:
    """The reports in a folder, and each plot and table that they have had."""
    return [*(folder / name for name in REPORTS), *written_in(folder / PLOT_FOLDER), *written_in(folder / TABLE_FOLDER)]


def read_study(folder: str | Path) -> Study | None:
    """The record of the study in a folder, if it has one and is not that of a run. Raises InputError."""
    path = Path(folder) / STUDY_FILE
    return _read(path, Study) if path.exists() and not (Path(folder) / RESULTS_FILE).exists() else None


def claim_study(folder: Path, study: Study) -> None:
    """Before the work: raise InputError unless the folder can become that of this study."""
    if (folder / RESULTS_FILE).exists():
        raise InputError(f"{folder}: a comparison would replace the reports of the run there; choose another folder")
    if sound_study(folder) != study:
        careful().claim(folder / STUDY_FILE)


def write_study(folder: Path, study: Study) -> None:
    """The reports of any other study go."""
    if sound_study(folder) != study:
        careful().withdraw(report_files(folder))
        with careful().writing(folder / STUDY_FILE) as file:
            file.write(msgspec.json.format(encode(study)) + b"\n")


def sound_study(folder: Path) -> Study | None:
    """As `read_study`, where a file of that name may as well be the user's own."""
    with contextlib.suppress(InputError):
        return read_study(folder)
    return None


def study_of(run: Path) -> Path | None:
    """The folder of the study that this folder lies directly in, and is a run of."""
    real = run.resolve()
    home = run.parent if run.parent.resolve() == real.parent else real.parent
    return home if (study := sound_study(home)) and real.name in study.runs else None


def read_run(folder: str | Path) -> Run | None:
    """The record of the run in a folder, if it has one. Raises InputError."""
    path = Path(folder) / RUN_FILE
    return _read(path, Run) if path.exists() else None


def with_witness(folder: str | Path, result: Result) -> Result:
    """A stored result with `tetris.game` and `tetris.play` read from their files. Raises InputError."""
    tetris = result.tetris
    if tetris.game_file is not None:
        tetris = replace(tetris, game=read_stored_game(_inside(Path(folder), tetris.game_file)))
    if tetris.play_file is not None:
        tetris = replace(tetris, play=read_play(_inside(Path(folder), tetris.play_file)))
    return replace(result, tetris=tetris)


def current_lines(path: Path) -> Iterator[tuple[str, bytes]]:
    """The place and text of each line of a results file that no later attempt has replaced."""
    attempts = (decode(line, _Version, place) for place, line in _whole_lines(path))
    latest = {entry.id: entry.attempt for entry in attempts if entry.attempt > 1}
    for place, line in _whole_lines(path):
        if not latest or (entry := decode(line, _Version, place)).attempt >= latest.get(entry.id, 1):
            yield place, line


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


def _whole_lines(path: Path) -> Iterator[tuple[str, bytes]]:
    try:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):
                if line.strip() and not _torn(line):
                    yield f"{path}, line {number}", line.removesuffix(b"\n") + b"\n"
    except OSError as error:
        raise _unreadable(path, error) from None


def _torn(line: bytes) -> bool:
    """Whether this is a last line that a crash cut short, and not just one without its ending."""
    if b"\n" in line or b"\r" in line:
        return False
    try:
        decode(line, _Version, "")
    except InputError:
        return True
    return False


def _inside(folder: Path, name: str) -> Path:
    if not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{folder / RESULTS_FILE}: the witness file {name!r} lies outside the folder")
    return folder / name


def _read(path: Path, kind: type[T]) -> T:
    try:
        return decode(path.read_bytes(), kind, path)
    except OSError as error:
        raise _unreadable(path, error) from None


def _unreadable(path: Path, error: OSError) -> InputError:
    return InputError(f"{path}: {(error.strerror or 'cannot be read').lower()}")
