"""Proving a scheme right for every instance, or else looking for an instance on which it is wrong."""

import gzip
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import msgspec

from reducer.check.refutation.lines import Rejected
from reducer.check.scheme.format import FORMAT, Complete, Proof, Sound
from reducer.check.scheme.judge import Judgement, judge
from reducer.check.scheme.roles import check_goal
from reducer.check.scheme.setting import check_setting
from reducer.check.scheme.trajectories import Sky
from reducer.errors import InputError
from reducer.prove.complete import find_complete
from reducer.prove.counterexamples import Counterexample, find_counterexample
from reducer.prove.patterns import Stuck
from reducer.prove.sound import Model, sound_halves
from reducer.reductions import Reduction
from reducer.reductions.reduction import find_reduction
from reducer.schemes import Scheme
from reducer.system.budget import Budget, OutOfBudget
from reducer.system.outputs import write_bytes
from reducer.tetris import Variant
from reducer.version import __version__


@dataclass(frozen=True)
class Conclusion:
    """What came of trying to prove a scheme.

    `sound` and `complete` say which halves of `proof` the checker accepted, and `theorem` is what they show, in words.
    Unless the answer is "proved", `reason` names the `step` that failed and says why.
    """

    answer: Literal["proved", "refuted", "unknown"]
    scheme: Scheme = field(repr=False)
    sound: bool
    complete: bool
    theorem: str | None
    reason: str | None
    counterexample: Counterexample | None
    seconds: float
    proof: Proof | None = field(repr=False)
    judgement: Judgement = field(repr=False)

    @property
    def step(self) -> str | None:
        return self.reason and self.reason.partition(":")[0]

    def record(self) -> dict[str, Any]:
        """All but the proof, for JSON."""
        names = ("answer", "theorem", "sound", "complete", "step", "reason")
        return (
            {"reduction": self.scheme.name, "rules": self.scheme.rules}
            | {name: getattr(self, name) for name in names}
            | {"counterexample": self.counterexample and asdict(self.counterexample), "seconds": round(self.seconds, 3)}
        )


def scheme_of(reduction: Scheme | Reduction | str | Path, rules: Variant | str | None = None) -> Scheme:
    """The scheme of a reduction, played by `rules` if they are given. Raises InputError if it is built by code."""
    if not isinstance(reduction, Scheme):
        loaded = reduction if isinstance(reduction, Reduction) else find_reduction(reduction)
        if loaded.scheme is None:
            raise InputError(f"{loaded.name} is built by code, and only a scheme can be proved; write it as FILE.toml")
        reduction = loaded.scheme.under(loaded.variant)
    return reduction.under(rules if isinstance(rules, Variant) else Variant(rules))


def prove(
    reduction: Scheme | Reduction | str | Path = "dhl2002",
    rules: Variant | str | None = None,
    *,
    timeout: float | None = None,
    memory: float | None = None,
    refute: bool = True,
) -> Conclusion:
    """Prove a scheme for every size, within `timeout` seconds and `memory` MB. Raises InputError.

    "proved" means that the independent checker accepted the proof. Failing that, and unless `refute` is false,
    a counterexample is looked for.
    """
    scheme, budget = scheme_of(reduction, rules), Budget(timeout, memory)
    attempt = _Attempt(scheme, budget)
    try:
        attempt.run()
    except Rejected as fault:
        attempt.faults.append(str(fault))
    except OutOfBudget as stop:
        attempt.faults.append(f"the budget: {stop}")
    judgement = attempt.judgement
    found = None
    if refute and not judgement.proves:
        answers = {answer for answer, shown in (("no", judgement.sound), ("yes", judgement.complete)) if not shown}
        found = find_counterexample(scheme, attempt.models, answers, budget)
    return Conclusion(
        answer="proved" if judgement.proves else "refuted" if found else "unknown",
        scheme=scheme,
        sound=judgement.sound,
        complete=judgement.complete,
        theorem=judgement.theorem,
        reason=None if judgement.proves else attempt.faults[0],
        counterexample=found,
        seconds=budget.elapsed,
        proof=attempt.proof if judgement.theorem else None,
        judgement=judgement,
    )


class _Attempt:
    """The best `proof` so far with the checker's `judgement` of it, and why other tries failed."""

    def __init__(self, scheme: Scheme, budget: Budget) -> None:
        self._scheme, self._budget = scheme, budget
        self.proof = Proof(FORMAT, scheme.rules, f"reducer {__version__}", None, None)
        self.judgement = Judgement(False, False, (), None)
        self.faults: list[str] = []
        self.models: list[Model] = []

    def run(self) -> None:
        scheme, budget, rules = self._scheme, self._budget, check_setting(self._scheme)
        try:
            check_goal(scheme)
            Sky(scheme, rules)
            self._offer("complete", find_complete(scheme, rules, budget))
        except (Stuck, Rejected) as fault:
            self.faults.append(str(fault))
        tries: list[str] = []
        for sound in sound_halves(scheme, rules, budget, tries, self.models):
            try:
                return self._offer("sound", sound)
            except Rejected as fault:
                tries.append(str(fault))
        self.faults.insert(0, tries[0])

    def _offer(self, half: str, argument: Sound | Complete) -> None:
        """Keep the half if the checker accepts it, and raise Rejected if not."""
        proof = msgspec.structs.replace(self.proof, **{half: argument})
        judgement = judge(self._scheme, proof, self._budget)
        if not getattr(judgement, half):
            raise Rejected(judgement.faults[-1 if half == "complete" else 0])
        self.proof, self.judgement = proof, judgement


def write_proof(proof: Proof, path: str | Path) -> None:
    """As JSON, in gzip if the name ends in .gz."""
    data = msgspec.json.encode(proof) + b"\n"
    write_bytes(path, gzip.compress(data, mtime=0) if str(path).lower().endswith(".gz") else data)
