"""The time and memory of a comparison of four runs, against the results in each.

A small study is run once. Its results are repeated, each time with other numbers and times, to make the longer runs.
In one run every tenth game is undecided, so that the comparison has rows to replay.
"""

import argparse
import itertools
import random
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from report import REDUCER, build

from reducer.compare.result import Result, result_to_json
from reducer.runs.stored import RESULTS_FILE, read_results, read_study

SEED = ("generate", "planted,pairs", "--groups", "2,4", "--count", "2")
RUNS = ("--reduction", "dhl2002,journal2004", "--rules", "instantaneous,srs")


def varied(result: Result, index: int, rng: random.Random, undecided: bool) -> Result:
    numbers, factor = tuple(number + index for number in result.numbers), rng.uniform(0.5, 2)
    tetris = replace(result.tetris, cpu_seconds=factor * result.tetris.cpu_seconds, states=result.tetris.states + index)
    result = replace(result, name=f"{result.name}-{index}", id=f"{index:020x}", numbers=numbers, tetris=tetris)
    result = replace(result, target=result.target + 3 * index)
    return replace(result, verdict="undecided", tetris=replace(tetris, answer="unknown")) if undecided else result


def repeat(seed: Path, folder: Path, count: int) -> None:
    shutil.copytree(seed, folder)
    rng = random.Random(0)
    for place, run in enumerate(read_study(seed).runs):
        results = itertools.cycle(sorted(read_results(seed / run), key=lambda result: result.name))
        with (folder / run / RESULTS_FILE).open("w") as file:
            for index, result in zip(range(count), results, strict=False):
                print(result_to_json(varied(result, index, rng, place == 3 and index % 10 == 0)), file=file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[5_000])
    counts = parser.parse_args().counts
    with tempfile.TemporaryDirectory() as scratch:
        seed, instances = Path(scratch, "seed"), subprocess.run([*REDUCER, *SEED], check=True, capture_output=True)
        subprocess.run(
            [*REDUCER, "verify", "-", *RUNS, "--out", seed], input=instances.stdout, check=True, capture_output=True
        )
        print(
            "| Results in each of 4 runs | Build (s) | CPU (s) | Memory (MB) | report.html (MB) |\n" + "|--:" * 5 + "|"
        )
        for count in counts:
            repeat(seed, folder := Path(scratch, str(count)), count)
            built, size = build(folder), (folder / "report.html").stat().st_size
            print(f"| {' | '.join([f'{count:,}', *built, f'{size / 1e6:.2f}'])} |", flush=True)


if __name__ == "__main__":
    main()
