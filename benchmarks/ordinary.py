"""The search on whole boards: files of queues, endings, survival, what each step buys, and the other engines."""

import argparse
import itertools
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from reducer.reductions import load_reduction
from reducer.search import Cache, search
from reducer.search.boards import STEPS
from reducer.tetris import Game, game_from_dict, game_to_dict

ROOT = Path(__file__).parent.parent

# The first is the seventh count of knewjade/solution-finder's tests, where 1,439 orderings win.
BOARDS = [
    "#........# #........# ##......## ######..##",
    "####...... ####...... ####...... ####......",
    "##.......# ##......## ###....### ####..#### #####.####",
    "###....... ###....... ###....... ###.......",
]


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


def process(games: Iterable[Game], timeout: float) -> tuple[list[dict], str, str]:
    """What `reducer search` prints for one file of games, and the whole process's seconds and CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.jsonl")
        path.write_text("".join(json.dumps(game_to_dict(game)) + "\n" for game in games))
        command = [sys.executable, "-m", "reducer", "search", str(path), "--json", "--timeout", str(timeout)]
        start, before = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(command, capture_output=True, text=True)
        wall, cpu = time.monotonic() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return [json.loads(line) for line in done.stdout.splitlines()], f"{wall:.2f}", f"{cpu:.2f}"


def files(timeout: float) -> None:
    header("5,040 queues in one file, srs", "Wins", "Undecided", "Seconds", "CPU seconds")
    for board in BOARDS:
        records, *seconds = process(orderings(board), timeout)
        answers = [record["answer"] for record in records]
        row(f"`{board}`", answers.count("yes"), answers.count("unknown"), *seconds)


def ending(target: int, rules: str) -> Game:
    """What is left of `dhl2002` with two buckets once they are full."""
    rows = ("#" * 12 + "...", "#" * 12 + ".##", *["#" * 14 + "."] * (6 * target + 20))
    pieces = "L" + "I" * (3 * target // 2 + 5)
    return Game(width=15, height=len(rows) + 14, rows=rows, pieces=pieces, k=len(rows), rules=rules)


def endings(timeout: float) -> None:
    header("Ending, replay included", "Pieces", "Answer", "CPU seconds")
    for target, rules in itertools.product((16, 1000), ("instantaneous", "srs")):
        game, start = ending(target, rules), time.process_time()
        answer = search(game, timeout=timeout, without=["wells"]).answer
        row(f"15 x {game.height:,}, {rules}", f"{len(game.pieces):,}", answer, f"{time.process_time() - start:.3f}")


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
    """The CPU seconds for all the games, sharing one cache."""
    cache, start = Cache(), time.process_time()
    for game in games:
        if search(game, timeout=max(0.0, start + timeout - time.process_time()), cache=cache, **options).reason:
            return f"over {timeout:g}"
    return f"{time.process_time() - start:.2f}"


def steps(timeout: float) -> None:
    """Tilings stand in for most other steps, so those are measured on the second column, without them."""
    queues = orderings(BOARDS[0])
    no = load_reduction("two-pieces2024").reduce([10, 9, 10, 10, 7, 7, 10, 8, 7], 26)
    loose = load_reduction("journal2004").reduce([5, 6, 5, 5, 5, 6], 16)
    workloads = {
        "504 queues": (queues[::10], []),
        "126 queues, no tilings": (queues[::40], ["tilings"]),
        "Tall ending": ([ending(400, "srs")], ["wells"]),
        "`two-pieces2024` s3-T26-no": ([no], []),
        "`journal2004`, lower k": ([replace(loose, k=loose.k - 10)], []),
    }
    header("CPU seconds", *workloads)
    for step in (None, *STEPS):
        cells = (batch(games, timeout, without=[*off, step] if step else off) for games, off in workloads.values())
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
    tables = ["files", "endings", "survival", "steps", "engines"]
    parser.add_argument("--only", choices=tables, help="print one table")
    parser.add_argument("--sizes", nargs="+", default=["s2-T16", "s3-T26", "s4-T40", "s2-T1000"], help="for survival")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for a game; a step's cell gets a twelfth")
    options = parser.parse_args()
    runs = {
        "files": lambda: files(options.timeout),
        "endings": lambda: endings(options.timeout),
        "survival": lambda: survival(options.timeout, options.sizes),
        "steps": lambda: steps(options.timeout / 12),
        "engines": lambda: engines(options.timeout),
    }
    for name in [options.only] if options.only else tables:
        runs[name]()


if __name__ == "__main__":
    main()
