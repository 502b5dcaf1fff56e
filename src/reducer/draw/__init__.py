"""Boards, plays and plots as pictures."""

from reducer.draw.picture import Picture
from reducer.draw.viewer import Viewer

__all__ = ["Picture", "Viewer"]
