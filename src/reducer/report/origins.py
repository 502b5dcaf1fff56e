"""From the origins of some results back to the commands that made their instances."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from reducer.compare.result import Result
from reducer.partition.kinds import KINDS, usual_target

_CLIMB = ("groups", "target", "engine", "steps", "enough", "sample", "seed")


class _Series(NamedTuple):
    """Instances that differ only in their index. The `target` is None if it is the kind's usual one."""

    kind: str
    s: int
    target: int | None
    seed: int
    distinct: bool


@dataclass
class Origins:
    """Where the instances of each input came from. None stands for a stream. A `mixed` input has others too."""

    counts: dict[str | None, dict[_Series, int]] = field(default_factory=lambda: defaultdict(dict))
    climbs: dict[str | None, set[str]] = field(default_factory=lambda: defaultdict(set))
    mixed: set[str | None] = field(default_factory=set)

    def add(self, result: Result) -> None:
        origin = result.origin or {}
        s, target, index, seed = (origin.get(name) for name in ("groups", "target", "index", "seed"))
        fits = (s, target) == (result.s, result.target)  # an origin is the user's text, and may be out of date
        if fits and result.family in KINDS and type(index) is int and type(seed or 0) is int:
            distinct = origin.get("distinct") is True
            own = None if target == usual_target(result.family, result.s, distinct) else int(result.target)
            counts, series = self.counts[result.file], _Series(result.family, result.s, own, seed or 0, distinct)
            counts[series] = max(counts.get(series, 1), index)
        elif fits and result.family == "climb" and origin.keys() >= set(_CLIMB):
            words = (word for name in _CLIMB for word in (f"--{name}", str(origin[name])))
            self.climbs[result.file].add(shlex.join(["reducer", "climb", *words]))
        else:
            self.mixed.add(result.file)

    def commands(self, *files: str | None) -> list[str]:
        counts: Counter[_Series] = Counter()
        for file in files:
            counts |= Counter(self.counts.get(file, {}))
        return [*_generating(counts), *sorted({line for file in files for line in self.climbs.get(file, ())})]


def _generating(counts: dict[_Series, int]) -> Iterator[str]:
    """As few commands as will do: targets join in a list, then sizes, then kinds."""
    targets: dict[tuple[str, int, bool, str], list[int]] = defaultdict(list)
    for series, count in counts.items():
        rest = f" --count {count}" * (count > 1) + f" --seed {series.seed}" * bool(series.seed)
        key = series.kind, series.s, series.target is None, rest + " --distinct" * series.distinct
        targets[key] += filter(None, [series.target])
    sizes: dict[tuple[str, str], list[int]] = defaultdict(list)
    for (kind, s, _, rest), own in sorted(targets.items()):
        sizes[kind, f" --target {_listed(own)}" * bool(own) + rest].append(s)
    kinds: dict[str, list[str]] = defaultdict(list)
    for (kind, rest), groups in sizes.items():
        kinds[f"--groups {_listed(groups)}{rest}"].append(kind)
    yield from (f"reducer generate {','.join(sorted(own, key=KINDS.index))} {rest}" for rest, own in kinds.items())


def _listed(numbers: Iterable[int]) -> str:
    return ",".join(map(str, sorted(numbers)))
