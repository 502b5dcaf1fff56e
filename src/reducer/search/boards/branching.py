"""The successors of a board that are worth a visit."""

from collections.abc import Collection, Iterator

from reducer.budget import Budget
from reducer.search.boards.counts import Supplies, Supply, can_balance, cheapest_rows, splits_evenly, useful_queue
from reducer.search.boards.ordering import ordered
from reducer.search.boards.placements import Option, Placer
from reducer.search.turns import Successor, Turns
from reducer.tetris import Game


class Brancher:
    """A game's turns, less those that a count shows to be hopeless. `need` is what a state still has to score."""

    def __init__(self, game: Game, turns: Turns, budget: Budget, without: Collection[str]) -> None:
        self.turns = turns
        self.queue = useful_queue(game)
        self.supplies = Supplies(self.queue)
        self.rows_per_point = {"rows": 1, "tetrises": 4, "pieces": 0}[game.objective]
        self._frame = frame = self.turns.frame
        self._budget, self._without = budget, without
        self._placer = Placer(frame, self.turns.losing, budget, drops="drops" not in without)
        self._even_columns = int("0" + ("0" * frame.stride + "1" * frame.stride) * ((frame.width + 1) // 2), 2)

    def successors(self, index: int, board: int, need: int) -> Iterator[Successor]:
        """What piece `index` can make of the board, the most promising first."""
        for options in self.options(index, board, need):
            if len(options) > 1 and "ordering" not in self._without:
                options = ordered(self._frame, board, options, self._budget)
            yield from self.outcomes(board, options)

    def options(self, index: int, board: int, need: int) -> Iterator[list[Option]]:
        supply, counting = self.supplies[index], "cell-count" not in self._without
        within = self._room(board, need, supply) if counting else self._frame.everything
        must_clear = counting and supply.pieces == 1 and self.rows_per_point > 0
        return self._placer.batches(board, self.queue[index], within, must_clear) if within else iter(())

    def outcomes(self, board: int, options: list[Option]) -> Iterator[Successor]:
        turns = self.turns
        for shape, position, clears in options:
            if not clears:
                yield shape, position, board | shape << position, turns.points[0]
                continue
            after, cleared = self._frame.clear(board | shape << position)
            if not after & turns.losing:
                yield shape, position, after, turns.points[len(cleared)]

    def _room(self, board: int, need: int, supply: Supply) -> int:
        """The cells in which the next piece of a winning play can lie; none if there is no such play.

        With no spare cell, every cell of every piece lands in the cheapest rows. With no tie either, the pieces fill
        exactly the gaps of those rows, so parity and walls apply.
        """
        frame, count = self._frame, need * self.rows_per_point
        if not count:
            return frame.everything if supply.pieces >= need else 0
        if count > need > supply.i:  # only an I fills four rows
            return 0
        rows = cheapest_rows(frame, board, count)
        if rows.cost != 4 * supply.pieces:
            return frame.everything if rows.cost < 4 * supply.pieces else 0
        if not rows.tie:
            gaps, fresh = rows.cells ^ rows.cells & board, max(0, count - frame.height)
            even = (gaps & self._even_columns).bit_count() + fresh * ((frame.width + 1) // 2)
            if "parity" not in self._without and not can_balance(2 * even - rows.cost, supply):
                return 0
            if "walls" not in self._without and not fresh and not splits_evenly(frame, gaps, self._budget):
                return 0
        return rows.cells
