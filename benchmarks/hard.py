"""Hard instances all the way through Tetris: the time and memory of a whole `reducer verify --jobs 1 --out`.

Exits 1 on a mismatch. An instance that ends as unknown is reported as that.
"""

import argparse
import contextlib
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from reducer.partition import bundled_instances
from reducer.verify import read_results

LADDER = Path(__file__).parents[1] / "tests" / "cases" / "ladder.jsonl"
COLUMNS = "Instance|Pieces|Result|Seconds|CPU (s)|Memory (MB)|Stored (MB)|Refutation (MB)"
MEMORY = 1850
"""MB for the worker, so that it stays within 2 GB together with the main process. The column counts both."""

CASES = {
    "no-30": ("hard-no-s30-",),
    "no-30-certified": ("hard-no-s30-", "--certify"),
    "no-60": ("hard-no-s60-",),
    "no-100": ("hard-no-s100-",),
    "yes-50": ("hard-yes-s50-",),
    "yes-70": ("hard-yes-s70-",),
    "yes-100": ("hard-yes-s100-",),
    "ladder-12-certified": ("s12-T60-no", "--certify"),
    "tall-1000": (1000,),
    "tall-10000": (10_000,),
}
"""Each begins with a bundled instance, a rung of the ladder, or the T of a YES with s = 2. Options follow."""


def instance_text(which):
    if isinstance(which, int):
        numbers = [share * which // 100 for share in (27, 30, 33, 31, 40, 39)]
        return json.dumps({"name": f"s2-T{which}-yes", "target": which, "numbers": numbers})
    for path in (bundled_instances() / "hard").glob(f"{which}*"):
        return path.read_text()
    return next(line for line in LADDER.read_text().splitlines() if json.loads(line)["name"] == which)


def resident(process):
    """The MB of a process and of all that it has started."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 2**20
    return 0.0


def cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(command):
    """Seconds, CPU seconds, and the peak in MB."""
    start, cpu, peak = time.monotonic(), cpu_of_children(), 0.0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak = max(peak, resident(run))
            time.sleep(0.05)
    return time.monotonic() - start, cpu_of_children() - cpu, peak


def outcome(result):
    if result.verdict != "agree":
        return f"{result.verdict}: {result.reason}"
    facts = [f"agree ({result.tetris.answer})", "not found blind" * result.tetris.settled]
    facts += ["both maps" * (result.forward_map == result.backward_map == "passed"), "certified" * result.certified]
    return ", ".join(filter(None, [*facts, result.tetris.uncertified, result.partition.uncertified]))


def run_case(case, arguments, folder):
    """Print the row of one case. Returns its result and its figures."""
    which, *options = CASES[case]
    (source := folder / "instance.json").write_text(instance_text(which))
    options += ["--reduction", arguments.reduction, "--timeout", str(arguments.timeout), "--memory", str(MEMORY)]
    out = folder / "out"
    figures = measure([sys.executable, "-m", "reducer", "verify", source, "--jobs", "1", "--out", out, *options])
    (result,) = read_results(out)
    stored = sum(path.stat().st_size for path in (out / "witnesses").glob("*")) / 1e6
    refutation = " ".join(f"{(out / name).stat().st_size / 1e6:.2f}" for name in result.tetris.certificate_files)
    cells = [result.name, f"{result.tetris.pieces or 0:,}", outcome(result), *(f"{each:,.1f}" for each in figures[:2])]
    print("|", " | ".join([*cells, f"{figures[2]:,.0f}", f"{stored:,.1f}", refutation]), "|", flush=True)
    return result, figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)}; by default all")
    parser.add_argument("--reduction", default="dhl2002", help="such as examples/mirrored_dhl2002.py")
    parser.add_argument("--timeout", type=float, default=600, help="seconds for one instance")
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"unknown case {min(unknown)}")
    print("|", COLUMNS.replace("|", " | "), "|\n|---|--:|---|--:|--:|--:|--:|--:|")
    results, figures = {}, {}
    for case in arguments.cases or CASES:
        with tempfile.TemporaryDirectory() as folder:
            results[case], figures[case] = run_case(case, arguments, Path(folder))
    if {"tall-1000", "tall-10000"} <= figures.keys():
        ratios = [large / small for small, large in zip(figures["tall-1000"], figures["tall-10000"], strict=True)]
        print("\nTen times T takes {:.1f} times the time, {:.1f} the CPU and {:.1f} the memory.".format(*ratios))
    sys.exit(any(result.verdict == "mismatch" or result.tetris.rejected for result in results.values()))


if __name__ == "__main__":
    main()
