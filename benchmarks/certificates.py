"""Certify every bundled NO on both sides. Exits 1 if a certificate is rejected, 3 if one is not finished."""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from reducer.check import check_refutation
from reducer.cli.common import MISMATCH, UNDECIDED, warn
from reducer.formats.refutation import SUFFIX as REFUTATION_SUFFIX
from reducer.partition import bundled_instances, certify_no, prepare, read_instances
from reducer.reductions import load_reduction, scale_factor
from reducer.search import write_refutation
from reducer.system.budget import DEFAULT_TIMEOUT, OutOfBudget

MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
COLUMNS = "Instance|Pieces|Dead windows|Size (kB)|Write (s)|Check (s)|Memory (MB)|DRAT (kB)|DRAT (s)|Certified"


def game_of(instance, arguments):
    reduction, prepared = load_reduction(arguments.reduction, arguments.rules), prepare(instance)
    factor = scale_factor(reduction, list(prepared.numbers), prepared.target, "minimal")
    return reduction.reduce([factor * number for number in prepared.numbers], factor * prepared.target)


def certify_tetris(game, path, timeout):
    """The exit code, what went wrong, and the figures. Times are CPU seconds."""
    start = time.process_time()
    outcome = write_refutation(game, path, timeout=timeout)
    written = time.process_time()
    if outcome.answer != "no":
        return MISMATCH if outcome.play else UNDECIDED, outcome.reason or "the game can be won", [""] * 5
    try:
        ruling = check_refutation(game, path, timeout=timeout - outcome.seconds)
    except OutOfBudget as stop:
        return UNDECIDED, str(stop), [""] * 5
    figures = [
        f"{ruling.windows:,}",
        f"{path.stat().st_size / 1000:,.0f}",
        f"{written - start:.1f}",
        f"{time.process_time() - written:.1f}",
        f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_PER_MB:.0f}",
    ]
    return 0 if ruling.proves else MISMATCH, ruling.fault, figures


def certify_partition(instance, folder, timeout):
    start = time.monotonic()
    found = certify_no(instance, folder / "partition", timeout=timeout)
    size = sum(path.stat().st_size for path in folder.glob("partition*"))
    code = 0 if found.certified else MISMATCH if found.refuted else UNDECIDED
    return code, found.reason if code else None, [f"{size / 1000:,.1f}", f"{time.monotonic() - start:.1f}"]


def certify(instance, arguments):
    game = game_of(instance, arguments)
    with tempfile.TemporaryDirectory() as folder:
        sides = (
            certify_tetris(game, Path(folder, f"tetris{REFUTATION_SUFFIX}"), arguments.timeout),
            certify_partition(instance, Path(folder), arguments.timeout),
        )
    verdict = "; ".join(fault for _, fault, _ in sides if fault) or "both sides"
    row = [instance.name, f"{len(game.pieces):,}", *(figure for *_, figures in sides for figure in figures), verdict]
    return {code for code, *_ in sides}, row


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these bundled instances")
    parser.add_argument("--reduction", default="dhl2002")
    parser.add_argument("--rules")
    parser.add_argument("--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="S", help="for each side")
    arguments = parser.parse_args()
    instances = {one.name: one for one in read_instances(bundled_instances()) if one.expected == "no"}
    if unknown := set(arguments.names) - instances.keys():
        parser.error(f"no bundled NO is named {min(unknown)}")
    print(f"| {COLUMNS.replace('|', ' | ')} |\n|---|{'---:|' * (COLUMNS.count('|') - 1)}---|")
    codes = set()
    fresh = multiprocessing.get_context("spawn")  # a process for each instance, so that its peak memory is its own
    with ProcessPoolExecutor(1, mp_context=fresh, max_tasks_per_child=1) as pool:
        for name in arguments.names or instances:
            found, row = pool.submit(certify, instances[name], arguments).result()
            codes |= found
            print(f"| {' | '.join(row)} |", flush=True)
    if codes != {0}:
        warn("not every instance was certified")
    return min(codes - {0}, default=0)


if __name__ == "__main__":
    sys.exit(main())
