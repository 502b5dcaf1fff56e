"""Each construction on the ladder, the checker on a tall game, and hunt on each broken gadget."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

from reducer.check import check_play
from reducer.partition import Instance, solve
from reducer.reductions import load_reduction
from reducer.tetris import Placement

ROOT = Path(__file__).parent.parent
LINES = (ROOT / "tests" / "cases" / "ladder.jsonl").read_text().splitlines()
LADDER = {record["name"]: record for record in map(json.loads, LINES)}

RUNGS = {
    "dhl2002": ("s2-T16", "s5-T40"),
    "journal2004": ("s2-T16", "s5-T40", "s12-T60"),
    "temprano2015": ("s2-T16", "s5-T40", "s12-T60"),
    "two-pieces2024": ("s2-T16", "s3-T26"),
    "dhl2002-gap:4": ("s2-T16", "s3-T26"),
    "dhl2002-gap:40": ("s2-T16", "s3-T26"),
}


def run(*arguments: object, stdin: str = "") -> tuple[dict, float]:
    """The one record that a command prints, and the whole process's seconds."""
    command = [sys.executable, "-m", "reducer", *map(str, arguments), "--json"]
    start = time.monotonic()
    done = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, text=True)
    return json.loads(done.stdout), time.monotonic() - start


def ladder(timeout: float, whole: bool) -> None:
    print("| Reduction, under 2 GB | Size | YES | Seconds | NO | Seconds |\n|---|---|---|---:|---|---:|")
    sizes = dict.fromkeys(name.rpartition("-")[0] for name in LADDER)
    for name, rungs in RUNGS.items():
        for size in sizes if whole else rungs:
            cells = [load_reduction(name).title, size.replace("-", ", ").replace("s", "s = ").replace("T", "T = ")]
            for answer in ("yes", "no"):
                options = ("--reduction", name, "--jobs", 1, "--timeout", timeout, "--memory", 2000)
                result, seconds = run("verify", "-", *options, stdin=json.dumps(LADDER[f"{size}-{answer}"]))
                cells += [result["kind"] or result["verdict"], f"{seconds:.1f}"]
            print(f"| {' | '.join(cells)} |", flush=True)


def checker() -> None:
    print("| dhl2002 | Pieces | Forward map, s | Replay, s | Replay from cells alone, s |\n|---|---:|---:|---:|---:|")
    reduction = load_reduction("dhl2002")
    for target in (104, 1000):
        numbers = LADDER[f"s2-T{target}-yes"]["numbers"]
        game, groups = reduction.reduce(numbers, target), solve(Instance(numbers)).groups
        start = time.process_time()
        play = reduction.forward(numbers, target, groups)
        times = [time.process_time() - start]
        for entries in (play, tuple(Placement(entry.cells) for entry in play)):
            start = time.process_time()
            if fault := check_play(game, entries).fault:
                sys.exit(fault)
            times.append(time.process_time() - start)
        print(f"| s = 2, T = {target} | {len(play):,} | {' | '.join(f'{seconds:.3f}' for seconds in times)} |")


def gallery(timeout: float) -> None:
    print("| Hunt in | Found | Instance | Shown smallest | Seconds |\n|---|---|---|---|---:|")
    examples = ROOT / "examples"
    for path in [*sorted(examples.glob("broken/*.py")), examples / "mirrored_dhl2002.py"]:
        found, seconds = run("hunt", "--reduction", path, "--timeout", timeout)
        if found["verdict"] == "mismatch":
            cells = f"{found['kind']} | {found['name']} | {'yes' if found['hunt']['smallest'] else 'no'}"
        else:
            cells = f"nothing; {found['agreed']:,} agreed, {len(found['undecided'])} undecided | |"
        print(f"| {path.name} | {cells} | {seconds:.1f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("ladder", "checker", "gallery"))
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each instance and each hunt")
    parser.add_argument("--whole-ladder", action="store_true", help="all thirteen sizes for every construction")
    arguments = parser.parse_args()
    parts = {
        "ladder": lambda: ladder(arguments.timeout, arguments.whole_ladder),
        "checker": checker,
        "gallery": lambda: gallery(arguments.timeout),
    }
    for name, part in parts.items():
        if arguments.only in (None, name):
            part()
            print()


if __name__ == "__main__":
    main()
