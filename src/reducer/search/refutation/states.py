"""The states alive after each piece, as the lines of a refutation."""

from collections import Counter
from collections.abc import Iterator

from reducer.budget import OutOfBudget
from reducer.check.moves import Board
from reducer.check.refutation import lines as limits
from reducer.check.refutation.counting import hopeless
from reducer.check.refutation.first.boards import spell
from reducer.check.refutation.first.format import Boards, Multisets
from reducer.check.refutation.first.wells import Wells
from reducer.search.effort import Effort
from reducer.search.moves import Frame
from reducer.search.turns import Trail, Turns
from reducer.tetris import Game, Play

_BYTES_AROUND_A_BOARD = len('[0,""],')


def check_sizes(line: int, whole: int) -> None:
    """Give up on a refutation that the checker would refuse to read."""
    if line > limits.MAX_LINE_BYTES:
        raise OutOfBudget(f"the refutation would have a line of over {limits.MAX_LINE_BYTES >> 20} MB")
    if whole > limits.MAX_BYTES:
        raise OutOfBudget(f"the refutation would unpack to more than the limit of {limits.MAX_BYTES >> 20} MB")


def multiset_lines(wells: Wells, effort: Effort) -> Iterator[Multisets]:
    """A line for each piece, until no multiset is alive or the prefix ends."""
    states = list(dict.fromkeys(wells.start))
    numbers = {state: number for number, state in enumerate(states)}
    alive, written = {tuple(sorted(numbers[state] for state in wells.start))}, 0
    for played in range(len(wells.prefix)):
        before, alive = alive, set()
        for multiset in before:
            effort.visit(played, len(before))
            for well, _, after in wells.choices(played, [states[number] for number in multiset]):
                if (number := numbers.setdefault(after, len(states))) == len(states):
                    states.append(after)
                alive.add(tuple(sorted((*multiset[:well], number, *multiset[well + 1 :]))))
        yield Multisets(tuple(states[written:]), frozenset(alive))
        written = len(states)
        if not alive:
            return


class Winnable(Exception):
    """The exact moves reach k by `play`."""

    def __init__(self, play: Play) -> None:
        self.play = play


def board_lines(game: Game, wells: Wells | None, effort: Effort) -> list[Boards]:
    """A line for each piece, until no board is alive. Depth first, so that a win is met soon. Raises Winnable."""
    turns, sizes, whole = Turns(game), Counter[int](), 0
    alive: list[set[tuple[int, str]]] = []
    todo: list[tuple[int, int, int, Trail]] = [(0, turns.start, 0, None)]
    while todo:
        played, filled, score, trail = todo.pop()
        if played == len(alive):
            alive.append(set())
        effort.visit(played, len(alive[played]))
        allowed = None
        if wells is not None and played < len(wells.prefix):
            allowed = wells.choices_on(played, _board(turns.frame, filled))
        for shape, position, after, points in turns.successors(filled, game.pieces[played], effort.budget.check):
            effort.budget.check()
            if allowed is not None and turns.frame.cells(shape << position) not in allowed:
                continue
            if score + points >= game.k:
                raise Winnable(turns.play((trail, shape, position)))
            board = _board(turns.frame, after)
            state = score + points, spell(board)
            if state not in alive[played] and not hopeless(game, played + 1, board, score + points):
                alive[played].add(state)
                todo.append((played + 1, after, score + points, (trail, shape, position)))
                size = len(state[1]) + _BYTES_AROUND_A_BOARD
                sizes[played] += size
                check_sizes(sizes[played], whole := whole + size)
    return [Boards(frozenset(states)) for states in alive]


def _board(frame: Frame, filled: int) -> Board:
    """The checker's form of a board, whose columns run from the floor up."""
    text = f"{filled:0{frame.width * frame.stride}b}"[::-1]
    return Board(tuple(int(text[x : x + frame.height], 2) for x in range(0, len(text), frame.stride)), frame.height)
