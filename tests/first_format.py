"""A writer of `reducer-refutation/1`, which reducer only reads. It gives the tests of that checker files to forge."""

import contextlib
from functools import cache

import msgspec
from refutations import games_with_wells as _games_with_wells

from reducer.board.moves import frame
from reducer.board.turns import Turns
from reducer.check.moves import Board
from reducer.check.refutation.counting import hopeless
from reducer.check.refutation.first import FORMAT
from reducer.check.refutation.first.boards import spell
from reducer.check.refutation.first.format import Boards, Header, Multisets, Structure, Well
from reducer.check.refutation.first.wells import Choices
from reducer.check.refutation.lines import binding
from reducer.check.refutation.windows import DeadWindow
from reducer.search.wells import NoWells, find_wells, log
from reducer.search.wells.windows import CUT, Window
from reducer.system.budget import Budget


class DeadWindows:
    """The set of all dead windows, as the search judges them. `found` has the proof of each one asked for so far."""

    def __init__(self, rules, letters):
        self.rules, self.letters, self.found, self.judge = rules, letters, [], cache(self._judge)

    def __contains__(self, window):
        return self.judge(*window)

    def _judge(self, letter, picture, leaks):
        rows = picture.split()[::-1]
        space = frame(self.rules, len(rows[0]), len(rows) + 2 * CUT)
        cells, piece, outside = (
            space.pack([0] * CUT + [sum(1 << x for x, mark in enumerate(row) if mark == wanted) for row in rows])
            for wanted in ".*o"
        )
        cases = None
        reached = Window(space, cells | piece, outside, leaks).reaches((letter, piece // (piece & -piece), piece))
        if reached and (cases := Window(space, cells, outside, leaks).refute(self.letters)) is None:
            return False
        line = log.drawn_window(letter, Window(space, cells, outside, leaks), piece, cases)
        self.found.append(msgspec.convert(line, DeadWindow))
        return True


def claim_of(game):
    structure = find_wells(game, Budget())

    def picture(well):
        rows = [(0, 0, 0), *well.repeat.whole([(*row, 0) for row in zip(well.cells, well.outside, strict=True)])]
        return log.picture([*rows, (0, 0, 0)], well.width)

    wells = tuple(Well(well.x, well.y - 1, picture(well)) for well in structure.wells)
    rows = tuple(y for y, counted in enumerate(structure.counted.rows) if counted)
    return Structure(rows, len(structure.prefix), wells, (2, 7, 15), 2)


def games_with_wells(answer, count, **sizes):
    return [(game, claim_of(game)) for game in _games_with_wells(answer, count, **sizes)]


def _multisets(wells):
    states = list(dict.fromkeys(wells.start))
    numbers = {state: number for number, state in enumerate(states)}
    alive, written = {tuple(sorted(numbers[state] for state in wells.start))}, 0
    for played in range(len(wells.prefix)):
        before, alive = alive, set()
        for multiset in before:
            for well, _, after in wells.choices(played, [states[number] for number in multiset]):
                if (number := numbers.setdefault(after, len(states))) == len(states):
                    states.append(after)
                alive.add(tuple(sorted((*multiset[:well], number, *multiset[well + 1 :]))))
        yield Multisets(tuple(states[written:]), frozenset(alive))
        written = len(states)
        if not alive:
            return


def _boards(game, wells=None):
    """None if the game can be won."""
    turns, lines = Turns(game), []
    space, alive = turns.frame, {(turns.start, 0)}

    @cache
    def board(filled):
        columns = [0] * game.width
        for x, y in space.cells(filled):
            columns[x] |= 1 << y
        return Board(tuple(columns), game.height)

    for played, letter in enumerate(game.pieces):
        before, alive = alive, set()
        for filled, score in before:
            allowed = wells.choices_on(played, board(filled)) if wells and played < len(wells.prefix) else None
            for shape, position, after, points in turns.successors(filled, letter):
                if allowed is None or space.cells(shape << position) in allowed:
                    if score + points >= game.k:
                        return None
                    if not hopeless(game, played + 1, board(after), score + points):
                        alive.add((after, score + points))
        lines.append(Boards(frozenset((score, spell(board(filled))) for filled, score in alive)))
        if not alive:
            break
    return lines


def _choices(game, claim):
    dead = DeadWindows(game.rule_set, "".join(sorted(set(game.pieces[: claim.prefix]))))
    return dead, Choices(game, claim, dead, Budget())


def argued(game, claim):
    """The lines that follow from `claim`, true or not, by honest steps."""
    dead, wells = _choices(game, claim)
    multisets = list(_multisets(wells))
    return [Header(FORMAT, binding(game), claim), *dead.found, *multisets]


@cache
def _text(game):
    if hopeless(game, 0, Board.of(game), 0):
        return msgspec.json.encode([Header(FORMAT, binding(game))])
    with contextlib.suppress(NoWells):
        dead, wells = _choices(game, claim := claim_of(game))
        lines = list(_multisets(wells))
        if lines[-1].alive:
            ending = _boards(find_wells(game, Budget()).ending)
            lines = _boards(game, wells) if ending is None else lines + ending
        return msgspec.json.encode([Header(FORMAT, binding(game), claim), *dead.found, *lines], order="deterministic")
    return msgspec.json.encode([Header(FORMAT, binding(game)), *_boards(game)], order="deterministic")


def lines_of(game):
    return msgspec.json.decode(_text(game))


def kinds(lines):
    return {line["type"] for line in lines[1:]}
