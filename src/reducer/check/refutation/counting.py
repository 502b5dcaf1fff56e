"""Counting cells. A row keeps its cells as it moves down, so it clears only once its deficit has been filled."""

from collections.abc import Sequence

from reducer.tetris import Game


def deficits(rows: Sequence[str]) -> list[int]:
    """The number of empty cells in each row of the stack, from the floor up. `rows` come top first."""
    return [row.count(".") for row in reversed(rows) if "#" in row]


def cheapest(lacks: list[int], count: int, width: int) -> int:
    """The fewest cells that fill `count` rows, of those with the deficits `lacks` and any number of fresh ones."""
    return sum(sorted(lacks)[:count]) + max(count - len(lacks), 0) * width


def too_few(game: Game, unplayed: str, lacks: list[int], need: int) -> bool:
    """Whether the `unplayed` pieces, in any order, cannot score `need` > 0 points on rows with the deficits `lacks`."""
    cells = 4 * len(unplayed)
    if game.objective == "pieces":
        return len(unplayed) < need
    if game.objective == "empty":  # whole pieces must fill all these rows and any number of fresh ones
        costs = [sum(lacks) + fresh * game.width for fresh in range(5)]  # four more rows change nothing modulo 4
        return not any(0 < cost <= cells and cost % 4 == 0 for cost in costs)
    if game.objective == "tetrises":  # no piece but an I spans four rows
        return unplayed.count("I") < need or cheapest(lacks, 4 * need, game.width) > cells
    return cheapest(lacks, need, game.width) > cells
