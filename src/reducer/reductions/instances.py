"""From an instance as the user gave it to its game."""

from dataclasses import replace

from reducer.errors import InputError
from reducer.partition.instance import Instance, prepare
from reducer.reductions.reduction import Reduction, load_reduction, scale_factor
from reducer.tetris import Game


def reduce(
    instance: Instance,
    reduction: Reduction | str = "dhl2002",
    *,
    scale: str = "minimal",
    allow_out_of_bounds: bool = False,
) -> Game:
    """Prepare, scale and reduce. The game takes the instance's name.

    Raises InputError for an instance out of bounds or a game too large, and as `Reduction.reduce` does.
    """
    if isinstance(reduction, str):
        reduction = load_reduction(reduction)
    return reduced(instance, reduction, scale, allow_out_of_bounds)[0]


def reduced(instance: Instance, reduction: Reduction, scale: str, allow_out_of_bounds: bool) -> tuple[Game, int]:
    """The game, and the factor that the prepared instance was multiplied by."""
    prepared = prepare(instance, allow_out_of_bounds=allow_out_of_bounds)
    factor = scale_factor(reduction, prepared.numbers, prepared.target, scale)
    try:
        game = reduction.reduce([factor * number for number in prepared.numbers], factor * prepared.target)
    except InputError as error:
        raise instance.fault(error) from None
    return replace(game, name=instance.name), factor
