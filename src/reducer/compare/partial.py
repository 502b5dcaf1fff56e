"""A result in the making. A worker reports it before each stage, so that being killed loses no answer."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from reducer.compare.result import Kind, Result
from reducer.compare.verdict import judge

Stage = Literal["reducing", "solving", "searching", "mapping", "certifying", "cross-checking"]
SideName = Literal["partition", "tetris"]


@dataclass
class PartialResult:
    """`fault` and `unfinished` are as `judge` takes them. `certificates` holds each side's files by their endings.

    It is `reused` if it is an earlier result to which nothing was added.
    """

    result: Result
    stage: Stage = "reducing"
    fault: tuple[Kind, str] | None = None
    unfinished: str | None = None
    certificates: dict[str, dict[str, bytes]] = field(default_factory=dict)
    reused: bool = False

    def record(self, **fields: Any) -> None:
        self.result = replace(self.result, **fields)

    def record_side(self, name: SideName, **fields: Any) -> None:
        self.record(**{name: replace(getattr(self.result, name), **fields)})

    def blame(self, kind: Kind, reason: str) -> None:
        """The reduction is at fault. The first fault is the one that counts."""
        self.fault = self.fault or (kind, reason)

    def judged(self) -> Result:
        return self.result if self.reused else judge(self.result, fault=self.fault, unfinished=self.unfinished)

    def cut_short(self, reason: str, seconds: float, *, certify: bool, crashed: bool) -> "PartialResult":
        """If the work ends after `seconds`: each answer found is kept, and `reason` explains the rest."""
        sides: dict[str, Any] = {}
        for name, stage in (("partition", "solving"), ("tetris", "searching")):
            side = getattr(self.result, name)
            if side.answer == "unknown" and side.reason is None:
                spent = max(0.0, seconds - self.result.seconds) if self.stage == stage else 0.0
                sides[name] = replace(side, reason=reason, seconds=round(spent, 6))
            elif side.answer == "unknown" and (name, self.stage) == ("tetris", "mapping"):
                sides[name] = replace(side, reason=f"{side.reason}; and the forward map did not finish: {reason}")
            elif certify and side.lacks_certificate and side.uncertified is None:
                sides[name] = replace(side, uncertified=reason)
        unfinished = self.unfinished or (reason if self.stage == "mapping" else None)
        result = replace(self.result, seconds=round(seconds, 6), crashed=crashed, **sides)
        return replace(self, result=result, unfinished=unfinished)
