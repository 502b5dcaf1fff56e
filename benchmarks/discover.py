"""Discover one set of four pieces, and then all sets for three tables. Exits 1 if a run misses its target.

Each run starts in an empty folder. The first also compiles the kernel, in an empty cache. The memory is that of the
largest process, and a worker is stopped at 2,000 MB.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time

MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
RUNS = [
    ("--pieces OTJL --rules hard-drop", 1, 30),
    ("--pieces OTJL --rules hard-drop", 1, 30),
    ("--all --rules hard-drop", 66, 1800),
    ("--all --rules hard-drop --objective pieces", 82, 1800),
    ("--all --rules srs", 62, 1800),
]
"""The arguments, the fewest sets, and the most seconds."""


def measured(arguments, cache):
    """The sets proved, the seconds on the clock and on the cores, and the peak memory."""
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "reducer", "discover", *arguments, "--memory", "2000", "--out", out, "--json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"NUMBA_CACHE_DIR": cache}) as process:
            record = json.loads(process.stdout.read())
            usage = os.wait4(process.pid, 0)[2]
    sets = record.get("covered", int(record["answer"] == "proved"))
    return sets, time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_PER_MB


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", default="2")
    parser.add_argument("--runs", type=int, default=len(RUNS), help="stop after so many")
    asked, missed = parser.parse_args(), False
    print("| `reducer discover` | Sets | Target | Seconds | CPU seconds | Memory (MB) |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as cache:
        for number, (line, fewest, limit) in enumerate(RUNS[: asked.runs]):
            sets, seconds, cpu, memory = measured([*line.split(), "--jobs", asked.jobs], cache)
            name = f"`{line}`" + ", compiling" * (number == 0)
            print(f"| {name} | {sets} | {fewest} | {seconds:.0f} | {cpu:.0f} | {memory:.0f} |", flush=True)
            missed |= sets < fewest or seconds > limit
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
