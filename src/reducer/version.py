"""The version of the package, recorded in every result and export."""

__version__ = "0.3.0"
