"""The memory of `reducer verify --out` as a batch of small instances goes on, and the cost of resuming it."""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

STAGES = 5


def write_instances(path: Path, count: int) -> None:
    """The smallest YES instances in turn, each under a name of its own."""
    with path.open("w") as file:
        for index in range(count):
            print(json.dumps({"name": f"small-{index}", "numbers": [1 + index % 2] * 3}), file=file)


def megabytes(processes: list[psutil.Process]) -> float:
    """The resident memory of the largest."""
    sizes = [0]
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            sizes.append(process.memory_info().rss)
    return max(sizes) / 2**20


def measure(title: str, command: list[str], count: int, marks: set[int]) -> None:
    """Run the command, and print a row as each count of results in `marks` is reached, and one for the reports."""
    start, done = time.monotonic(), 0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
        main = psutil.Process(run.pid)
        while done < count and run.stdout.readline():
            done += 1
            if done in marks:
                sizes = f"{megabytes([main]):.0f} | {megabytes(main.children()):.0f}"
                print(f"| {title} | {done:,} | {time.monotonic() - start:.1f} | {sizes} |", flush=True)
        peak = 0.0
        while run.poll() is None:
            peak = max(peak, megabytes([main]))
            time.sleep(0.05)
    if run.returncode or done != count:
        sys.exit(f"reducer verify gave {done:,} of {count:,} results and exit code {run.returncode}")
    print(f"| {title}, with reports | {done:,} | {time.monotonic() - start:.1f} | {peak:.0f} | |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=50_000)
    parser.add_argument("--reduction", default="two-pieces2024", help="the default has the smallest games")
    parser.add_argument("--jobs", default="2")
    arguments = parser.parse_args()
    count = arguments.count
    with tempfile.TemporaryDirectory() as scratch:
        instances, out = Path(scratch, "small.jsonl"), Path(scratch, "out")
        write_instances(instances, count)
        command = [sys.executable, "-m", "reducer", "verify", str(instances), "--out", str(out), "--json"]
        command += ["--reduction", arguments.reduction, "--jobs", arguments.jobs]
        print("| Run | Results | Seconds | Main process, MB | Largest worker, MB |\n|---|---:|---:|---:|---:|")
        marks = {count // 50, *(count * stage // STAGES for stage in range(1, STAGES)), count * 99 // 100}
        measure("first", command, count, marks)
        written = (out / "results.jsonl").stat().st_mtime_ns
        measure("resumed", command, count, {count * 99 // 100})
        if (out / "results.jsonl").stat().st_mtime_ns != written:
            sys.exit("the second run did not reuse the results of the first")
        stored = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
        print(f"\nThe folder holds {stored / 2**20:.0f} MB.")


if __name__ == "__main__":
    main()
