"""The census: verify every valid instance with s = 2 or 3 and T <= 40. Exits 1 on a mismatch, 3 if any is undecided."""

import argparse
import itertools
import resource
import sys
import time

from reducer.cli.common import BAD_INPUT, INTERRUPTED, MISMATCH, UNDECIDED, warn
from reducer.cli.watch import Watch
from reducer.compare.tally import Tally
from reducer.errors import InputError
from reducer.partition import all_instances
from reducer.verify import Options, verify

MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def census(arguments: argparse.Namespace) -> int:
    def instances():
        return itertools.chain.from_iterable(all_instances(s, up_to=arguments.up_to) for s in arguments.groups)

    options = Options(reduction=arguments.reduction, rules=arguments.rules, certify=not arguments.no_certify)
    tally, watch, start = Tally(), Watch([arguments.reduction]), time.monotonic()
    with watch.shown(instances()):
        for result in verify(instances(), options, jobs=arguments.jobs, out=arguments.out, watcher=watch):
            if isinstance(result, InputError):
                raise result
            tally.add(result)
            if result.verdict != "agree":
                warn(f"{result.name} {list(result.numbers)}: {result.kind or result.verdict}: {result.reason}")
    seconds, usage = time.monotonic() - start, resource.getrusage(resource.RUSAGE_CHILDREN)

    print("| s | Agreed on YES | Agreed on NO |\n|---|---:|---:|")
    for s in arguments.groups:
        print(f"| {s} | {tally.agreed[s, 'yes']:,} | {tally.agreed[s, 'no']:,} |")
    print(
        f"\n{options.find_reduction().title}, T <= {arguments.up_to}: "
        f"{tally.agreed.total():,} of {tally.total:,} agreed, "
        f"{tally.mismatched:,} mismatched and {tally.undecided:,} undecided, in {seconds:.0f} s. "
        f"The workers used {usage.ru_utime + usage.ru_stime:.0f} s of CPU, "
        f"and the largest held {usage.ru_maxrss / MAXRSS_PER_MB:.0f} MB."
    )
    if reused := watch.reused.total():
        print(f"{reused:,} results came from an earlier run, so this is not the time of a census.")
    return MISMATCH if tally.mismatched else UNDECIDED if tally.undecided else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", type=int, nargs="+", default=[2, 3], metavar="S")
    parser.add_argument("--up-to", type=int, default=40, metavar="T")
    parser.add_argument("--reduction", default="dhl2002")
    parser.add_argument("--rules")
    parser.add_argument("--no-certify", action="store_true")
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--out", metavar="DIR", help="store the results here, and resume from them")
    try:
        return census(parser.parse_args())
    except InputError as error:
        warn(error)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED


if __name__ == "__main__":
    sys.exit(main())
