"""Pieces in, a proved reduction out. The search only proposes: a theorem is what `reducer.check.scheme` accepted."""

from reducer.discover.aims import Aim
from reducer.discover.discovery import Discovery
from reducer.discover.theorems import Theorem

__all__ = ["Aim", "Discovery", "Theorem"]
