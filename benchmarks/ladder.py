"""How large a game the search exhausts: the ladder, its growth, other rules, and what each step buys.

Times are of a whole `reducer verify --jobs 1 --no-certify` on one instance; memory is the peak of its largest process.
Each is the median of three runs, or a single run if that is long or undecided.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
LADDER = [json.loads(line) for line in (ROOT / "tests" / "cases" / "ladder.jsonl").read_text().splitlines()]
BEYOND = [(20, 100), (30, 120), (2, 4000)]
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
LONG_SECONDS = 2
REDUCER = [sys.executable, "-m", "reducer"]


@dataclass(frozen=True)
class Timing:
    verdict: str
    seconds: float
    megabytes: float
    pieces: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f}" if self.verdict == "agree" else self.verdict


def verify(instance: dict, *options: object) -> Timing:
    runs = [run_once(instance, *options)]
    while len(runs) < 3 and runs[-1].verdict == "agree" and runs[0].seconds < LONG_SECONDS:
        runs.append(run_once(instance, *options))
    if runs[-1].verdict != "agree":
        return runs[-1]
    return sorted(runs, key=lambda timing: timing.seconds)[len(runs) // 2]


def run_once(instance: dict, *options: object) -> Timing:
    command = [*REDUCER, "verify", "-", "--jobs", "1", "--json", "--no-certify", "--memory", "2000", *map(str, options)]
    start = time.monotonic()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdin.write(json.dumps(instance))
        process.stdin.close()
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    seconds, result = time.monotonic() - start, json.loads(output)
    return Timing(result["verdict"], seconds, usage.ru_maxrss / MAXRSS_PER_MB, result["tetris"]["pieces"])


def rungs(beyond: bool) -> dict[tuple[int, int], dict[str, dict]]:
    """The YES and the NO of each size. Those beyond the ladder are generated pairs."""
    instances = list(LADDER)
    for s, target in BEYOND * beyond:
        command = [*REDUCER, "generate", "pairs", "--groups", str(s), "--target", str(target), "--seed", "1"]
        instances += map(json.loads, subprocess.check_output(command, text=True).splitlines())
    sizes: dict[tuple[int, int], dict[str, dict]] = {}
    for instance in instances:
        sizes.setdefault((len(instance["numbers"]) // 3, instance["target"]), {})[instance["expected"]] = instance
    return sizes


def ladder(sizes: dict, timeout: float) -> dict:
    print("| s, T | Pieces | YES, s | NO, s | Peak MB | `srs` YES, s | `srs` NO, s | Worse `srs` ratio |")
    print("|---|---:|---:|---:|---:|---:|---:|---:|")
    timings = {}
    for size, pair in sizes.items():
        yes, no, srs_yes, srs_no = (
            verify(pair[answer], "--rules", rules, "--timeout", timeout)
            for rules in ("instantaneous", "srs")
            for answer in ("yes", "no")
        )
        timings[size] = yes, no
        ratio = max(srs_yes.seconds / yes.seconds, srs_no.seconds / no.seconds)
        cells = (
            f"{no.pieces:,}",
            yes,
            no,
            round(max(yes.megabytes, no.megabytes)),
            srs_yes,
            srs_no,
        )
        print(f"| {size[0]}, {size[1]} | {' | '.join(map(str, cells))} | {ratio:.1f} |", flush=True)
    print("\n| s = 2, from T = 104 to T = 1000 | Time | Memory |\n|---|---:|---:|")
    for answer, small, large in zip(("YES", "NO"), timings[2, 104], timings[2, 1000], strict=True):
        print(f"| {answer} | x {large.seconds / small.seconds:.1f} | x {large.megabytes / small.megabytes:.1f} |")
    return timings


def steps(sizes: dict, timeout: float) -> None:
    from reducer.search.wells import STEPS

    columns = [(2, 16), (5, 40), (12, 60), (2, 1000)]
    print(
        f"| NO, seconds (undecided: at {timeout:g} s or 2 GB) | {' | '.join(f's = {s}, T = {t}' for s, t in columns)} |"
    )
    print("|---|" + "---:|" * len(columns))
    ways = {"every step": [], **{f"without `{step}`": ["--without", step] for step in ("wells", *STEPS)}}
    for title, options in (ways | {"the plain search (baseline)": ["--engine", "plain"]}).items():
        cells = (verify(sizes[size]["no"], "--timeout", timeout, *options) for size in columns)
        print(f"| {title} | {' | '.join(map(str, cells))} |", flush=True)


def draw(timings: dict, path: Path) -> None:
    from reducer.draw.plots import plot

    against_s = [size for size in timings if (size[0] > 2 and size[1] < 200) or size == (2, 26)]
    against_t = [size for size in timings if size[0] == 2]
    with plot(path, size=(8, 3.2)) as figure:
        left, right = figure.subplots(1, 2, sharey=True)
        for axes, chosen, axis, label in (
            (left, against_s, 0, "s (T grows with it)"),
            (right, against_t, 1, "T (s = 2)"),
        ):
            for index, (answer, marker) in enumerate((("YES", "o"), ("NO", "s"))):
                done = [size for size in sorted(chosen) if timings[size][index].verdict == "agree"]
                seconds = [timings[size][index].seconds for size in done]
                axes.plot([size[axis] for size in done], seconds, marker=marker, label=answer)
            axes.set(xlabel=label, xscale="log" if axis else "linear")
            axes.grid(axis="y")
        left.set(ylabel="seconds, whole process", ylim=(0, None))
        left.legend()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("ladder", "steps"))
    parser.add_argument("--beyond", action="store_true", help="add three sizes past the ladder")
    parser.add_argument("--timeout", type=float, default=10, help="seconds for a search with a step switched off")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw time against s and T")
    arguments = parser.parse_args()
    sizes = rungs(arguments.beyond)
    if arguments.only != "steps":
        timings = ladder(sizes, timeout=120)
        print()
    if arguments.only != "ladder":
        steps(sizes, arguments.timeout)
    if arguments.plot and arguments.only != "steps":
        draw(timings, arguments.plot)


if __name__ == "__main__":
    main()
