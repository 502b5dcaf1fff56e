"""The pictures and tables of a gadget lemma, and of the plays, from what the checker worked out."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reducer.check.scheme.format import Sound
from reducer.check.scheme.heights import fill
from reducer.check.scheme.lemmas import Invariant
from reducer.check.scheme.roles import Played
from reducer.check.trajectory import spell
from reducer.draw import palette
from reducer.report.document import Block, Diagrams, Table, Text, words
from reducer.report.prose import pieces
from reducer.report.theorem import sketches
from reducer.report.theorem.walk import Stride, Walkthrough
from reducer.system.text import counted

_SHOWN = 12
"""The pictures of a figure that are on paper, and not folded away on a page."""

_SAMPLE_CASES = 4
_EARLIER = "#cfe8f8"


class _Fate(NamedTuple):
    colour: str
    word: str
    counted: str


_FATES = (
    _Fate(palette.GREEN, "", "to go on from"),
    _Fate(palette.SKY, "dead end", "in a dead end"),
    _Fate(palette.VERMILION, "hole", "with a hole"),
    _Fate(palette.YELLOW, "no way", "with no way there"),
)


def one_stretch(walk: Walkthrough) -> Iterator[Block]:
    """The well before the stretch, and after each of its pieces."""
    strides = walk.strides
    well, placed = walk.well(strides[0].before), [stride.cells for stride in strides]
    name = walk.invariant.heights[walk.invariant.states[strides[0].before][0]].name
    yield Text(
        f"Each {walk.lot.name} is {pieces(walk.lot.parts)}. Here is one with {len(strides)} pieces, going into one "
        f"{name}. Each piece is a step. Under its picture is the state that it leaves: the shape of the {name}, "
        "whatever its height. The proof lists and numbers all the states that can arise. The last one here is idle, "
        f"which means ready for another {walk.lot.name} or for what follows. The section on cases shows where else "
        "each piece could go, and what becomes of that."
    )
    everything = tuple(itertools.chain(*placed))
    drawn = [sketches.placed(well, (), everything).labelled("Before", f"state {strides[0].before}")]
    for count, (step, letter, _, after, _) in enumerate(strides):
        so_far = [*((cells, _EARLIER) for cells in placed[:count]), (placed[count], palette.GREEN)]
        drawn.append(sketches.placed(well, so_far, everything).labelled(f"Step {step}: {letter}", f"state {after}"))
    yield Diagrams("The latest piece is green. Where an edge is open, the rows go on.", drawn, len(drawn))


def choices(walk: Walkthrough, sound: Sound) -> Iterator[Block]:
    """For each piece of the walk, every place where it can rest."""
    yield Text(
        f"These are all the places in the same well for each piece of the {walk.lot.name} that was followed above. "
        "A place is ruled out if it leaves "
        "a hole (red), which no later pieces can fill, or if the piece has no way there (yellow). Any other leads to "
        "the state that is named. From a green one the well can take all the remaining pieces, and from a blue one, "
        "a dead end, it cannot. Places that look alike and have the same fate are drawn once. They can lead "
        "to several states, which differ in the rows above or below the picture."
    )
    holes = {(window.letter, window.picture) for window in sound.windows if window.split is not None}
    first: dict[tuple[int, str, tuple[int, ...]], int] = {}
    for stride in walk.strides:
        step, letter, before, *_ = stride
        good = tuple(after for after in sorted(walk.invariant.after(before, letter)) if walk.finishes(step, after))
        opening = f"Step {step}, the {letter} in state {before}:"
        if (before, letter, good) in first:
            yield Text(f"{opening} as at step {first[before, letter, good]}.", "small")
        else:
            first[before, letter, good] = step
            yield _places(walk, stride, holes, opening)


def _places(walk: Walkthrough, stride: Stride, holes: set[tuple[str, str]], opening: str) -> Diagrams:
    invariant, (step, letter, before, *_) = walk.invariant, stride
    gadget = invariant.states[before][0]
    found: dict[tuple[int, sketches.Vignette], set[int]] = defaultdict(set)
    for well, cells, dead in invariant.placements(before, letter):
        if dead is None:
            after = [invariant.states.index((gadget, invariant.heights[gadget].state(fill(well, cells))))]
            fate = 0 if walk.finishes(step, after[0]) else 1
        else:
            fate, after = 2 if (letter, dead) in holes else 3, []
        found[fate, sketches.placed(well, [(cells, _FATES[fate].colour)])].update(after)
    drawn, fates = [], Counter(fate for fate, _ in found)
    for (fate, sketch), leads in sorted(found.items(), key=lambda place: place[0][0]):
        more = f"or {max(leads)}" if len(leads) == 2 else f"or {len(leads) - 1} more" if len(leads) > 2 else ""
        state = f"to state {min(leads)}" if leads else ""
        drawn.append(sketch.labelled(*filter(None, (state, more, _FATES[fate].word))))
    counts = ", ".join(f"{fates[fate]} {_FATES[fate].counted}" for fate in sorted(fates))
    return Diagrams(f"{opening} {counts}.", drawn, 2 * _SHOWN)


def states(invariant: Invariant, numbers: Sequence[int], caption: str) -> Diagrams:
    drawn = [
        sketches.state(invariant.heights[gadget], rows).labelled(f"state {number}")
        for number in numbers
        for gadget, rows in [invariant.states[number]]
    ]
    return Diagrams(caption, drawn, _SHOWN)


def invariant_table(walk: Walkthrough) -> Table:
    rows = []
    for step, (letter, cases) in enumerate(zip(walk.steps.letters, walk.lemma.busy, strict=True)):
        then = " or ".join("the end" if each == walk.steps.end else str(each) for each in walk.steps.next[step])
        shown = [f"({', '.join(map(str, case))})" for case in sorted(cases, key=len)[:_SAMPLE_CASES]]
        some = " ".join(shown) + " ..." * (len(cases) > _SAMPLE_CASES)
        rows.append((step, letter, then, len(cases), max(map(len, cases), default=0), some))
    columns = words("Step", "Piece", "Next step", "Cases", "Most wells busy", "The first cases")
    return Table("The cases before each step", columns, rows)


def plays(played: Sequence[Played], name: str) -> Iterator[Block]:
    """Each placement that looks different, in the order of the steps, and its moves."""
    distinct: dict[tuple[str, sketches.Vignette], Played] = {}
    for each in sorted(played, key=lambda each: (not each.general, each.step)):
        distinct.setdefault((each.letter, sketches.placed(each.well, [(each.cells, palette.GREEN)])), each)
    if not distinct:
        return
    drawn = [sketch.labelled(each.letter, _spelled(each.moves)) for (_, sketch), each in distinct.items()]
    caption = f"The {counted(len(drawn), 'placement')} in the {name} that look different"
    caption += f", of {len(played):,} in the proof."
    if general := sum(each.general for each in distinct.values()):
        caption += f" The first {general} also serve every greater height."
    yield Diagrams(caption, drawn, 4 * _SHOWN)


def _spelled(moves: str) -> str:
    return spell((move, len(list(run))) for move, run in itertools.groupby(moves)) if moves.strip("D") else "drop"
