"""Times the Sprague-Grundy commands, and the sparse-space method beside the quadratic one. Prints Markdown tables.

Usage: python benchmarks/grundy.py [--heaps N]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from reducer.grundy import HeapRules, heap_values
from reducer.grundy.cutting import closed_form

CODES = ("0.16", "0.56", "0.127", "0.376", "0.6", "0.007")


def measure(folder: Path, *arguments: str, stdin: str = "", **environment: str) -> tuple[str, str]:
    """Run `reducer sg` as a process of its own. Returns what it printed, and its time and memory as table cells."""
    (folder / "input").write_text(stdin)
    with (folder / "input").open() as source, (folder / "output").open("w") as sink:
        start = time.perf_counter()
        command = [sys.executable, "-m", "reducer", "sg", *arguments]
        process = subprocess.Popen(command, stdin=source, stdout=sink, cwd=folder, env=os.environ | environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        raise SystemExit(f"reducer sg {' '.join(arguments)} exited with {os.waitstatus_to_exitcode(status)}")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    cells = f"{seconds:.2f} | {usage.ru_utime + usage.ru_stime:.2f} | {megabytes:.0f}"
    return (folder / "output").read_text(), cells


def commands(folder: Path) -> None:
    print("| Whole process | Seconds | CPU seconds | Peak MB | Result |\n|---|--:|--:|--:|---|")
    sheets = "".join(f"{width} {height}\n" for width in range(2, 201) for height in range(2, 201))
    output, cells = measure(folder, "cutting", stdin=sheets)
    print(f"| `sg cutting`, {len(output.split()):,} sheets | {cells} | {output.count('LOSE'):,} lose |")

    output, cells = measure(folder, "verify")
    print(f"| `sg verify` | {cells} | {output.splitlines()[-1]} |")

    _, cells = measure(folder, "table", "2000", "--out", "table.npy")
    table, sides = np.load(folder / "table.npy"), range(2, 2001)
    wrong = sum(int((table[w, 2:] != [closed_form(w, h) for h in sides]).sum()) for w in sides)
    print(f"| `sg table 2000 --out table.npy` | {cells} | {wrong} values differ from the closed form |")

    for run in "first run, which compiles", "second run":
        output, cells = measure(folder, "octal", "0.16", "--json", NUMBA_CACHE_DIR=str(folder / "compiled"))
        found = json.loads(output)
        print(f"| `sg octal 0.16`, {run} | {cells} | period {found['period']}, preperiod {found['preperiod']} |")


def methods(heaps: int) -> None:
    print("| Game | Last heap | Sparse, CPU s | Quadratic, CPU s | Ratio | Same values |\n|---|--:|--:|--:|--:|---|")
    for method in "sparse", "quadratic":
        heap_values(HeapRules.octal("0.16"), 2000, method=method)  # loads the compiled code
    for rules in [*map(HeapRules.octal, CODES), HeapRules.grundy()]:
        start = time.process_time()
        by_sparse = heap_values(rules, heaps)
        middle = time.process_time()
        by_quadratic = heap_values(rules, heaps, method="quadratic")
        sparse, quadratic = middle - start, time.process_time() - middle
        same = "yes" if by_sparse == by_quadratic else "NO"
        print(f"| {rules.name} | {heaps:,} | {sparse:.2f} | {quadratic:.2f} | {quadratic / sparse:.0f} | {same} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heaps", type=int, default=100_000, help="the last heap for both methods")
    heaps = parser.parse_args().heaps
    with tempfile.TemporaryDirectory() as folder:
        commands(Path(folder))
    print()
    methods(heaps)


if __name__ == "__main__":
    main()
