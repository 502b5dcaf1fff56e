"""Reductions from 3-Partition to Tetris: the published ones, plug-ins, and the gadgets to write one with."""

from reducer.reductions.construction import MalformedGame, ReductionFailed
from reducer.reductions.gadgets import assemble, beside, blocks, stack
from reducer.reductions.maps import buckets_of, drawn, filling
from reducer.reductions.reduction import BUILT_IN, Reduction, load_reduction, reduce, scale_factor

__all__ = [
    "BUILT_IN",
    "MalformedGame",
    "Reduction",
    "ReductionFailed",
    "assemble",
    "beside",
    "blocks",
    "buckets_of",
    "drawn",
    "filling",
    "load_reduction",
    "reduce",
    "scale_factor",
    "stack",
]
