"""Schemes: reductions written as data, so that they can be reasoned about for every size."""

from reducer.schemes.affine import Affine
from reducer.schemes.files import built_in, parse_scheme, read_scheme
from reducer.schemes.scheme import Gadget, Part, Scheme, Section

__all__ = ["Affine", "Gadget", "Part", "Scheme", "Section", "built_in", "parse_scheme", "read_scheme"]
