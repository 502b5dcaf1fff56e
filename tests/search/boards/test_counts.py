import itertools
import random

from board_games import LETTERS, random_rows

from reducer.search.boards.counts import Supplies, can_balance, cheapest_rows
from reducer.search.moves import frame
from reducer.tetris import RULES, Game


def test_the_cheapest_rows_are_those_that_sorting_gives():
    rng, ties = random.Random(0), 0
    for _ in range(400):
        width, count = rng.randint(2, 19), rng.randint(1, 12)
        game = Game(width=width, height=10, rows=random_rows(rng, width, rng.randint(0, 10)), pieces="", k=0)
        space = frame(RULES[game.rules], width, game.height)
        deficits = [width - row.bit_count() for row in game.board] + [width] * 20
        order = sorted(deficits)
        rows = cheapest_rows(space, space.pack(game.board), count)
        assert rows.cost == sum(order[:count])
        assert rows.tie == (order[count - 1] == order[count] < width)
        wanted = [y < count if count >= len(game.board) else deficits[y] <= order[count - 1] for y in range(10)]
        assert space.unpack(rows.cells) == [(1 << width) - 1 if each else 0 for each in wanted]
        ties += rows.tie
    assert ties


def test_parity_allows_every_balance_that_the_shapes_can_make():
    def balances(letter):
        sums = {sum(1 if x % 2 else -1 for x, _ in shape) for shape in RULES["srs"].pieces[letter].shapes}
        return sums | {-each for each in sums}

    for queue in itertools.combinations_with_replacement(LETTERS, 4):
        made = set(map(sum, itertools.product(*map(balances, queue))))
        supply = Supplies("".join(queue))[0]
        assert made == {excess for excess in range(-20, 21, 2) if can_balance(excess, supply)}, queue
