"""Test hardness proofs by running them.

The public API is what `__all__` lists, here and in `partition`, `tetris`, `schemes`, `reductions`, `search`, `prove`,
`check`, `verify`, `grundy`, `draw` and `report`. docs/api.md is the tour.
"""

from reducer.errors import InputError
from reducer.system.budget import OutOfBudget
from reducer.version import __version__

__all__ = ["InputError", "OutOfBudget", "__version__"]
