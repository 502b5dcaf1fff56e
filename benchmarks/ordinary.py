"""The search on whole boards: perfect clears, files of queues, planted games, endings, what each step buys."""

import argparse
import itertools
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from reducer.reductions import load_reduction
from reducer.search import Cache, search
from reducer.search.boards import STEPS
from reducer.search.boards.search import RUNNER
from reducer.tetris import Game, game_from_dict, game_to_dict

ROOT = Path(__file__).parent.parent

# The first is the seventh count of knewjade/solution-finder's tests, where 1,439 orderings win.
BOARDS = [
    "#........# #........# ##......## ######..##",
    "####...... ####...... ####...... ####......",
    "##.......# ##......## ###....### ####..#### #####.####",
    "###....... ###....... ###....... ###.......",
]

# From the same tests, with the piece that comes first: 514, 711 and 744 of 840 queues win.
WITH_A_HOLD = [
    ("#####....# ######...# #######..# ######...#", ""),
    ("#####..... ######.... #######... ######....", "I"),
    ("######.... ######.... ######.... ######....", "T"),
]

SEVEN_HELD = "###....... ####...... #####..... ####......"


def cases(name: str) -> list[dict]:
    return [json.loads(line) for line in (ROOT / "tests" / "cases" / f"{name}.jsonl").read_text().splitlines()]


def orderings(board: str) -> list[Game]:
    rows, needed = tuple(board.split()), board.count(".") // 4
    queues = ("".join(queue[:needed]) for queue in itertools.permutations("TIJLOSZ"))
    return [Game(width=10, height=24, rows=rows, pieces=queue, k=len(rows), rules="srs") for queue in queues]


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    row("---", *["---:"] * (len(titles) - 1))


def process(
    games: Iterable[Game], timeout: float, *options: str, source: str | None = None
) -> tuple[list[dict], str, str]:
    """What `reducer search` prints for one file of games, and the whole process's seconds and CPU seconds.

    `source` is the folder src/ of another version to run.
    """
    environment = os.environ | ({"PYTHONPATH": source} if source else {})
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.jsonl")
        path.write_text("".join(json.dumps(game_to_dict(game)) + "\n" for game in games))
        command = [sys.executable, "-m", "reducer", "search", str(path), "--json", "--timeout", str(timeout)]
        start, before = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run([*command, *options], capture_output=True, text=True, env=environment)
        wall, cpu = time.monotonic() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return [json.loads(line) for line in done.stdout.splitlines()], f"{wall:.2f}", f"{cpu:.2f}"


def perfect_clears(seed: int) -> list[Game]:
    rng = random.Random(seed)
    queues = ("".join(rng.sample("IOTJLSZ", 7) + rng.sample("IOTJLSZ", 3)) for _ in range(20))
    return [Game(width=10, height=8, rows=(), pieces=queue, k=4, rules="srs") for queue in queues]


def held(board: str, first: str) -> list[Game]:
    game = Game(width=10, height=24, rows=board.split(), pieces="", k=1, rules="srs", objective="empty", hold=True)
    return [replace(game, pieces=first + "".join(queue)) for queue in itertools.permutations("TIJLOSZ", 4)]


def all_orders_held() -> list[Game]:
    """5,028 of them are won."""
    return [
        replace(game, pieces="".join(order), k=1, objective="empty", hold=True)
        for game, order in zip(orderings(SEVEN_HELD), itertools.permutations("TIJLOSZ"), strict=True)
    ]


def files(timeout: float, beside: str | None) -> None:
    header("One file, srs", "Games", "Wins", "Undecided", "Seconds", "CPU seconds", *["Other, CPU"] * bool(beside))
    work = {f"Perfect clears, seed {seed}": perfect_clears(seed) for seed in (5, 6, 7)}
    work |= {f"`{board}`": orderings(board) for board in BOARDS}
    work |= {f"`{board}`, hold": held(board, first) for board, first in WITH_A_HOLD}
    work[f"`{SEVEN_HELD}`, hold"] = all_orders_held()
    for name, games in work.items():
        records, *seconds = process(games, timeout)
        if beside:
            seconds.append(process(games, timeout, source=beside)[2])
        answers = [record["answer"] for record in records]
        row(name, f"{len(games):,}", answers.count("yes"), answers.count("unknown"), *seconds)


def rates(beside: str | None) -> None:
    """Lost games, without the steps that differ between versions, so that both visit the same states."""
    other = ["Other, states", "Other, a second", "Ratio"] * bool(beside)
    header("States for each CPU second, start-up apart", "States", "A second", *other)
    empty, off = Game(width=10, height=8, rows=(), pieces="", k=4, rules="srs"), "tilings,beam,wells"
    games = {
        "10 x 8, no spare cell": replace(empty, pieces="SZTSZOSZOZ"),
        "13 x 20, spare cells": replace(empty, width=13, height=20, pieces="O" * 9, k=2),
        "71 x 12, two words a row": replace(
            empty, width=71, height=12, rows=["#" * 64 + "." * 7] * 2, pieces="O" * 4, k=1
        ),
        "`two-pieces2024`, tall": load_reduction("two-pieces2024").reduce([10, 9, 10, 10, 7, 7, 10, 8, 7], 26),
    }
    for name, game in games.items():
        start = time.process_time()
        states = search(game, engine="boards", without=off.split(",")).states
        rate = states / (time.process_time() - start)
        cells = [f"{states:,}", f"{rate:,.0f}"]
        if beside:
            start_up = float(process([empty], 600, source=beside)[2])
            (record,), _, seconds = process([game], 600, "--without", off, source=beside)
            theirs = record["states"] / (float(seconds) - start_up)
            cells += [f"{record['states']:,}", f"{theirs:,.0f}", f"{rate / theirs:.0f}"]
        row(name, *cells)


def mirrored(game: Game) -> Game:
    swapped = game.pieces.translate(str.maketrans("JLSZ", "LJZS"))
    return replace(game, rows=[each[::-1] for each in game.rows], pieces=swapped)


def planted(timeout: float) -> None:
    """Each is carved around a win. Its mirror image can be won too, unless a kick or the entry is not symmetric."""
    header(f"Planted games, {timeout:g} s each", "Engine", "Yes", "No", "Unknown", "CPU seconds", "Longest")
    games = [game_from_dict(case) for case in cases("planted-games")]
    kinds = {
        "As given": games,
        "Mirrored, `hard-drop` and `instantaneous`": [
            mirrored(game) for game in games if game.rules in ("hard-drop", "instantaneous")
        ],
    }
    for (name, group), engine in itertools.product(kinds.items(), ("auto", "boards")):
        start = time.process_time()
        outcomes = [search(game, engine=engine, timeout=timeout) for game in group]
        counts = (sum(outcome.answer == answer for outcome in outcomes) for answer in ("yes", "no", "unknown"))
        longest = max(outcome.seconds for outcome in outcomes)
        row(name, engine, *counts, f"{time.process_time() - start:.1f}", f"{longest:.1f}")


def ending(target: int, rules: str, buckets: int = 2) -> Game:
    """What is left of `dhl2002` once its buckets are full."""
    full = "#" * 6 * buckets
    rows = (full + "...", full + ".##", *[full + "##."] * (6 * target + 20))
    pieces, height = "L" + "I" * (3 * target // 2 + 5), len(rows) + 3 * buckets + 8
    return Game(width=len(rows[0]), height=height, rows=rows, pieces=pieces, k=len(rows), rules=rules)


def endings(timeout: float) -> None:
    header("Ending, replay included", "Pieces", "Answer", "States", "CPU seconds", "Peak MB")
    for buckets, target in ((2, 16), (2, 1000), (2, 10_000), (50, 5200)):
        game, start = ending(target, "instantaneous", buckets), time.process_time()
        outcome = search(game, timeout=timeout)
        seconds = time.process_time() - start
        tracemalloc.start()
        search(game, timeout=timeout)
        peak = tracemalloc.get_traced_memory()[1] / 2**20
        tracemalloc.stop()
        size = f"{game.width} x {game.height:,}"
        row(size, f"{len(game.pieces):,}", outcome.answer, outcome.states, f"{seconds:.2f}", f"{peak:.1f}")


def survival(timeout: float, sizes: Sequence[str]) -> None:
    header("`two-pieces2024`", "Answer", "States", "Seconds", "CPU seconds")
    ladder = {case["name"]: case for case in cases("ladder")}
    rungs = [*((size, "hard-drop") for size in sizes), ("s3-T26", "srs"), ("s3-T26", "20g")]
    for (size, rules), kind in itertools.product(rungs, ("yes", "no")):
        case = ladder[f"{size}-{kind}"]
        game = load_reduction("two-pieces2024", rules=rules).reduce(case["numbers"], case["target"])
        (record,), *seconds = process([game], timeout)
        row(f"{case['name']}, {rules}", record["answer"], f"{record['states']:,}", *seconds)


def batch(games: Sequence[Game], timeout: float, **options) -> str:
    """The CPU seconds for all the games, sharing one cache, and in brackets their states."""
    cache, start, states = Cache(), time.process_time(), 0
    for game in games:
        outcome = search(game, timeout=max(0.0, start + timeout - time.process_time()), cache=cache, **options)
        if outcome.reason:
            return f"over {timeout:g}"
        states += outcome.states
    return f"{time.process_time() - start:.2f} ({states:,})"


def steps(timeout: float) -> None:
    """Tilings stand in for most other steps, so those are measured on the second column, without them."""
    queues = orderings(BOARDS[0])
    no = load_reduction("two-pieces2024").reduce([10, 9, 10, 10, 7, 7, 10, 8, 7], 26)
    loose = load_reduction("journal2004").reduce([5, 6, 5, 5, 5, 6], 16)
    workloads = {
        "20 perfect clears": (perfect_clears(6), []),
        "504 queues, no tilings": (queues[::10], ["tilings"]),
        "504 queues, hold": (all_orders_held()[::10], []),
        "Tall ending": ([ending(400, "srs")], []),
        "`two-pieces2024` s3-T26-no": ([no], []),
        "`journal2004`, lower k": ([replace(loose, k=loose.k - 10)], []),
    }
    header("CPU seconds (states)", *workloads)
    for step in (None, *STEPS):
        cells = (
            batch(games, timeout, without=[*off, step] if step else off, engine="boards")
            for games, off in workloads.values()
        )
        row(f"without `{step}`" if step else "All steps", *cells)
    row("The plain search", *(batch(games, timeout, engine="plain") for games, _ in workloads.values()))


def engines(timeout: float) -> None:
    header("Known games", "Engine", "Expected answers", "CPU seconds")
    for name, engine in itertools.product(("small-games", "trap-games"), ("auto", "plain", "sat")):
        known, start = cases(name), time.process_time()
        right = sum(search(game_from_dict(c), engine=engine, timeout=timeout).answer == c["expected"] for c in known)
        row(name, engine, f"{right} of {len(known)}", f"{time.process_time() - start:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    tables = ["files", "rates", "planted", "endings", "survival", "steps", "engines"]
    parser.add_argument("--only", choices=tables, help="print one table")
    parser.add_argument("--sizes", nargs="+", default=["s2-T16", "s3-T26", "s4-T40", "s2-T1000"], help="for survival")
    parser.add_argument(
        "--timeout", type=float, default=60, help="seconds for a game; a step's cell or a planted game gets a twelfth"
    )
    parser.add_argument("--beside", metavar="SRC", help="the folder src/ of another version, to compare with")
    options = parser.parse_args()
    RUNNER.load()
    runs = {
        "files": lambda: files(options.timeout, options.beside),
        "rates": lambda: rates(options.beside),
        "planted": lambda: planted(options.timeout / 12),
        "endings": lambda: endings(options.timeout),
        "survival": lambda: survival(options.timeout, options.sizes),
        "steps": lambda: steps(options.timeout / 12),
        "engines": lambda: engines(options.timeout),
    }
    for name in [options.only] if options.only else tables:
        runs[name]()


if __name__ == "__main__":
    main()
