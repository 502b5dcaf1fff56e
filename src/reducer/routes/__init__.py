"""Finding the trajectory of a piece whose cells alone are given.

Nothing here is trusted. It has its own board and its own moves, and the checker follows every route that it finds.
"""

from reducer.routes.guide import Guide
from reducer.routes.router import Router

__all__ = ["Guide", "Router"]
