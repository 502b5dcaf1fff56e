"""CPU time and memory for the steps of a long play: build the game, map, route, replay, write and read.

The play is the one that the proof of a reduction intends for s groups of equal numbers. Each size runs in a process
of its own. With --build-only there is no play, which shows the cost of the largest games.
The first size pays for loading the compiled code.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from reducer.check import check_play
from reducer.reductions import load_reduction
from reducer.tetris.packing import game_file, play_file
from reducer.tetris.reading import read_game, read_play

T = TypeVar("T")


def measure(name: str, s: int, target: int, build_only: bool) -> None:
    figures = []

    def timed(step: str, work: Callable[[], T]) -> T:
        start = time.process_time()
        result = work()
        figures.append(f"{step} {time.process_time() - start:.1f} s")
        return result

    def store(what: str, file: tuple[str, Iterable[bytes]], read: Callable[[Path], object]) -> None:
        with tempfile.TemporaryDirectory() as folder:
            with (path := Path(folder, file[0])).open("wb") as output:
                timed(f"write the {what}", lambda: output.writelines(file[1]))
            timed("read it", lambda: read(path))
            figures.append(f"file {path.stat().st_size / 2**20:.1f} MB")

    reduction, third = load_reduction(name), target // 3
    numbers = [third, third, target - 2 * third] * s
    game = timed("build", lambda: reduction.reduce(numbers, target))
    store("game", game_file(game), read_game)
    if not build_only:
        groups = [range(3 * group, 3 * group + 3) for group in range(s)]
        play = timed("forward map", lambda: reduction.intended(numbers, target, groups))
        play = timed("route and replay", lambda: check_play(game, play).completed(play))
        if not timed("replay", lambda: check_play(game, play).proves):
            sys.exit("the play does not win")
        store("play", play_file(play), read_play)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    size = f"s = {s}, T = {target:,}: {len(game.pieces):,} pieces on {game.width} x {game.height:,}"
    print(f"{size}; {', '.join(figures)}, peak {peak:.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", metavar="S,T", default=["20,1000", "20,10000", "50,5000"])
    parser.add_argument("--reduction", default="dhl2002")
    parser.add_argument("--build-only", action="store_true")
    arguments = parser.parse_args()
    for size in arguments.sizes:
        s, target = map(int, size.split(","))
        process = multiprocessing.Process(target=measure, args=(arguments.reduction, s, target, arguments.build_only))
        process.start()
        process.join()
        if process.exitcode:
            sys.exit(f"{size} failed")


if __name__ == "__main__":
    main()
