"""The finite cases stand for every size: on tall wells, nothing happens that the checker has not seen."""

import random

import pytest
from designs import JLS, JOURNAL, TEMPRANO, changed, gadget, scheme

from reducer.check import check_play
from reducer.check.scheme.format import Outline, Progression
from reducer.check.scheme.heights import Heights, fill
from reducer.check.scheme.stretches import Steps
from reducer.partition import planted, solve
from reducer.prove import prove
from reducer.reductions.scheme import game
from reducer.schemes import Affine, Part
from reducer.schemes.lots import lots
from reducer.tetris import RULES, Placement


def local_views(heights, wells):
    """For each way to fill two cells: the rows within the cut-off of them, and the state that they leave."""
    for well, lows in wells:
        for low in lows:
            for high in range(low, min(low + 4, len(well))):
                if well[low][0] == well[high][1] == ".":
                    rows = well[max(low - 2, 0) : low], well[low : low + 6]
                    yield rows, high - low, heights.state(fill(well, ((0, low), (1, high))))


@pytest.mark.parametrize("seed", range(25))
def test_the_samples_of_a_state_show_all_that_can_happen_in_any_well_with_that_state(seed):
    rng = random.Random(seed)
    units = rng.choice([["... "], ["... ..# "], ["..# ... ... "], ["... ", "..# "], ["... ..# ", ".#. ..# "]])
    one = scheme(changed(TEMPRANO[: TEMPRANO.index("[[gadget]]")] + gadget('["..."]') + '[[queue]]\npieces = ""'))
    heights = Heights(one, one.gadgets[0], Outline(tuple(units), (Progression(1, 0),)), 3)
    parts = [rng.choice([*units, *units, "..# ", ".#. "]).split()[::-1] * rng.choice([1, 2, 3, 9]) for _ in range(4)]
    well = tuple(row for part in parts for row in part)
    real = set(local_views(heights, [(well, range(len(well)))]))
    assert real <= set(local_views(heights, heights.samples(heights.state(well))))


@pytest.mark.parametrize("seed", range(20))
def test_the_steps_accept_a_stretch_at_every_size_and_bound_what_is_left(seed):
    rng = random.Random(seed)
    repeats = [Progression(rng.randrange(3), rng.randrange(3)) for _ in range(4)]
    words = [tuple(rng.choices("JLO", k=rng.randint(1, 3))) for _ in repeats]
    parts = [Part(word, Affine(each.least - each.step, each.step)) for word, each in zip(words, repeats, strict=True)]
    steps = Steps(scheme(TEMPRANO), parts, repeats)
    pieces = "".join("".join(word) * (each.least + each.step * rng.randrange(4)) for word, each in zip(words, repeats))  # noqa: B905
    now = set(steps.first)
    for left, letter in zip(range(len(pieces), 0, -1), pieces, strict=True):
        now = {step for step in now if step < steps.end and steps.fewest[step] <= left <= steps.most[step]}
        now = {then for step in now if steps.letters[step] == letter for then in steps.next[step]}
    assert steps.end in now


def intended_play(one, conclusion, numbers, target, groups):
    """The cells that the proof's moves give on the real board, where the queue is dealt as its roles say."""
    s, complete = len(groups), conclusion.proof.complete
    bucket, lock = complete.roles
    rows = game(one, numbers, target).rows[::-1]
    edges = [(n * one.gadgets[0].width, (n + 1) * one.gadgets[0].width) for n in range(s)]
    edges.append((edges[-1][1], len(rows[0])))
    wells = [tuple(row[left:right] for row in rows) for left, right in edges]
    seat = {index: place for place, group in enumerate(groups) for index in group}
    turns, taken, first = [], [0] * (s + 1), [0] * (s + 1)
    for index, lot in enumerate(lots(one, complete.whole)):
        times = int(lot.times(s, target))
        if lock.shares[index] != "0":
            ((word, _),) = lot.parts
            dealt = [(s, word, times)]
        elif lot.numbered:
            dealt = [
                (seat[n], word, int(count(s, target, a))) for n, a in enumerate(numbers) for word, count in lot.parts
            ]
        else:
            dealt = [(place, lot.parts[0].items, 1) for place in range(times)]
        for place, word, count in dealt:
            repeat = complete.roles[place == s].counts[taken[place]]
            fixed, loop = len(word) * repeat.least, len(word) * repeat.step
            for n, letter in enumerate(word * count):
                turns.append((place, letter, first[place] + (n if n < fixed else fixed + (n - fixed) % loop)))
            taken[place], first[place] = taken[place] + 1, first[place] + fixed + loop
    shapes = [Heights(one, one.gadgets[role.gadget], role.outline, complete.cutoff) for role in (bucket, lock)]
    play = []
    for place, letter, step in turns:
        heights, well = shapes[place == s], wells[place]
        floor = next(y for y, row in enumerate(well) if "." in row)
        state = heights.state(well)
        cells = next(
            tuple((x, y + floor + (len(well) - floor - len(each.well)) * at_top) for x, y in each.cells)
            for each in conclusion.judgement.played[place == s]
            if (each.letter, each.step) == (letter, step) and heights.state(each.well) == state
            if len(each.well) == len(well) - floor or (each.general and len(each.well) < len(well) - floor)
            for at_top in [min(y for _, y in each.cells) >= complete.cutoff]
        )
        play.append(Placement(tuple((x + edges[place][0], y) for x, y in cells)))
        wells[place] = tuple(row for row in fill(well, cells) if "." in row or place < s)
    return tuple(play)


@pytest.mark.parametrize(("text", "target"), [(JOURNAL, 20), (TEMPRANO, 3), (JLS, 13)])
def test_the_plays_of_a_proof_win_on_real_boards(text, target):
    one = scheme(text)
    (instance,) = planted(3, target)
    numbers = list(instance.numbers)
    play = intended_play(one, prove(one), numbers, target, solve(instance).groups)
    assert check_play(game(one, numbers, target), play).fault is None


@pytest.mark.parametrize("rules", RULES)
def test_no_turn_reaches_three_rows_down_beside_the_columns_that_it_starts_in(rules):
    """So a piece above a gadget's wall cannot try a cell beside the gadget that is below all of its gaps."""
    for piece in RULES[rules].pieces.values():
        for (start, end), kicks in piece.kicks.items():
            columns = {x for x, _ in piece.shapes[start]}
            for dx, _ in kicks:
                assert len({y for x, y in piece.shapes[end] if x + dx not in columns}) <= 2
