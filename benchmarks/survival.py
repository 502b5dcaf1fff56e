"""Survival games and stacked buckets: CPU time and memory to decide each game, and with --certify to certify a no.

Each game runs in a process of its own. Exits 1 if an answer is not the one on record, 3 if one is unknown.
"""

import argparse
import json
import resource
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from certificates import MAXRSS_PER_MB, certify_tetris

from reducer.cli.common import MISMATCH, UNDECIDED
from reducer.reductions import load_reduction
from reducer.search import search

ROOT = Path(__file__).parent.parent
LADDER = map(json.loads, (ROOT / "tests" / "cases" / "ladder.jsonl").read_text().splitlines())
INSTANCES = {record["name"]: (record["numbers"], record["target"]) for record in LADDER}
INSTANCES["s2-T13-no, doubled"] = [8, 8, 8, 8, 8, 12], 26

SURVIVAL = {"sealed_survival": 10, "two-pieces2024": 60, "three-pieces2024": 60}
ROWS = [
    *((name, f"s8-T50-{answer}", answer, goal) for name, goal in SURVIVAL.items() for answer in ("yes", "no")),
    ("stacked", "s2-T13-yes", "yes", 120),
    ("stacked", "s2-T13-no", "yes", 120),  # unsound: a door takes what a bucket that is one too full cannot
    ("stacked", "s2-T13-no, doubled", "no", None),
]
"""A reduction, an instance, the answer of their game, and the goal in seconds."""


def measure(name, instance, expected, arguments):
    draft = ROOT / "examples" / "drafts" / f"{name}.py"
    game = load_reduction(str(draft) if draft.exists() else name).reduce(*INSTANCES[instance])
    outcome = search(game, engine=arguments.engine, timeout=arguments.timeout)
    usage = resource.getrusage(resource.RUSAGE_SELF)
    figures = [len(game.pieces), outcome.answer, outcome.method, f"{outcome.states:,}"]
    figures += [f"{usage.ru_utime + usage.ru_stime:.1f}", f"{usage.ru_maxrss / MAXRSS_PER_MB:.0f}"]
    code = 0 if outcome.answer == expected else UNDECIDED if outcome.answer == "unknown" else MISMATCH
    if not arguments.certify or outcome.answer != "no":
        return code, [*figures, ""]
    with tempfile.TemporaryDirectory() as folder:
        failed, fault, costs = certify_tetris(game, Path(folder, "refutation"), arguments.timeout)
    return code or failed, [*figures, fault or f"{costs[1]} kB, checked in {costs[3]} s"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the rows whose reduction or instance has each of these")
    parser.add_argument("--engine", default="auto")
    parser.add_argument("--timeout", type=float, default=600)
    parser.add_argument("--certify", action="store_true")
    arguments, codes = parser.parse_args(), set()
    print("| Reduction | Instance | Goal (s) | Pieces | Game | Engine | States | CPU (s) | Memory (MB) | Refutation |")
    print("|---|---|--:|--:|---|---|--:|--:|--:|---|")
    for name, instance, expected, goal in ROWS:
        if all(word in f"{name} {instance}" for word in arguments.words):
            with ProcessPoolExecutor(1) as pool:
                code, figures = pool.submit(measure, name, instance, expected, arguments).result()
            print("|", " | ".join(map(str, [name, instance, goal or "", *figures])), "|", flush=True)
            codes.add(code)
    return MISMATCH if MISMATCH in codes else max(codes, default=0)


if __name__ == "__main__":
    sys.exit(main())
