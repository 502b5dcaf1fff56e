"""Each construction on the ladder and under variants, the checker on a tall game, hunt and explain."""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path

from reducer.check import check_play
from reducer.partition import Instance, solve
from reducer.reductions import BUILT_IN, load_reduction
from reducer.tetris import Placement

ROOT = Path(__file__).parent.parent
LINES = (ROOT / "tests" / "cases" / "ladder.jsonl").read_text().splitlines()
VERIFY = ("verify", "-", "--no-certify")
LADDER = {record["name"]: record for record in map(json.loads, LINES)}

RUNGS = {
    "dhl2002": ("s2-T16", "s5-T40"),
    "journal2004": ("s2-T16", "s5-T40", "s12-T60"),
    "temprano2015": ("s2-T16", "s5-T40", "s12-T60"),
    "two-pieces2024": ("s2-T16", "s3-T26"),
    "dhl2002-gap:4": ("s2-T16", "s3-T26"),
    "dhl2002-gap:40": ("s2-T16", "s3-T26"),
}

DRAFTS = {
    "first_draft": (),
    "goal_one_lower": (),
    "leaky_lid": (),
    "no_lock": (),
    "short_bucket": (),
    "split_three_ways": ("--scale", "paper"),
    "swapped_filler": (),
}
"""The drafts that are known to be wrong, with the options that show it."""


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
                result, seconds = run(*VERIFY, *options, stdin=json.dumps(LADDER[f"{size}-{answer}"]))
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
    print("| Hunt in | Found | Instance | Cause | Shown smallest | Seconds |\n|---|---|---|---|---|---:|")
    examples = ROOT / "examples"
    drafts = (examples / "drafts" / f"{name}.py" for name in DRAFTS)
    for path in [*sorted(examples.glob("broken/*.py")), *drafts, examples / "mirrored_dhl2002.py"]:
        found, seconds = run("hunt", "--reduction", path, "--timeout", timeout, *DRAFTS.get(path.stem, ()))
        if found["verdict"] == "mismatch":
            hunt = found["hunt"]
            cause = next((fact["cause"] for fact in (hunt["diagnosis"] or {}).get("facts", ())), "")
            cells = f"{found['kind']} | {found['name']} | {cause} | {'yes' if hunt['smallest'] else 'no'}"
        else:
            cells = f"nothing; {found['agreed']:,} agreed, {len(found['undecided'])} undecided | | |"
        print(f"| {path.name} | {cells} | {seconds:.1f} |", flush=True)


def explaining() -> None:
    print("| `explain --no-automaton` | Seconds, s = 2 and T = 16 | s = 12 and T = 60 |\n|---|---:|---:|")
    for name in [*BUILT_IN, *sorted((ROOT / "examples" / "drafts").glob("*.py"))]:
        given = (json.dumps(LADDER[f"{size}-yes"]) for size in ("s2-T16", "s12-T60"))
        times = [run("explain", "-", "--reduction", name, "--no-automaton", stdin=text)[1] for text in given]
        print(f"| {Path(name).name} | {' | '.join(f'{seconds:.2f}' for seconds in times)} |", flush=True)


def variants(timeout: float) -> None:
    """The smallest NO with a hold gets twice the timeout."""
    print("| Reduction | Rules | Instance | Verdict | Seconds | In the way |\n|---|---|---|---|---:|---|")
    rungs = (record for record in LADDER.values() if len(record["numbers"]) <= 15 and record["target"] <= 104)
    free = [("temprano2015", json.dumps(record), "--rules", "20g", "--entry", "anywhere") for record in rungs]
    for name, text, *options in [*free, *((name, "13: 4 4 4 4 4 6", "--hold") for name in BUILT_IN)]:
        limits = ("--jobs", 1, "--memory", 2000, "--timeout", timeout * (1 + ("--hold" in options)))
        result, seconds = run(*VERIFY, "--reduction", name, *options, *limits, stdin=text)
        verdict = (result["kind"] or result["verdict"]) + " (by the forward map)" * result["tetris"]["settled"]
        instance = f"s = {len(result['numbers']) // 3}, T = {result['target']}, {result['partition']['answer']}"
        cells = name, " ".join(options), instance, verdict, f"{seconds:.1f}", result["tetris"]["reason"] or ""
        print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("ladder", "variants", "checker", "gallery", "explain"))
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each instance and each hunt")
    parser.add_argument("--whole-ladder", action="store_true", help="all thirteen sizes for every construction")
    arguments = parser.parse_args()
    parts = {
        "ladder": lambda: ladder(arguments.timeout, arguments.whole_ladder),
        "variants": lambda: variants(arguments.timeout),
        "checker": checker,
        "gallery": lambda: gallery(arguments.timeout),
        "explain": explaining,
    }
    for name, part in parts.items():
        if arguments.only in (None, name):
            part()
            print()


if __name__ == "__main__":
    main()
