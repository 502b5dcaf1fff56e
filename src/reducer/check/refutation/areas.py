"""Real states. A state and a number of empty cells, its area, name just one of the wells that the state stands for."""

from collections.abc import Iterator

from reducer.check.board import each_bit, first_bits, is_subset
from reducer.check.refutation.folding import WellState

Areas = int
"""A set of areas: bit n is set if n is among them. `|` is union, and `&` intersection."""

RealState = tuple[WellState, int]
RealStates = dict[WellState, Areas]


def only(area: int) -> Areas:
    return 1 << area


def each_area(areas: Areas) -> Iterator[int]:
    return each_bit(areas)


def at_most(areas: Areas, area: int) -> Areas:
    return areas & first_bits(area + 1) if areas.bit_length() > area else areas


def plus(areas: Areas, cells: int) -> Areas:
    """Each with so many cells more, or fewer. Those that would fall below 0 are dropped."""
    return areas << cells if cells >= 0 else areas >> -cells


def real(state: WellState, areas: Areas) -> Areas:
    """Those of `areas` that `state` can have: its own, or if it is folded any from there up."""
    return areas & ~first_bits(state.area()) if state.unit else areas & only(state.area())


def add(states: RealStates, state: WellState, areas: Areas) -> None:
    if not is_subset(areas, states.get(state, 0)):
        states[state] = states.get(state, 0) | areas
