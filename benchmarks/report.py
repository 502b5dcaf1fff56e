"""The time, size and memory of a report, against the number of results.

The bundled instances are verified once, and their results are repeated under new names to make each longer run.
With Playwright and Chromium installed, it also times the page: opening it, and filtering its table.
"""

import argparse
import itertools
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from reducer.compare.result import result_to_json
from reducer.runs.stored import RESULTS_FILE, RUN_FILE, read_results

REDUCER = [sys.executable, "-m", "reducer"]


def repeat(seed: Path, folder: Path, count: int) -> None:
    shutil.copytree(seed / "witnesses", folder / "witnesses")
    shutil.copy(seed / RUN_FILE, folder)
    with (folder / RESULTS_FILE).open("w") as file:
        for index, result in zip(range(count), itertools.cycle(read_results(seed)), strict=False):
            print(result_to_json(replace(result, name=f"{result.name}-{index}", id=f"{index:020x}")), file=file)


def build(folder: Path) -> list[str]:
    """Wall and CPU seconds and peak memory of the whole `reducer report` process."""
    start = time.perf_counter()
    process = subprocess.Popen([*REDUCER, "report", folder], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("reducer report failed")
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return [f"{time.perf_counter() - start:.2f}", f"{usage.ru_utime + usage.ru_stime:.2f}", f"{megabytes:.0f}"]


def use(path: Path) -> list[str]:
    """Seconds until the table and the first replay are there, and until a filter has taken effect."""
    if not (shutil.which("chromium") and find_spec("playwright")):
        return ["no browser"] * 2
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page(offline=True)
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector(".viewer")
        ready = time.perf_counter()
        page.fill("input[type=search]", "yes")
        page.evaluate("new Promise(requestAnimationFrame)")
        return [f"{ready - start:.2f}", f"{time.perf_counter() - ready:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[1, 32, 5_000, 10_000, 50_000])
    counts = parser.parse_args().counts
    with tempfile.TemporaryDirectory() as scratch:
        seed = Path(scratch) / "seed"
        subprocess.run([*REDUCER, "verify", "--cross-check", "--out", seed], check=True, capture_output=True)
        print("| Results | Build (s) | CPU (s) | Memory (MB) | report.html (MB) | Opens in (s) | Filters in (s) |")
        print("|--:" * 7 + "|")
        for count in counts:
            repeat(seed, folder := Path(scratch) / str(count), count)
            built, page = build(folder), folder / "report.html"
            print(
                f"| {' | '.join([f'{count:,}', *built, f'{page.stat().st_size / 1e6:.2f}', *use(page)])} |", flush=True
            )


if __name__ == "__main__":
    main()
