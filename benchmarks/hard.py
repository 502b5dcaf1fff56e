"""Hard instances all the way through Tetris: a whole `reducer verify --jobs 1 --out`, certified, under 2 GB.

Each row has its time, its peak memory and the size of its results folder. Exits 1 on a mismatch or a rejected
certificate. An instance that stays undecided or uncertified is reported as that.
"""

import argparse
import contextlib
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import psutil

from reducer.partition import bundled_instances
from reducer.verify import read_results

REDUCER = [sys.executable, "-m", "reducer"]
COLUMNS = "Row|Program|Pieces|Result|Seconds|CPU (s)|Memory (MB)|Disk (MB)|Aim"
MEMORY = 1850
"""MB for the worker, so that it stays within 2 GB together with the main process. The column counts both."""


def generated(command):
    return lambda: subprocess.check_output([*REDUCER, "generate", *command.split()], text=True)


def bundled(name):
    return lambda: next((bundled_instances() / "hard").glob(f"{name}-*")).read_text()


def tall(answer, target):
    """Two groups whose numbers grow with T, so that nothing but the height changes."""
    shares = {"yes": (27, 30, 33, 31, 40, 39), "no": (27, 30, 33, 31, 41, 38)}[answer]
    return lambda: json.dumps({"target": target, "numbers": [share * target // 100 for share in shares]})


@dataclass(frozen=True)
class Row:
    instances: object
    aim: str = ""
    options: tuple = ()


SRS = ("--rules", "srs")
ROWS = {
    "pairs": Row(generated("pairs --groups 3 --count 50"), "25 s"),
    "no-12-srs": Row(generated("hard-no --groups 12 --seed 1"), "20 s", SRS),
    "no-30-srs": Row(bundled("hard-no-s30"), "60 s", SRS),
    "no-100": Row(bundled("hard-no-s100"), "120 s, 10 MB"),
    "yes-50": Row(bundled("hard-yes-s50"), "40 s, 15 MB"),
    "yes-70": Row(bundled("hard-yes-s70"), "150 s, 40 MB"),
    **{f"{answer}-T{t}": Row(tall(answer, t)) for answer in ("no", "yes") for t in (10_000, 100_000)},
}


def resident(process):
    """The MB of a process and of all that it has started."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True))) / 2**20
    return 0.0


def cpu_of_children():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def measure(command, out):
    """Seconds, CPU seconds, the peak in MB, and the MB left in the folder `out`."""
    start, cpu, peak = time.monotonic(), cpu_of_children(), 0.0
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            peak = max(peak, resident(run))
            time.sleep(0.05)
    seconds, disk = time.monotonic() - start, sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    return seconds, cpu_of_children() - cpu, peak, disk / 1e6


def outcome(result):
    if result.verdict != "agree":
        return f"{result.verdict}: {result.reason}"
    facts = [f"agree ({result.tetris.answer})", "not found blind" * result.tetris.settled]
    facts += ["both maps" * (result.forward_map == result.backward_map == "passed")]
    facts += [
        "certified" if result.certified else "uncertified",
        result.tetris.uncertified,
        result.partition.uncertified,
    ]
    return ", ".join(filter(None, facts))


def run_row(name, label, program, arguments):
    """Print one row. Returns its results and its figures."""
    row = ROWS[name]
    options = ["--reduction", arguments.reduction, "--timeout", str(arguments.timeout), "--memory", str(MEMORY)]
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "instances.json"), Path(folder, "out")
        source.write_text(row.instances())
        figures = measure(
            [*program, "verify", source, "--jobs", "1", "--certify", "--out", out, *options, *row.options], out
        )
        results = list(read_results(out))
    outcomes = Counter(map(outcome, results))
    said = "; ".join(f"{count} {text}" if len(results) > 1 else text for text, count in outcomes.items())
    pieces = sum(result.tetris.pieces or 0 for result in results)
    cells = [name, label, f"{pieces:,}", said, *(f"{figure:,.1f}" for figure in figures), row.aim]
    print("|", " | ".join(cells), "|", flush=True)
    return results, figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)}; by default all")
    parser.add_argument("--beside", metavar="REDUCER", help="another `reducer` executable, to run each row too")
    parser.add_argument("--reduction", default="dhl2002", help="such as examples/mirrored_dhl2002.py")
    parser.add_argument("--timeout", type=float, default=300, help="seconds for one instance")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"unknown row {min(unknown)}")
    programs = {"this": REDUCER} | (
        {"other": ["env", "-u", "PYTHONPATH", arguments.beside]} if arguments.beside else {}
    )
    print("|", COLUMNS.replace("|", " | "), "|\n|---|---|--:|---|--:|--:|--:|--:|---|")
    results, figures = [], {}
    for name in arguments.rows or ROWS:
        for label, program in programs.items():
            found, figures[name, label] = run_row(name, label, program, arguments)
            results += found
    for answer in ("no", "yes"):
        small, large = (figures.get((f"{answer}-T{t}", "this")) for t in (10_000, 100_000))
        if small and large:
            growth = "{:.1f} times the time, {:.1f} the CPU, {:.1f} the memory and {:.1f} the disk"
            print(f"\nAt ten times T, a {answer} takes {growth.format(*map(float.__truediv__, large, small))}.")
    sys.exit(any(one.verdict == "mismatch" or one.tetris.rejected or one.partition.rejected for one in results))


if __name__ == "__main__":
    main()
