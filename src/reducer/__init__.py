"""Test hardness proofs by running them.

docs/api.md is the tour of the public names.
"""

from reducer.errors import InputError
from reducer.system.budget import OutOfBudget
from reducer.version import __version__

__all__ = ["InputError", "OutOfBudget", "__version__"]
