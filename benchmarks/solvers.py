"""The textbook ILP, the triple ILP, SAT and `auto`, side by side on families of 3-Partition instances.

Prints Markdown. Times are the solvers' own, with the libraries already loaded; an undecided instance counts as
the whole timeout.
"""

import argparse
import itertools
import random
import resource
import statistics
import time
from collections.abc import Iterable, Iterator

from reducer.check.sat import check_unsat
from reducer.partition import (
    Instance,
    bundled_instances,
    hard_no,
    hard_yes,
    planted,
    prepare,
    read_instances,
    solve,
    uniform,
)
from reducer.partition.patterns import find_patterns
from reducer.partition.sat import encode
from reducer.runs.direct import solve_in
from reducer.runs.workers import Pool
from reducer.system.budget import Budget
from reducer.system.satsolver import solve_cnf

COLUMNS = {"assignment": "textbook ILP", "ilp": "triple ILP", "sat": "SAT", "auto": "auto"}


def noes(instances: Iterable[Instance], count: int) -> Iterator[Instance]:
    """Those where every number lies in a triple, as `auto` would win too easily on the others."""
    solved = ((instance, solve(instance)) for instance in instances)
    return itertools.islice((each for each, said in solved if said.answer == "no" and said.method != "no-group"), count)


def families(count: int) -> dict[str, Iterable[Instance]]:
    return {
        "planted, s = 10, T = 100": planted(10, 100, count=count),
        "planted, s = 60, T = 300": planted(60, 300, count=count),
        "planted, s = 167, T = 1000": planted(167, 1000, count=count),
        "hard-yes, s = 40": hard_yes(40, count=count),
        "hard-yes, s = 50": hard_yes(50, count=count),
        "hard-yes, s = 60": hard_yes(60, count=count),
        "uniform NO, s = 10, T = 100": noes(uniform(10, 100, count=10_000), count),
        "uniform NO, s = 40, T = 900": noes(uniform(40, 900, count=10_000), count),
        "hard-no, s = 30": hard_no(30, count=count),
        "hard-no, s = 60": hard_no(60, count=count),
    }


def side_by_side(pool: Pool, count: int, timeout: float) -> None:
    print(f"Mean seconds over {count} instances. In brackets: how many were undecided after {timeout:g} s.\n")
    print("| Family | " + " | ".join(COLUMNS.values()) + " | auto / best |\n|---" + "|--:" * (len(COLUMNS) + 1) + "|")
    for family, drawn in families(count).items():
        instances, means, cells, answers = list(drawn), {}, [], set()
        for method in COLUMNS:
            solutions = []
            for instance in instances:
                for warming in ("ilp", "sat"):  # the last worker may have been stopped at its timeout
                    solve_in(pool, Instance([1, 1, 1]), warming, None)
                solutions.append(solve_in(pool, instance, method, timeout))
            answers |= {solution.answer for solution in solutions}
            undecided = sum(solution.answer == "unknown" for solution in solutions)
            means[method] = statistics.mean(min(solution.seconds, timeout) for solution in solutions)
            cells.append(f"{means[method]:.4f}" + f" ({undecided})" * bool(undecided))
        if {"yes", "no"} <= answers:
            raise SystemExit(f"the solvers disagree on {family}")
        ratio = means.pop("auto") / min(means.values())
        print(f"| {family} | {' | '.join(cells)} | {ratio:.2f} |", flush=True)


def generators(pool: Pool) -> None:
    print("\n| Generator | Result |\n|---|---|")
    for method in ("ilp", "sat"):
        held = sum(solve_in(pool, instance, method, 10).answer == "unknown" for instance in hard_yes(100, count=2))
        print(f"| hard-yes, s = 100 | {held} of 2 hold off {COLUMNS[method]} for 10 s |", flush=True)
    start = time.perf_counter()
    made = list(hard_no(30, count=5, seed=1))
    print(f"| hard-no, s = 30 | {len(made)} confirmed in {time.perf_counter() - start:.1f} s |")


def proofs() -> None:
    print("\n| hard-no | Proof, MB | CPU s to solve | CPU s to check |\n|--:|--:|--:|--:|")
    for s in (30, 60, 100):
        (instance,) = read_instances(bundled_instances() / "hard" / f"hard-no-s{s}-T{5 * s * s}-seed1-1.json")
        prepared, budget = prepare(instance), Budget()
        clauses = encode(prepared, find_patterns(prepared, budget), budget).clauses
        start = time.process_time()
        proof = solve_cnf(clauses, budget, proof=True).proof
        solved = time.process_time()
        if fault := check_unsat(clauses, proof).fault:
            raise SystemExit(fault)
        print(
            f"| {s} | {len(proof) / 1e6:.3f} | {solved - start:.2f} | {time.process_time() - solved:.2f} |", flush=True
        )


def shuffled_files(source: str) -> None:
    solutions = []
    for instance in read_instances(source):
        if not isinstance(instance, Instance):
            raise SystemExit(str(instance))
        numbers = random.Random(0).sample(instance.numbers, len(instance.numbers))
        solutions.append(solve(Instance(numbers, instance.target), timeout=60))
    seconds = [solution.seconds for solution in solutions]
    yes = sum(solution.answer == "yes" for solution in solutions)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print("| Shuffled instances | YES | Mean s | Longest s | Peak MB |\n|--:|--:|--:|--:|--:|")
    print(f"| {len(solutions)} | {yes} | {statistics.mean(seconds):.2f} | {max(seconds):.2f} | {peak:.0f} |\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=3, help="instances in each family")
    parser.add_argument("--timeout", type=float, default=3, help="seconds for one method on one instance")
    parser.add_argument("--files", help="also solve these instances, shuffled: the OR-Library's triplets, say")
    arguments = parser.parse_args()
    if arguments.files:
        shuffled_files(arguments.files)
    with Pool() as pool:
        side_by_side(pool, arguments.count, arguments.timeout)
        generators(pool)
    proofs()


if __name__ == "__main__":
    main()
