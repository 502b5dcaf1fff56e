"""What every reduction comes down to, whether it is built in, a scheme or a plug-in; and how one can fail."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reducer.partition.instance import Groups
from reducer.schemes import Scheme
from reducer.tetris import Cell, Game, Play
from reducer.tetris.play import CellArray

PlacedCells = Sequence[tuple[Cell, ...]]
"""The cells of each piece of a play."""


class MalformedGame(Exception):
    """The reduction made something that is not a legal game. That is a mismatch."""


class ReductionFailed(Exception):
    """A plug-in raised, or one of its certificate maps returned nonsense. The message shows the plug-in's own line."""


@dataclass(frozen=True)
class Construction:
    """Each function takes an instance's scaled numbers and its target first. A plug-in's games name their `rules`."""

    reduce: Callable[[Sequence[int], int], Game]
    forward: Callable[[Sequence[int], int, Groups], Play | CellArray] | None = None
    backward: Callable[[Sequence[int], int, PlacedCells], Sequence[Sequence[int]]] | None = None
    admits: Callable[[Sequence[int], int], bool] | None = None
    source: str = ""
    reconstruction: bool = False
    rules: str | None = None
    target_multiple: int = 1
    distinct: bool = False
    scheme: Scheme | None = None

    def unmet(self, numbers: Sequence[int], target: int) -> str | None:
        """The precondition that an instance breaks, in words that follow the reduction's name, or None."""
        if self.distinct and len(set(numbers)) < len(numbers):
            return "needs distinct numbers"
        return "does not admit this instance" if self.admits and not self.admits(numbers, target) else None
