"""The hot loop, for numba: what a piece makes of a bucket of endless height, and which words keep to one bucket.

A **skyline** is a bucket without its full rows. It has a word for each column, with the filled cells from the top down
as in `board/moves.py`, and then its phase: the row of the wall's period at which it begins.
Nothing here is trusted, or has to be exact. Whatever it finds is only a candidate for the prover.
"""

import heapq
from collections.abc import Callable
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Int64s = NDArray[np.int64]
F = TypeVar("F", bound=Callable[..., object])

ROWS, DEEPEST, MOST_SUCCESSORS, TOO_TALL = 48, 1_000, 200, -1
LOWEST, COLUMN = 1 << ROWS - 1, (1 << ROWS) - 1
_SKY, _TALL = (1 << 9) - 1, COLUMN >> 20
"""The rows in which a piece starts, and those in which it is not followed if it comes to rest."""

_UNKNOWN, _ALIVE, _DEAD = 0, 1, 2
_MOST_COVERS = 300
ODD = 0x5851F42D4C957F2D

_BITS, _MOST_BUSY = 12, 5
_LAST = (1 << _BITS) - 1
"""A case is the numbers of its busy skylines, from 1 and in ascending order, packed into one word."""


class Tables(NamedTuple):
    """One wall, some letters and a rule set, as numbers. A piece's position is the lower left corner of its box."""

    slides: bool
    walls: Int64s  # for each phase, the skyline with nothing in it
    firsts: Int64s  # for each letter its first form, and then the number of forms
    forms: Int64s  # for each: x and y of its four cells, the lowest first; and its number of positions in a row
    turns: Int64s  # for each kick: the form before, the form after, and the shift in x and y
    memo: Int64s  # a hash table of verdicts; its last row counts the entries, and the work
    paths: Int64s  # two stacks of skylines, each with the next form to try
    positions: Int64s  # twice: for each form and column, the positions that fit and those that are reached


class _Automaton(NamedTuple):
    """The skylines that one floor has led to, numbered from 1, which is the floor. Each entry 0 is a count."""

    skylines: Int64s
    keys: Int64s
    numbers: Int64s  # a hash table of the keys
    spans: Int64s  # for a number and a letter, where its successors begin and end in `steps`; 0 until that is known
    steps: Int64s
    found: Int64s


HELPERS: list[Callable[..., object]] = []
"""The functions that are compiled with their callers."""


def _helper(function: F) -> F:
    HELPERS.append(function)
    return function


# Skylines


@_helper
def _key(words: Int64s) -> int:
    """A hash that stands for the words. A collision could only lose a candidate, or make a false one."""
    key = ODD
    for word in words:
        key = (key ^ word) * ODD
        key ^= key >> 29
    return key


@_helper
def _copy(source: Int64s, target: Int64s) -> None:
    for x in range(len(target)):
        target[x] = source[x]


@_helper
def _put(skyline: Int64s, form: Int64s, x: int, row: int) -> None:
    for cell in range(0, 8, 2):
        skyline[x + form[cell]] |= row >> form[cell + 1]


@_helper
def drop_full_rows(walls: Int64s, skyline: Int64s) -> None:
    while _first_gap(skyline, LOWEST) < 0:
        skyline[-1] = skyline[-1] + 1 if skyline[-1] + 1 < len(walls) else 0
        for x in range(len(skyline) - 1):
            skyline[x] = skyline[x] << 1 & COLUMN | walls[skyline[-1], x]


@_helper
def _first_gap(skyline: Int64s, row: int) -> int:
    for x in range(len(skyline) - 1):
        if not skyline[x] & row:
            return x
    return -1


@_helper
def _top(walls: Int64s, skyline: Int64s) -> int:
    """The highest row in which a cell is filled that is not the wall's, or else the lowest."""
    cells = LOWEST
    for x in range(len(skyline) - 1):
        cells |= skyline[x] ^ walls[skyline[-1], x]
    return cells & -cells


@_helper
def _cover(forms: Int64s, path: Int64s, depth: int, gap: int, row: int) -> int:
    """Make the next skyline of the path by the next form that covers the gap. Returns that form, or -1."""
    skyline = path[depth]
    for form in range(skyline[-1], len(forms)):
        x = gap - forms[form, 0]
        if 0 <= x < forms[form, 8]:
            clash = 0
            for cell in range(2, 8, 2):
                clash |= skyline[x + forms[form, cell]] & row >> forms[form, cell + 1]
            if not clash:
                _copy(skyline, path[depth + 1])
                _put(path[depth + 1], forms[form], x, row)
                skyline[-1], path[depth + 1, -1] = form + 1, 0
                return form
    return -1


# Which skylines are alive


@_helper
def _slot(memo: Int64s, key: int) -> int:
    """Where the key is, or belongs."""
    index = key & len(memo) - 2
    while memo[index, 1] != _UNKNOWN and memo[index, 0] != key:
        index = index + 1 & len(memo) - 2
    return index


@_helper
def _remember(memo: Int64s, key: int, verdict: int) -> None:
    if 2 * memo[-1, 0] > len(memo):  # half full, so all is forgotten
        for index in range(len(memo) - 1):
            memo[index, 1] = _UNKNOWN
        memo[-1, 0] = 0
    index = _slot(memo, key)
    memo[-1, 0] += memo[index, 1] == _UNKNOWN
    memo[-1, 1] += 4
    memo[index, 0], memo[index, 1] = key, verdict


@_helper
def _tiles(tables: Tables, skyline: Int64s) -> bool:
    """Whether the letters can tile all that is above the skyline, however they get there.

    The lowest gap is covered first, so there are finitely many skylines. Those on the path count as alive: to meet
    one again is to have a tiling that repeats.
    """
    memo, path, depth = tables.memo, tables.paths[0], 0
    _copy(skyline, path[0, :-1])
    path[0, -1] = 0
    while True:
        drop_full_rows(tables.walls, path[depth, :-1])
        key = _key(path[depth, :-1])
        verdict = memo[_slot(memo, key), 1]
        if verdict == _ALIVE or depth == DEEPEST:
            return True
        if verdict == _DEAD:
            depth -= 1
        else:
            _remember(memo, key, _ALIVE)
        while depth >= 0 and _cover(tables.forms, path, depth, _first_gap(path[depth, :-1], LOWEST), LOWEST) < 0:
            _remember(memo, _key(path[depth, :-1]), _DEAD)
            depth -= 1
        if depth < 0:
            return False
        depth += 1


@_helper
def _reach(tables: Tables, skyline: Int64s, first: int, last: int, positions: Int64s) -> None:
    """For some forms, the positions that fit and those that granted moves reach."""
    forms, fits, reached = tables.forms, positions[0], positions[1]
    for form in range(first, last):
        for x in range(forms[form, 8]):
            fit = COLUMN
            for cell in range(0, 8, 2):
                fit &= ~skyline[x + forms[form, cell]] << forms[form, cell + 1]
            fits[form, x], reached[form, x] = fit, (fit + (fit & _SKY) ^ fit) & fit | fit & _SKY
    tables.memo[-1, 1] += last - first
    moved = tables.slides
    while moved:
        moved = False
        for turn in range(len(tables.turns)):
            start, end, dx, dy = tables.turns[turn]
            if first <= start < last:
                for x in range(max(0, -dx), min(forms[start, 8], forms[end, 8] - dx)):
                    fit, here = fits[end, x + dx], reached[start, x]
                    new = (here >> dy if dy >= 0 else here << -dy) & fit & ~reached[end, x + dx]
                    reached[end, x + dx] |= (fit + new ^ fit) & fit | new
                    moved |= new != 0
        tables.memo[-1, 1] += 3 * (last - first)


@_helper
def _coverable(tables: Tables, skyline: Int64s) -> bool:
    """Whether a tiling can begin with pieces that each reach their place now, up to two rows above the skyline."""
    forms, path, reached = tables.forms, tables.paths[1], tables.positions[1, 1]
    _reach(tables, skyline, 0, len(forms), tables.positions[1])
    above, covered = (_top(tables.walls, skyline) >> 2) - 1, path[0, :-1]
    _copy(skyline, covered)
    for form in range(len(forms)):
        for x in range(forms[form, 8]):
            _put(covered, forms[form], x, reached[form, x])
    for x in range(len(skyline) - 1):
        if covered[x] | above != COLUMN:
            return False
    _copy(skyline, path[0, :-1])
    depth = path[0, -1] = 0
    for _ in range(_MOST_COVERS):
        row = LOWEST
        while _first_gap(path[depth, :-1], row) < 0:
            row >>= 1
        if row & above:
            break
        gap = _first_gap(path[depth, :-1], row)
        form = _cover(forms, path, depth, gap, row)
        while form >= 0 and not (reached[form, gap - forms[form, 0]] & row and _tiles(tables, path[depth + 1, :-1])):
            form = _cover(forms, path, depth, gap, row)
        depth += 1 if form >= 0 else -1
        if depth < 0:
            return False
    return True


@_helper
def _alive(tables: Tables, skyline: Int64s) -> bool:
    overhang = 0
    for x in range(len(skyline) - 1):
        overhang |= skyline[x] << 1 & ~skyline[x] & COLUMN
    if not overhang:  # any tiling can be dropped in
        return _tiles(tables, skyline)
    if not tables.slides:
        return False
    key = ~_key(skyline)
    verdict = tables.memo[_slot(tables.memo, key), 1]
    if verdict == _UNKNOWN:
        verdict = _ALIVE if _tiles(tables, skyline) and _coverable(tables, skyline) else _DEAD
        _remember(tables.memo, key, verdict)
    return bool(verdict == _ALIVE)


@_helper
def successors(tables: Tables, skyline: Int64s, letter: int, found: Int64s) -> int:
    """Put into `found` the live skylines that the letter can make, some twice. Returns their count, or TOO_TALL.

    A piece that can lodge in the wall well above the skyline can do so at any height, so one period is tried.
    """
    aloft = (_top(tables.walls, skyline) >> 4) - 1
    first, last, positions, count = tables.firsts[letter], tables.firsts[letter + 1], tables.positions[0], 0
    _reach(tables, skyline, first, last, positions)
    for form in range(first, last):
        for x in range(tables.forms[form, 8]):
            resting = positions[1, form, x] & ~(positions[0, form, x] >> 1) & ~(aloft >> len(tables.walls))
            while resting:
                row = resting & -resting
                resting ^= row
                _copy(skyline, found[count])
                _put(found[count], tables.forms[form], x, row)
                drop_full_rows(tables.walls, found[count])
                if _alive(tables, found[count]):
                    count += 1
                    if row & (_TALL | aloft) or count == MOST_SUCCESSORS:
                        return TOO_TALL
    return count


# Sets of cases


@_helper
def _number(automaton: _Automaton, skyline: Int64s) -> int:
    keys, numbers, key = automaton.keys, automaton.numbers, _key(skyline)
    index = key & len(numbers) - 1
    while numbers[index] and keys[numbers[index]] != key:
        index = index + 1 & len(numbers) - 1
    if not numbers[index]:
        keys[0] += 1
        numbers[index], keys[keys[0]] = keys[0], key
        _copy(skyline, automaton.skylines[keys[0]])
        for letter in range(automaton.spans.shape[1]):
            automaton.spans[keys[0], letter, 0] = 0
    return int(numbers[index])


@_helper
def _learn(tables: Tables, automaton: _Automaton, number: int, letter: int) -> None:
    """List the successors of a skyline, unless they are too tall or too many."""
    span, steps = automaton.spans[number, letter], automaton.steps
    count = successors(tables, automaton.skylines[number], letter, automaton.found)
    if count == TOO_TALL or automaton.keys[0] + count > _LAST or steps[0] + count >= len(steps):
        span[0] = TOO_TALL
        return
    span[0], distinct = steps[0] + 1, 0
    for index in range(count):
        distinct = _insert(steps[span[0] :], distinct, _number(automaton, automaton.found[index]))
    span[1], steps[0] = span[0] + distinct, steps[0] + distinct


@_helper
def _insert(ordered: Int64s, count: int, value: int) -> int:
    """Add the value to the first `count`, unless it is among them. Returns the new count."""
    low, high = 0, count
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if ordered[middle] < value else (low, middle)
    if low < count and ordered[low] == value:
        return count
    for index in range(count, low, -1):
        ordered[index] = ordered[index - 1]
    ordered[low] = value
    return count + 1


@_helper
def _joined(case: int, number: int) -> int:
    """The case with one more busy bucket."""
    at = 0
    while 0 < case >> at & _LAST < number:
        at += _BITS
    return (case >> at << _BITS | number) << at | case & (1 << at) - 1


@_helper
def _advance(tables: Tables, automaton: _Automaton, cases: Int64s, letter: int, later: Int64s) -> int:
    """Put into `later`, in order, the cases that the letter makes of `cases`. Returns their count; 0 if too many."""
    spans, count = automaton.spans, 0
    for case in cases:
        for at in range(0, _BITS * _MOST_BUSY + 1, _BITS):
            busy = case >> at & _LAST
            others = case >> at + _BITS << at | case & (1 << at) - 1 if busy else case
            taker = busy or 1  # after the busy buckets, an idle one
            if spans[taker, letter, 0] == 0:
                _learn(tables, automaton, taker, letter)
            if spans[taker, letter, 0] == TOO_TALL:
                return 0
            for step in range(spans[taker, letter, 0], spans[taker, letter, 1]):
                if others >> _BITS * (_MOST_BUSY - 1) or count == len(later):
                    return 0
                count = _insert(later, count, _joined(others, automaton.steps[step]))
                tables.memo[-1, 1] += 1
            if not busy:
                break
    return count


@_helper
def _hopeful(cases: Int64s) -> bool:
    """Whether some lone bucket is in no split case. Such a case could follow it to the end of any word."""
    for lone in cases:
        if lone > _LAST:
            break
        followed = False
        for case in cases:
            for at in range(0, _BITS * _MOST_BUSY, _BITS):
                followed |= (case > _LAST) & (case >> at & _LAST == lone)
        if not followed:
            return True
    return False


@_helper
def _loops(graph: Int64s, marks: Int64s) -> bool:
    """Cut the graph down to the nodes that lead to an end. Whether a cycle is left."""
    letters = graph.shape[1] - 1
    for node in range(len(graph)):
        marks[node] = graph[node, letters] > 0
    for mark in (1, 0):  # mark whatever leads to a mark; then unmark whatever leads to none
        changed = True
        while changed:
            changed = False
            for node in range(len(graph) - 1, -1, -1):
                leads = 0
                for letter in range(letters):
                    leads |= marks[graph[node, letter]] if graph[node, letter] else 0
                if leads == mark != marks[node]:
                    marks[node], changed = mark, True
        for node in range(len(graph) if mark else 0):
            for letter in range(letters):
                graph[node, letter] *= marks[graph[node, letter]]
    return bool(marks[0])


@_helper
def _begin(tables: Tables, automaton: _Automaton, floor: Int64s) -> bool:
    """Whether the floor refuses some letter, as it must: else the last piece of a block could go to another bucket."""
    for letter in range(len(tables.firsts) - 1):
        if successors(tables, floor, letter, automaton.found) == 0:
            automaton.keys[0] = automaton.steps[0] = 0
            for index in range(len(automaton.numbers)):
                automaton.numbers[index] = 0
            return _number(automaton, floor) == 1
    return False


def explore(tables: Tables, floors: Int64s, undersides: Int64s, nodes: int, cases: int) -> tuple[int, Int64s]:
    """The index of the first floor that has a word with a loop, or else their count; and the graph of its words.

    A node is the set of cases that a word can leave. At most so many `nodes` are made, of so many `cases`, and small
    ones are expanded first. A node's row has the node after each letter, or 0. Last comes the size of the set if a
    block may end there: no case is split, and one is the floor. A play can only come back to a floor if what lies
    under it can be tiled; that is its underside, turned over.
    """
    letters, width = len(tables.firsts) - 1, floors.shape[1]
    automaton = _Automaton(
        np.zeros((_LAST + 1, width), np.int64),
        np.zeros(_LAST + 1, np.int64),
        np.zeros(2 << _BITS, np.int64),
        np.zeros((_LAST + 1, letters, 2), np.int64),
        np.zeros(16 << _BITS, np.int64),
        np.zeros((MOST_SUCCESSORS, width), np.int64),
    )
    graph, marks = np.zeros((nodes + letters, letters + 1), np.int64), np.zeros(nodes + letters, np.int64)
    sets = np.empty((nodes + letters, cases), np.int64)
    sets[0, 0] = 0
    for index in range(len(floors)):
        floor = floors[index]
        if not (_alive(tables, floor) and _tiles(tables, undersides[index]) and _begin(tables, automaton, floor)):
            continue
        made, todo, ends = {0: 0}, [(1, 0)], 0
        while todo and len(made) < nodes:
            size, node = heapq.heappop(todo)
            for letter in range(letters):
                new = len(made)
                later = sets[new, : _advance(tables, automaton, sets[node, :size], letter, sets[new])]
                if _hopeful(later):
                    key = _key(later)
                    if key not in made:
                        made[key] = new
                        graph[new, letters] = len(later) if later[0] == 1 and later[-1] <= _LAST else 0
                        ends += graph[new, letters]
                        heapq.heappush(todo, (len(later), new))
                    graph[node, letter] = made[key]
        if ends and _loops(graph[: len(made)], marks):
            return index, graph[: len(made)]
        graph[: len(made)] = 0
    return len(floors), graph[:0]
