"""The pictures of a gadget lemma, and of the plays, from what the checker worked out."""

import itertools
from collections.abc import Iterator, Sequence

from reducer.check.scheme.format import Lemma, Sound
from reducer.check.scheme.lemmas import Invariant
from reducer.check.scheme.roles import Played
from reducer.check.scheme.stretches import Steps
from reducer.check.trajectory import spell
from reducer.draw import palette
from reducer.report.theorem import sketches
from reducer.report.theorem.paper import Figure, Table, Words, say
from reducer.system.text import counted

_ON_PAPER = 2
"""The rows of pictures in one figure of a paper."""


def _figure(caption: Words, drawn: Sequence[sketches.Sketch], kept: int = _ON_PAPER) -> Figure:
    strips = sketches.strips(drawn)
    return Figure(caption, strips[:kept], strips[kept:])


def states(invariant: Invariant, numbers: Sequence[int], caption: Words) -> Figure:
    listed = [(invariant.heights[invariant.states[n][0]], invariant.states[n][1], str(n)) for n in numbers]
    return _figure(caption, [sketches.state(*each) for each in listed])


def step_table(steps: Steps, lemma: Lemma) -> Table:
    rows = []
    for step, (letter, cases) in enumerate(zip(steps.letters, lemma.busy, strict=True)):
        then = " or ".join("the end" if each == steps.end else str(each) for each in steps.next[step])
        shown = "; ".join("+".join(map(str, case)) or "none" for case in sorted(cases, key=len)[:6])
        cells = (
            step,
            letter,
            then,
            f"{len(cases):,}",
            max(map(len, cases), default=0),
            shown + "; ..." * (len(cases) > 6),
        )
        rows.append([say("{}", cell) for cell in cells])
    return Table(("Step", "Piece", "Then", "Cases", "Most busy", "States of the busy wells"), rows)


def _surviving(invariant: Invariant, steps: Steps, lemma: Lemma) -> list[tuple[int, int]]:
    """Each step, with each state of a single well from which that well can take the rest of the stretch."""
    alone = {(step, case[0]) for step, cases in enumerate(lemma.busy) for case in cases if len(case) == 1}
    alone |= {(step, state) for step in steps.first if step < steps.end for state in lemma.idle}
    alive = {(steps.end, state) for state in lemma.idle}
    while new := {
        (step, state)
        for step, state in alone - alive
        for after in invariant.after(state, steps.letters[step])
        if any((then, after) in alive for then in steps.next[step])
    }:
        alive |= new
    return sorted(pair for pair in alive if pair[0] < steps.end)


def analysis(invariant: Invariant, steps: Steps, lemma: Lemma, sound: Sound) -> Iterator[Figure]:
    """For the tallest states on the way through a stretch, every place where the next piece can rest."""
    seals = {(window.letter, window.picture): window.split is not None for window in sound.windows}
    pairs = [(step, state, steps.letters[step]) for step, state in _surviving(invariant, steps, lemma)]
    tall = [pair for pair in pairs if invariant.heights[(s := invariant.states[pair[1]])[0]].taller(s[1])]
    shown = set()
    for step, state, letter in tall or pairs:
        gadget, _ = invariant.states[state]
        if (state, letter) in shown:
            continue
        shown.add((state, letter))
        drawn: dict[tuple[int, object], sketches.Sketch] = {}
        for well, piece, dead in invariant.placements(state, letter):
            kind = 0 if dead is None else 1 if seals[letter, dead] else 2
            colour = (palette.GREEN, palette.VERMILION, palette.YELLOW)[kind]
            sketch = sketches.placement(well, piece, ("kept", "hole", "no way")[kind], colour)
            drawn.setdefault((kind, sketch), sketch)
        kinds = [kind for kind, _ in drawn]
        caption = say(
            "Step {}: the {} in state {} of the {}. Kept: {}. Leaving a hole: {}. With no way there: {}.",
            *(step, letter, state, invariant.heights[gadget].name, *map(kinds.count, range(3))),
        )
        yield _figure(caption, [drawn[key] for key in sorted(drawn, key=lambda key: key[0])])


def plays(played: Sequence[Played], name: str) -> Iterator[Figure | Table]:
    """Each placement that looks different, in the order of the steps, and its moves."""
    distinct: dict[tuple[str, sketches.Sketch], Played] = {}
    for each in sorted(played, key=lambda each: (not each.general, each.step)):
        distinct.setdefault((each.letter, sketches.placement(each.well, each.cells, "", palette.SKY)), each)
    if not distinct:
        return
    drawn = [sketch._replace(label=f"{number}: {letter}") for number, (letter, sketch) in enumerate(distinct, 1)]
    general = sum(each.general for each in distinct.values())
    yield _figure(
        say(
            "The placements in the {}, with the rows around them. The first {} serve a well of any greater height; "
            "the proof lists {} in all.",
            *(name, general, counted(len(played), "trajectory", "trajectories")),
        ),
        drawn,
        kept=8,
    )
    steered = [(n, each) for n, each in enumerate(distinct.values(), 1) if each.moves.strip("D")]
    if steered:
        rows = [[say("{}", cell) for cell in (n, each.letter, _spelled(each.moves))] for n, each in steered]
        yield Table(("Placement", "Piece", "Moves from the top of the gadget, where it does more than fall"), rows)


def _spelled(moves: str) -> str:
    return spell((move, len(list(run))) for move, run in itertools.groupby(moves))
