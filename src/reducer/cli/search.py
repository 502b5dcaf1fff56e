"""`reducer search`: decide games, or find the most that they can score."""

import contextlib
import functools
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from reducer import search as library
from reducer.cli.common import (
    EntryOption,
    Force,
    Hold,
    Json,
    LossOption,
    Memory,
    Rules,
    Status,
    Timeout,
    Without,
    claim,
    print_json,
    read_within,
    warn,
    withdraw,
)
from reducer.errors import InputError
from reducer.formats.refutation import SUFFIX as REFUTATION_SUFFIX
from reducer.formats.refutation import binding
from reducer.search import Maximum, Outcome, Progress
from reducer.search.decide import check_choices
from reducer.search.refutation import write_for_no
from reducer.system.budget import DEFAULT_TIMEOUT, Budget
from reducer.system.outputs import careful
from reducer.system.text import counted, listed, printable
from reducer.tetris import Game, Play, Variant, read_games
from reducer.tetris.files import NOT_A_GAME, game_files, play_json, rules_record
from reducer.tetris.packing import PLAY_ENDINGS, play_file, write_play

app = typer.Typer()

_FIRST_LINE_SECONDS, _LONGEST_PAUSE_SECONDS = 2.0, 60.0


@app.command()
def search(
    sources: Annotated[list[str], typer.Argument(metavar="GAMES...", help="Game files or folders, or -.")],
    rules: Rules = None,
    entry: EntryOption = None,
    loss: LossOption = None,
    hold: Hold = None,
    engine: Annotated[
        str, typer.Option(metavar="E", help="auto, or one engine, such as plain (no pruning), sat, wells or beam.")
    ] = "auto",
    without: Without = None,
    maximize: Annotated[bool, typer.Option("--maximize", help="Find the best score, with its play.")] = False,
    timeout: Timeout = DEFAULT_TIMEOUT,
    memory: Memory = None,
    certificate: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Write certificates: a file for one game, a folder for several.")
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Decide games by a blind search. The play of every yes has been replayed by the checker."""
    steps = [step.lower() for step in listed(without)]
    check_choices(engine := engine.lower(), steps)
    variant = Variant.typed(rules, entry, loss, hold)
    status, cache = Status(), library.Cache()
    decide = library.maximize if maximize else functools.partial(library.search, log=certificate is not None)
    read = read_within((game for source in sources for game in games_in(source)), sources, timeout, memory)
    claim(force, [*(file for source in sources for file in game_files(source)), rules])
    for game, path in _with_paths(read, certificate, sources, status):
        game, budget = variant.apply(game), Budget(timeout, memory)
        try:
            with _progress(game) as progress:
                found = decide(
                    game, engine=engine, timeout=timeout, memory=memory, without=steps, progress=progress, cache=cache
                )
        except InputError as error:
            status.refuse(error.at(str(game.name)))
            continue
        record = _record(game, found) if isinstance(found, Outcome) else _maximum_record(game, found)
        status.undecided |= found.reason is not None
        if path is None:
            _print(game, record, json)
            continue
        with careful().answering(binding(game)):
            try:
                if found.play is not None:
                    record["certificate"] = str(_write_play(path, found.play))
                elif isinstance(found, Outcome) and found.answer == "no":
                    record = _refuted(game, found, path, budget, status)
            finally:  # an answer is told even if its certificate cannot be stored
                _print(game, record, json)
            del found  # a no's log holds the search's tables
            withdraw(*(file for file in _files(path) if str(file) != record.get("certificate")))
    status.exit()


def games_in(source: str) -> Iterator[Game | InputError]:
    """As `read_games`. A file of instances is told what it is."""
    for index, game in enumerate(read_games(source)):
        if index == 0 and isinstance(game, InputError) and Path(source).is_file():
            from reducer.partition import read_instances

            if not isinstance(next(read_instances(source)), InputError):
                yield InputError(f"{source}: {NOT_A_GAME}")
                return
        yield game


def _print(game: Game, record: dict[str, Any], json: bool) -> None:
    if json and "play" in record:
        sys.stdout.writelines(play_json(record.pop("play"), record))
        sys.stdout.flush()
    elif json:
        print_json(record)
    else:
        print(printable(_words(game, record)), flush=True)


def _with_paths(
    games: Iterator[Game | InputError], certificate: Path | None, sources: list[str], status: Status
) -> Iterator[tuple[Game, Callable[[str], Path] | None]]:
    """Each good game, with the file for its certificate as a function of the suffix. None of those is in `sources`."""
    if certificate is None:
        yield from ((game, None) for game in status.good(games))
        return
    from reducer.partition.write import file_stem

    read = list(games)
    folder, taken = len(read) > 1 or certificate.is_dir(), set[str]()
    if folder and certificate.is_file():
        raise InputError(f"{certificate}: this is a file, and several games need a folder for their certificates")
    if certificate.resolve() in {Path(source).resolve() for source in sources}:
        raise InputError(f"{certificate}: the games are read from here; give another path for the certificates")
    paths = [
        (game, functools.partial(_path, certificate, file_stem(game.name, taken) if folder else None))
        for game in status.good(read)
    ]
    careful().claim(*(file for _, path in paths for file in _files(path)))
    yield from paths


def _files(path: Callable[[str], Path]) -> set[Path]:
    return {*(path(f".{ending}") for ending in PLAY_ENDINGS), path(REFUTATION_SUFFIX)}


def _path(certificate: Path, stem: str | None, suffix: str) -> Path:
    return certificate if stem is None else certificate / (stem + suffix)


def _refuted(game: Game, found: Outcome, path: Callable[[str], Path], budget: Budget, status: Status) -> dict[str, Any]:
    """The record of a no, once its refutation has been written or has failed, in what is left of the game's budget.

    Only a no that came by steps which the checker cannot follow needs a second search.
    """
    file = path(REFUTATION_SUFFIX)
    with _progress(game) as progress:
        again = write_for_no(game, found, file, budget, progress)
    if again.play is not None:
        warn(f"{game.name}: the search said no, but the search for a refutation has won the game; please report this")
        status.mismatch = True
        return _record(game, again) | {"certificate": str(_write_play(path, again.play))}
    status.undecided |= again.reason is not None
    return _record(game, found) | (
        {"certificate": str(file)} if again.reason is None else {"uncertified": again.reason}
    )


def _write_play(path: Callable[[str], Path], play: Play) -> Path:
    write_play(file := path(f".{play_file(play)[0]}"), play)
    return file


@contextlib.contextmanager
def _progress(game: Game) -> Iterator[Progress]:
    """Once a search has become long: one live line on a terminal, and otherwise a line at growing intervals."""
    pause = _FIRST_LINE_SECONDS
    due, shown = time.monotonic() + pause, False

    def report(piece: int, alive: int) -> None:
        nonlocal due, pause, shown
        if time.monotonic() < due:
            return
        text = f"piece {piece:,} of {len(game.pieces):,}, {counted(alive, 'state')} alive"
        if sys.stderr.isatty():
            shown = True
            print(f"\r{text}\x1b[K", end="", file=sys.stderr, flush=True)
        else:
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
            due = time.monotonic() + pause
            warn(f"{game.name}: {text}")

    try:
        yield report
    finally:
        if shown:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _record(game: Game, outcome: Outcome) -> dict[str, Any]:
    if outcome.answer == "no":
        return _common(game, outcome, method=outcome.method, alive=outcome.alive)
    if outcome.answer == "unknown":
        return _common(game, outcome, method=outcome.method, obstacles=outcome.obstacles)
    return _common(game, outcome, method=outcome.method)


def _maximum_record(game: Game, maximum: Maximum) -> dict[str, Any]:
    bounds = {"value": maximum.value, "lower": maximum.lower, "upper": maximum.upper}
    return _common(game, maximum, objective=game.objective, **bounds)


def _common(game: Game, found: Outcome | Maximum, **fields: object) -> dict[str, Any]:
    record = {"name": game.name, "answer": found.answer, **rules_record(game), **fields}
    record |= {"states": found.states, "seconds": round(found.seconds, 6)}
    if found.reason is not None:
        record["reason"] = found.reason
    if found.play is not None:
        record["play"] = found.play
    return record


def _words(game: Game, record: dict[str, Any]) -> str:
    if "lower" in record:
        lower, upper = record["lower"], record["upper"]
        best = f"{lower:,}" if lower == upper else f"between {lower:,} and {upper:,}"
        verdict = f"the most {game.counts} is {best}, so k = {game.k:,} is {record['answer']}"
    elif "play" in record:
        verdict = f"yes, by a play of {counted(len(record['play']), 'piece')}"
    else:
        verdict = record["answer"]
    effort = [record.get("method"), counted(record["states"], "state"), f"{record['seconds']:.2f} s"]
    line = f"{game.name}: {verdict} ({', '.join(filter(None, effort))})"
    if "reason" in record:
        line += f": {record['reason']}"
    if "uncertified" in record:
        line += f"; no refutation was written: {record['uncertified']}"
    return line + (f"; wrote {record['certificate']}" if "certificate" in record else "")
