"""Proving a scheme right for every instance, or else looking for an instance on which it is wrong."""

import gzip
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Literal

import msgspec

from reducer.check.scheme.faults import ProofStep, Unproved
from reducer.check.scheme.format import FORMAT, Complete, Proof, Sound
from reducer.check.scheme.judge import Judgement, judge
from reducer.check.scheme.roles import check_goal
from reducer.check.scheme.setting import check_setting
from reducer.check.scheme.trajectories import Sky
from reducer.errors import InputError
from reducer.prove.complete import find_complete
from reducer.prove.counterexamples import Counterexample, find_counterexample
from reducer.prove.sound import PossibleLoads, SoundFinder
from reducer.prove.windows import Windows
from reducer.reductions import Reduction
from reducer.reductions.reduction import find_reduction
from reducer.schemes import Scheme
from reducer.system.budget import Answer, Budget, OutOfBudget
from reducer.system.outputs import write_bytes
from reducer.tetris import Variant
from reducer.version import __version__


@dataclass(frozen=True)
class Conclusion:
    """What came of trying to prove a scheme.

    The `judgement` is the checker's, of a `proof` that may have only one half. Unless it is whole, `fault` says why.
    """

    scheme: Scheme = field(repr=False)
    proof: Proof | None = field(repr=False)
    judgement: Judgement
    fault: Unproved | None = None
    counterexample: Counterexample | None = None
    seconds: float = 0.0

    @property
    def answer(self) -> Literal["proved", "refuted", "unknown"]:
        return "proved" if self.judgement.proves else "refuted" if self.counterexample else "unknown"

    @property
    def sound(self) -> bool:
        return self.judgement.sound

    @property
    def complete(self) -> bool:
        return self.judgement.complete

    @property
    def theorem(self) -> str | None:
        """What the accepted halves show, in words."""
        return self.judgement.theorem

    @property
    def step(self) -> ProofStep | None:
        return self.fault.step if self.fault else None

    @property
    def reason(self) -> str | None:
        return str(self.fault) if self.fault else None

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
    return Prover(scheme_of(reduction, rules), Budget(timeout, memory)).run(refute)


class Prover:
    """Keeps the halves that the checker has accepted, so that it has a conclusion whenever it is stopped."""

    def __init__(self, scheme: Scheme, budget: Budget) -> None:
        self._scheme, self._budget = scheme, budget
        self._proof = Proof(FORMAT, scheme.rules, f"reducer {__version__}", None, None)
        self._judgement = Judgement("no half has been found", ())
        self._fault: Unproved | None = None
        self._possible: PossibleLoads | None = None

    def run(self, refute: bool) -> Conclusion:
        try:
            self._find()
        except Unproved as fault:
            self._fault = fault
        except OutOfBudget as stop:
            return self.stopped(stop)
        if not refute or self._judgement.proves:
            return self._conclusion()
        halves: dict[Answer, bool] = {"yes": self._judgement.complete, "no": self._judgement.sound}
        doubted = [answer for answer, proved in halves.items() if not proved]
        return self._conclusion(find_counterexample(self._scheme, self._possible, doubted, self._budget))

    def stopped(self, stop: OutOfBudget) -> Conclusion:
        self._fault = self._fault or Unproved("the budget", str(stop))
        return self._conclusion()

    def _find(self) -> None:
        """Raises Unproved if there is no sound half, and notes why there is no complete one."""
        scheme, budget, rules = self._scheme, self._budget, check_setting(self._scheme)
        windows = cache(lambda letters: Windows(rules, letters, budget))
        try:
            check_goal(scheme)
            Sky(scheme, rules)
            self._offer("complete", find_complete(scheme, rules, windows, budget))
        except Unproved as fault:
            self._fault = fault
        finder = SoundFinder(scheme, rules, windows, budget)
        for sound in finder.halves():
            self._possible = finder.possible
            try:
                return self._offer("sound", sound)
            except Unproved as fault:
                finder.faults.append(fault)
        raise finder.faults[0]

    def _offer(self, half: str, argument: Sound | Complete) -> None:
        """Keep the half if the checker accepts it, and raise Unproved if not."""
        proof = msgspec.structs.replace(self._proof, **{half: argument})
        judgement = judge(self._scheme, proof, self._budget)
        if not getattr(judgement, half):
            raise judgement.faults[-1 if half == "complete" else 0]
        self._proof, self._judgement = proof, judgement

    def _conclusion(self, found: Counterexample | None = None) -> Conclusion:
        proof = self._proof if self._judgement.theorem else None
        fault = None if self._judgement.proves else self._fault
        return Conclusion(self._scheme, proof, self._judgement, fault, found, self._budget.elapsed)


def write_proof(proof: Proof, path: str | Path) -> None:
    """As JSON, in gzip if the name ends in .gz."""
    data = msgspec.json.encode(proof) + b"\n"
    write_bytes(path, gzip.compress(data, mtime=0) if str(path).lower().endswith(".gz") else data)
