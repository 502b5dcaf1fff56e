"""The proof in words. Every figure in it comes from the scheme, or from the proof that the checker accepted."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from reducer.check.scheme.format import Complete, Sound
from reducer.check.scheme.judge import Workings
from reducer.check.scheme.lock import LockKind
from reducer.check.scheme.roles import Played
from reducer.report.document import Block, Document, Link, Table, Text, Value, words
from reducer.report.prose import A, T, formula, often, pieces
from reducer.report.theorem import cases
from reducer.report.theorem.claim import ProvedScheme, game, trust
from reducer.report.theorem.walk import Walkthrough
from reducer.schemes import Scheme
from reducer.schemes.affine import parse_affine
from reducer.schemes.lots import Lot, lots
from reducer.system.text import counted

Lemmas = Iterator[str]
"""The names of those still to come."""


def proof_document(theorem: ProvedScheme, back: Link | None = None) -> Document:
    """One block comes before the argument, and the tables of cases after it."""
    scheme, proof, judgement = theorem.scheme, theorem.proof, theorem.judgement
    assert proof.sound and proof.complete and judgement.cases and judgement.played
    sound, found = proof.sound, judgement.cases
    followed = zip(lots(scheme, sound.whole), sound.lemmas, found.steps, strict=False)
    walks = [Walkthrough(lot, lemma, steps, found.invariant) for lot, lemma, steps in followed]
    block = next(walk for walk in walks if walk.lot.numbered)
    lemmas = (f"Lemma {number}" for number in itertools.count(1))
    win = [
        *_wells(scheme, sound, found.lock, lemmas),
        *_invariant(sound, walks, lemmas),
        *_arithmetic(scheme, sound, found, lemmas),
    ]
    sections = {
        "The theorem": _opening(theorem),
        "What is trusted": trust(theorem),
        "The game": game(scheme),
        "One block, piece by piece": cases.one_stretch(block) if block.strides else (),
        "A win gives groups": win,
        "Groups give a win": _complete(scheme, proof.complete, judgement.played, lemmas),
        "The cases": [each for walk in walks for each in _cases(walk, sound)],
    }
    headline = f"{theorem.name} is right for every instance"
    subject = f"A proof that 3-Partition reduces to Tetris, under {scheme.rules} rules"
    return Document(subject, headline, "good", [Text("", link=back)] if back else [], sections)


def _opening(theorem: ProvedScheme) -> Iterator[Block]:
    yield theorem.statement
    scheme = theorem.scheme
    source = f"The construction's source: {scheme.source.rstrip('.')}." if scheme.source else ""
    doubt = "It is a reconstruction from secondary descriptions." * scheme.reconstruction
    if remarks := [*filter(None, (theorem.scaling, source, doubt))]:
        yield Text(" ".join(remarks))


def _lemma(name: str, claim: str, proof: str) -> Iterator[Block]:
    yield Text(claim, "claim", name)
    yield Text(proof, lead="Proof")


def _cells(queue: Sequence[Lot]) -> str:
    """The cells of some lots, multiplied out."""
    terms: dict[str, Fraction] = dict.fromkeys(("s²", "sT", "T²", "s", "T", ""), Fraction())
    for lot in queue:
        factors = (zip(("", "s", "T"), count.terms, strict=False) for count in (lot.times, lot.mean_cells))
        for (u, p), (v, q) in itertools.product(*factors):
            terms[f"{u}²" if u == v != "" else "".join(sorted(u + v, reverse=True))] += p * q
    spelled = [f"{'' if times == 1 and name else times}{name}" for name, times in terms.items() if times]
    return formula(" + ".join(spelled).replace("+ -", "- ") or "0")


def _count(scheme: Scheme, queue: Sequence[Lot], name: str) -> Iterator[Block]:
    return _lemma(
        name,
        "A winning play uses every piece, and every cell lands in a gap of the gadgets.",
        f"The numbers sum to {formula('sT')}, so the queue has {_cells(queue)} cells, and the gadgets have just as "
        f"many gaps. A win clears {formula(scheme.height)} rows, and an empty row needs more cells than any row of the "
        "gadgets. So no other rows can be paid for, and no cell is spare.",
    )


def _limit(scheme: Scheme, name: str) -> Iterator[Block]:
    reason = (
        "The limit is judged before any row clears."
        if scheme.loss == "before-clear"
        else "So the piece must clear a row. The board is too wide for it to fill an empty one. A gadget that is no "
        "well has a gap in every row, and trying every position at its top shows that no piece which sticks out "
        "covers all the gaps of one of its rows."
    )
    return _lemma(
        name,
        "While only the wells hold pieces, a piece of the prefix that sticks out above the gadgets loses.",
        f"The limit of {formula(scheme.height)} rows is the top of the gadgets. {reason}",
    )


def _wells(scheme: Scheme, sound: Sound, lock: LockKind, lemmas: Lemmas) -> Iterator[Block]:
    queue = lots(scheme, sound.whole)
    prefix = queue[: sound.prefix]
    wells = " or the ".join(scheme.gadgets[index].name for index in sound.wells)
    locks = ", ".join(each.name for index, each in enumerate(scheme.gadgets) if index not in sound.wells)
    start = ", ".join(f"{lot.name} ({often(lot.times)})" for lot in prefix)
    yield Text(f"Call each copy of the {wells} a well. Call this start of the queue the prefix: {start}.")
    yield from _limit(scheme, next(lemmas)) if scheme.objective == "pieces" else _count(scheme, queue, next(lemmas))
    if lock == "closed":
        reason = (
            "until a row clears each piece lies in one of them. No move jumps a wall, so a piece first lies wholly in "
            f"a gadget within its top seven rows. Trying every position there shows that none of {_letters(prefix)} "
            f"gets into the other gadgets ({locks}), even if it may use any kick that fits."
        )
    else:
        reason = (
            "each piece lies in one of them. Each gadget ends full. Apart from the very last piece, the queue has only "
            f"{_letters(queue[sound.prefix : -1]) or 'nothing'} after the prefix, and trying every move shows that "
            "none takes such a piece into a gadget's last four gaps. So every piece after the prefix goes into the "
            "gadget that takes the last one. They have more cells than any well has gaps, and just as many as the "
            f"other gadgets have ({locks}). So no piece of the prefix goes into those."
        )
    yield from _lemma(
        next(lemmas),
        "In a winning play the prefix fills the wells exactly, and clears no row.",
        f"Walls part the gadgets, so {reason} One of those has a gap in every row, so no row clears. The prefix has "
        f"{_cells(prefix)} cells, which is the number of gaps in the wells.",
    )


def _letters(queue: Sequence[Lot]) -> str:
    return ", ".join(sorted({letter for lot in queue for letter in lot.letters}))


def _invariant(sound: Sound, walks: Sequence[Walkthrough], lemmas: Lemmas) -> Iterator[Block]:
    margin = max(sound.margins, default=0)
    yield Text(
        f"A window is the four rows from a piece's lowest cell up, with up to {margin} more on each side. It is dead "
        "if the piece has no way there, or if it leaves a hole: no pieces of the prefix's types can then cover the "
        "window's gaps, even with any supply, no need of support, and empty space beyond both cuts. A well ends full, "
        f"so a winning play makes no dead window. The proof has {counted(len(sound.windows), 'dead window')}, each "
        "with its own finite case split."
    )
    yield Text(
        f"A well's rows repeat a unit. Call a run of whole units long if it has {sound.cutoff} rows or more. The state "
        "of a well is what remains when its solid bottom rows are dropped, and units are deleted from its runs for as "
        "long as they stay long. In a picture of a state, a bar marks a long run, which stands for every longer one."
    )
    yield from _lemma(
        f"{next(lemmas)} (the cut-off)",
        "Whatever a piece can make of a well's state, it can make of it in one of finitely many short wells.",
        "Delete a unit wherever a long run and one more unit lie wholly outside the piece's four rows. That changes "
        f"the state neither before nor after the piece, and it changes no row within {sound.cutoff} of the piece. A "
        f"window sees only {margin}. So the piece still rests, and its windows are the same. In the end every run that "
        "can spare a unit crosses the piece's rows, which bounds its length.",
    )
    for walk in walks:
        lot, idle = walk.lot, walk.lemma.idle
        yield from _lemma(
            next(lemmas),
            f"In a winning play each {lot.name} ({pieces(lot.parts)}) goes whole into one well, and before and after "
            f"it every well is in one of {counted(len(idle), 'idle state')}.",
            f"By induction over the pieces. Call a well busy if it has taken a piece of the current {lot.name}. A case "
            "gives the state of each busy well. The invariant is that the busy wells are in one of the cases that the "
            "proof lists for the step, and all others are idle. The next piece goes into a busy well or an idle one. "
            "Every place where it can rest either makes a dead window or leads to a case of the next step. At the end "
            "only one well is busy, and its state is idle. The last section shows the cases.",
        )
        yield cases.states(walk.invariant, idle, f"The idle states for the {lot.name}.")


def _cases(walk: Walkthrough, sound: Sound) -> Iterator[Block]:
    if walk.strides:
        if not walk.lot.numbered:
            yield from cases.one_stretch(walk)
        yield from cases.choices(walk, sound)
    yield Text(
        f"A player may also spread a {walk.lot.name} over several wells, or begin it in another idle state. The table "
        "counts the cases before each step. A case is written as the states of its busy wells: (3, 7) would be one "
        "well in state 3 and another in state 7, and () is no busy well. The proof's file lists them all."
    )
    yield cases.invariant_table(walk)
    busy = sorted({state for step in walk.lemma.busy for case in step for state in case})
    if busy:
        yield cases.states(walk.invariant, busy, f"The {counted(len(busy), 'state')} that a busy well can be in.")


def _arithmetic(scheme: Scheme, sound: Sound, found: Workings, lemmas: Lemmas) -> Iterator[Block]:
    queue = lots(scheme, sound.whole)
    followed, names = queue[: len(sound.lemmas)], [scheme.gadgets[index].name for index in sound.wells]
    block = next(lot for lot in followed if lot.numbered)
    rests = ", ".join(f"{rest} in each {name}" for rest, name in zip(sound.rests, names, strict=True))
    yield from _lemma(
        next(lemmas),
        f"A well that takes any numbers takes three, and they sum to {T}.",
        f"An idle state has at least this many gaps: {rests}. The rest of the prefix has "
        f"{_cells(queue[len(followed) : sound.prefix])} cells, which is the sum of these over all wells. So each well "
        "is left with just so many. A well's load says how many it takes of each kind "
        f"({', '.join(lot.name for lot in followed)}). The {block.name} of a number {A} has {formula(block.cells)} "
        f"cells. By the bounds on {A}, and by the states that can follow one another, only the loads in the table "
        "leave a well with those gaps.",
    )
    rows: list[list[Value]] = []
    for index, loads in found.loads[0].items():
        for load in sorted(loads):
            kept = sum(load in stage[index] for stage in found.loads)
            fate = "possible" if kept == len(found.loads) else f"too light in weighing {kept}"
            rows.append([scheme.gadgets[index].name, *load, fate])
    yield Table("The loads", words("Well", *(f"Load: {lot.name}" for lot in followed), "Fate"), rows)
    for number, weighing in enumerate(sound.weighings, 1):
        weights = (f"{weight} for each {lot.name}" for weight, lot in zip(weighing.weights, followed, strict=True))
        bounds = (f"{bound} in each {name}" for bound, name in zip(weighing.bounds, names, strict=True))
        yield Text(
            f"Weighing {number}: count {', '.join(weights)}. No load left weighs more than {', '.join(bounds)}, and "
            "these bounds add up to the weight of the queue. So every well meets its bound."
        )
    yield Text(
        "Each load that remains has three numbers or none. Its cells change with the sum of its numbers, and they "
        f"fill the well when that sum is {T}. So the sum is {T}, and the wells split the numbers into groups."
    )


def _complete(scheme: Scheme, complete: Complete, played: list[list[Played]], lemmas: Lemmas) -> Iterator[Block]:
    queue, names = lots(scheme, complete.whole), [scheme.gadgets[role.gadget].name for role in complete.roles]
    yield Text(
        "Deal the queue to the gadgets as in the table, with the three numbers of one group together. A gadget that "
        f"gets pieces gets as many cells as it has gaps. The last, the {names[-1]}, has a gap in every row and gets no "
        "piece before the others have all theirs, so no row clears until then."
    )
    rows = []
    for name, role in zip(names, complete.roles, strict=True):
        shares = zip(queue, map(parse_affine, role.shares), strict=True)
        taken = [f"{lot.name} ({pieces(lot.parts)}) {often(n)}" for lot, n in shares if any(n.terms)]
        rows.append((name, formula(parse_affine(role.copies)), "; ".join(taken) or "nothing"))
    yield Table("The deal", words("Gadget", "Copies", "Each gets"), rows)
    yield from _lemma(
        next(lemmas),
        "Each gadget can take its pieces by the exact moves, at every size and whatever the others hold.",
        "The rows above the gadgets stay empty, and there a piece can turn and cross to any column. From the top of "
        "its gadget it follows a listed trajectory, each move of which comes out the same whatever lies beside the "
        "gadget. A gadget always has four gaps for each of its pieces still to come, and every state for which that is "
        "possible has a trajectory that leads to another such state. In a taller well the piece stays above the long "
        "run, or some of its moves see only that run and take it one unit down, and these are made once more for each "
        "further unit.",
    )
    if any(each.moves.strip("D") for placements in played for each in placements):
        yield Text(
            "Under each picture is the piece's trajectory from the top of its gadget. L, R and D move it left, right "
            "and down, and C and A turn it clockwise and anticlockwise. A number repeats a move: D36 R2 is 36 rows "
            "down, then 2 columns right. The counts are those of the short well in which the checker followed it."
        )
    for name, placements in zip(names, played, strict=True):
        yield from cases.plays(placements, name)
    if scheme.objective == "pieces":
        yield Text("Every piece is fixed within the gadgets' rows, so none loses. This proves the theorem.")
    else:
        yield Text(f"No gap is left, so all {formula(scheme.height)} rows have cleared. This proves the theorem.")
