"""The proof in words. Every figure in it comes from the scheme, or from the proof that the checker accepted."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction

from reducer.check.scheme.counts import cells, gaps, mean_cells
from reducer.check.scheme.format import Complete, Sound
from reducer.check.scheme.judge import Cases
from reducer.check.scheme.roles import Played
from reducer.check.scheme.setting import game_in_words
from reducer.prove import Conclusion
from reducer.report.theorem import cases, sketches
from reducer.report.theorem.paper import Figure, Heading, Paper, Paragraph, Table, Words, formula, joined, say
from reducer.schemes import Affine, Part, Scheme
from reducer.schemes.affine import parse_affine
from reducer.schemes.lots import Lot, lots
from reducer.system.text import counted

Blocks = Iterator[Heading | Paragraph | Table | Figure]


def paper(conclusion: Conclusion) -> Paper:
    scheme, proof, judgement = conclusion.scheme, conclusion.proof, conclusion.judgement
    assert proof and proof.sound and proof.complete and judgement.cases and judgement.played
    lemmas = (f"Lemma {number}" for number in itertools.count(1))
    blocks = [
        *_claim(scheme, proof.writer),
        *_construction(scheme),
        *_wells(scheme, proof.sound, lemmas),
        *_invariant(scheme, proof.sound, judgement.cases, lemmas),
        *_arithmetic(scheme, proof.sound, judgement.cases, lemmas),
        *_complete(scheme, proof.complete, judgement.played, lemmas),
    ]
    return Paper(f"{scheme.name} under {scheme.rules} is right for every instance", blocks)


def _claim(scheme: Scheme, writer: str) -> Blocks:
    multiple = f" be a multiple of {scheme.target_multiple}" if scheme.target_multiple > 1 else " be a whole number"
    yield Paragraph(
        say(
            "Let $s >= 1$, let $T${}, and let $3s$ {}whole numbers $a$ with $T/4 < a < T/2$ sum to $sT$, in any order. "
            "In the game built below, {} if and only if the numbers can be split into $s$ triples that each sum "
            "to $T$.",
            *(multiple, "distinct " * scheme.distinct, say(game_in_words(scheme, lambda count: f"${formula(count)}$"))),
        ),
        "Theorem",
    )
    origin = f"The construction's source is {scheme.source}. " if scheme.source else ""
    origin += "It is a reconstruction from secondary descriptions. " * scheme.reconstruction
    yield Paragraph(
        say(
            "{}The proof was found by {} and accepted by its independent checker, which went through every case. "
            "This text shows the cases along the main line, and the proof's file lists them all.",
            *(origin, writer),
        )
    )


def _pieces(parts: Sequence[Part]) -> Words:
    once = Affine(1)
    return joined([say("{}" if times == once else "{} {} times", "".join(items), times) for items, times in parts])


def _construction(scheme: Scheme) -> Blocks:
    yield Heading("The construction")
    yield Paragraph(
        say(
            "The gadgets stand side by side, from the left. They are {} rows high, under {} empty rows.",
            *(scheme.height, scheme.headroom),
        )
    )
    yield Table(
        ("No.", "Gadget", "Copies", "Gaps in each"),
        [
            [say("{}", cell) for cell in (number, each.name, each.copies, gaps(each))]
            for number, each in enumerate(scheme.gadgets, 1)
        ],
    )
    drawn = [sketches.gadget(each, str(number)) for number, each in enumerate(scheme.gadgets, 1)]
    yield Figure(say("The gadgets. Rows with a bar beside them are repeated."), sketches.strips(drawn))
    yield Paragraph(say("The queue has these sections, in order."))
    yield Table(
        ("Section", "Comes", "Pieces"),
        [
            [
                say("{}", each.name),
                say("for each number $a$") if each.copies is None else _times(each.copies),
                _pieces(each.parts),
            ]
            for each in scheme.queue
        ],
    )


def _times(count: Affine) -> Words:
    return say("once") if count == Affine(1) else say("{} times", count)


def _total(products: Sequence[tuple[Affine, Affine]]) -> Words:
    """A sum of products of counts, multiplied out."""
    terms: dict[str, Fraction] = dict.fromkeys(("s^2", "sT", "T^2", "s", "T", ""), Fraction())
    for x, y in products:
        for (u, p), (v, q) in itertools.product(*(zip(("", "s", "T"), z.terms, strict=False) for z in (x, y))):
            terms[f"{u}^2" if u == v != "" else "".join(sorted(u + v, reverse=True))] += p * q
    spelled = [f"{'' if times == 1 and name else times}{name}" for name, times in terms.items() if times]
    return [(True, " + ".join(spelled).replace("+ -", "- ") or "0")]


def _cells(queue: Sequence[Lot]) -> Words:
    return _total([(lot.times, mean_cells(lot)) for lot in queue])


def _count(scheme: Scheme, queue: Sequence[Lot], lemma: str) -> Blocks:
    yield Paragraph(say("A winning play uses every piece, and every cell lands in a gap of the gadgets."), lemma)
    yield Paragraph(
        say(
            "The numbers sum to $sT$, so the queue has {} cells, and the gadgets have just as many gaps. A win clears "
            "{} rows, and an empty row needs more cells than any row of the gadgets. So no other rows can be paid "
            "for, and no cell is spare.",
            *(_cells(queue), scheme.height),
        ),
        "Proof",
    )


def _limit(scheme: Scheme, queue: Sequence[Lot], lemma: str) -> Blocks:
    yield Paragraph(say("While only the wells named below hold pieces, a piece that sticks out above loses."), lemma)
    reason = (
        "The limit is judged before any row clears."
        if scheme.loss == "before-clear"
        else "So the piece must clear a row. The board is too wide for it to fill an empty one. A gadget that is no "
        "well has a gap in every row, and trying every position at its top shows that no piece which sticks out "
        "covers all the gaps of one of its rows."
    )
    yield Paragraph(say("The limit of {} rows is the top of the gadgets. {}", scheme.height, reason), "Proof")


def _wells(scheme: Scheme, sound: Sound, lemmas: Iterator[str]) -> Blocks:
    queue = lots(scheme, sound.whole)
    prefix = queue[: sound.prefix]
    wells = joined([say("{}", scheme.gadgets[index].name) for index in sound.wells])
    locks = joined([say("{}", each.name) for index, each in enumerate(scheme.gadgets) if index not in sound.wells])
    yield Heading("A win gives groups")
    yield from (_limit if scheme.objective == "pieces" else _count)(scheme, queue, next(lemmas))
    yield Paragraph(
        say(
            "Call each copy of these gadgets a well: {}. Call this start of the queue the prefix: {}. In a winning "
            "play the prefix fills the wells exactly, and clears no row.",
            *(wells, joined([say("{} ({})", lot.name, _times(lot.times)) for lot in prefix])),
        ),
        next(lemmas),
    )
    yield Paragraph(
        say(
            "Walls part the gadgets, so until a row clears each piece lies in one of them. No move jumps a wall, so "
            "a piece first lies wholly in a gadget within its top seven rows. Trying every position there shows that "
            "none of {} gets into the other gadgets ({}), even if it may use any kick that fits. One of those has a "
            "gap in every row, so no row clears. The prefix has {} cells, which is the number of gaps in the wells.",
            *(", ".join(sorted({letter for lot in prefix for letter in lot.letters})), locks, _cells(prefix)),
        ),
        "Proof",
    )


def _invariant(scheme: Scheme, sound: Sound, found: Cases, lemmas: Iterator[str]) -> Blocks:
    invariant, margin = found.invariant, max(sound.margins, default=0)
    yield Heading("The gadget lemma")
    yield Paragraph(
        say(
            "A window is the four rows from a piece's lowest cell up, with up to {} more on each side. It is dead if "
            "the piece has no way there, or if it leaves a hole: no pieces of the prefix's types can then cover the "
            "window's gaps, even with any supply, no need of support, and empty space beyond both cuts. A well ends "
            "full, so a winning play makes no dead window. The proof has {}, each with its own finite case split.",
            *(margin, counted(len(sound.windows), "dead window")),
        )
    )
    yield Paragraph(
        say(
            "A well's rows repeat a unit. Call a run of whole units long if it has {} rows or more. The state of a "
            "well is what remains when units are deleted from its runs for as long as they stay long. "
            "In the pictures a bar marks a long run, which stands for every longer one.",
            sound.cutoff,
        )
    )
    yield Paragraph(
        say("Whatever a piece can make of a well's state, it can make of it in one of finitely many short wells."),
        f"{next(lemmas)} (the cut-off)",
    )
    yield Paragraph(
        say(
            "Delete a unit wherever a long run and one more unit lie wholly outside the piece's four rows. That "
            "changes the state neither before nor after the piece, and it changes no row within {} of the piece. A "
            "window sees only {}. So the piece still rests, and its windows are the same. In the end every run that "
            "can spare a unit crosses the piece's rows, which bounds its length.",
            *(sound.cutoff, margin),
        ),
        "Proof",
    )
    for lot, lemma, steps in zip(lots(scheme, sound.whole), sound.lemmas, found.steps, strict=False):
        yield Paragraph(
            say(
                "In a winning play each {} ({}) goes whole into one well, and before and after it every well is in "
                "one of {}.",
                *(lot.name, _pieces(lot.parts), counted(len(lemma.idle), "idle state")),
            ),
            next(lemmas),
        )
        yield cases.states(invariant, lemma.idle, say("The idle states for {}, with their numbers.", lot.name))
        yield Paragraph(
            say(
                "By induction over the pieces. Call a well busy if it has taken a piece of the current {}. The "
                "invariant is that any number of wells are idle, and the busy ones are in one of the cases that the "
                "table counts for the step. The next piece goes into a busy well or an idle one. Every place where it "
                "can rest either makes a dead window or leads to a case of the next step. At the end only one well is "
                "busy, and its state is idle.",
                lot.name,
            ),
            "Proof",
        )
        yield cases.step_table(steps, lemma)
        busy = dict.fromkeys(state for step in lemma.busy for case in sorted(step, key=len) for state in case)
        yield cases.states(invariant, sorted(busy), say("The {} of busy wells.", counted(len(busy), "state")))
        yield from cases.analysis(invariant, steps, lemma, sound)


def _arithmetic(scheme: Scheme, sound: Sound, found: Cases, lemmas: Iterator[str]) -> Blocks:
    queue = lots(scheme, sound.whole)
    followed, names = queue[: len(sound.lemmas)], [scheme.gadgets[index].name for index in sound.wells]
    block = next(lot for lot in followed if lot.numbered)
    yield Heading("The arithmetic")
    yield Paragraph(say("A well that takes any numbers takes three, and they sum to $T$."), next(lemmas))
    rests = joined([say("{} in each {}", rest, name) for rest, name in zip(sound.rests, names, strict=True)])
    yield Paragraph(
        say(
            "An idle state has at least this many gaps: {}. The rest of the prefix has {} cells, which is the sum of "
            "these over all wells. So each well is left with just so many. The {} of a number $a$ has {} cells. By the "
            "bounds on $a$, and by the states that whole stretches lead to, only the loads in the table can do so.",
            *(rests, _cells(queue[len(followed) : sound.prefix]), block.name, cells(block)),
        ),
        "Proof",
    )
    rows = []
    for index, loads in found.loads[0].items():
        for load in sorted(loads):
            kept = sum(load in stage[index] for stage in found.loads)
            fate = "possible" if kept == len(found.loads) else f"too light in weighing {kept}"
            rows.append([say("{}", cell) for cell in (scheme.gadgets[index].name, *load, fate)])
    yield Table(("Well", *(lot.name for lot in followed), "Load"), rows)
    for number, weighing in enumerate(sound.weighings, 1):
        weights = [say("{} for each {}", w, lot.name) for w, lot in zip(weighing.weights, followed, strict=True)]
        bounds = [say("{} in each {}", bound, name) for bound, name in zip(weighing.bounds, names, strict=True)]
        yield Paragraph(
            say(
                "Weighing {}: count {}. No load left weighs more than {}, and these bounds add up to the weight of the "
                "queue. So every well meets its bound.",
                *(number, joined(weights), joined(bounds)),
            )
        )
    yield Paragraph(
        say(
            "Each load that remains has three numbers or none. Its cells change with the sum of its numbers, and they "
            "fill the well when that sum is $T$. So the sum is $T$, and the wells split the numbers into groups."
        )
    )


def _complete(scheme: Scheme, complete: Complete, played: list[list[Played]], lemmas: Iterator[str]) -> Blocks:
    queue, last = lots(scheme, complete.whole), scheme.gadgets[complete.roles[-1].gadget].name
    yield Heading("Groups give a win")
    yield Paragraph(
        say(
            "Deal the queue to the gadgets as in the table, with the three numbers of one group together. A gadget "
            "that gets pieces gets as many cells as it has gaps. The last, the {}, has a gap in every row and gets no "
            "piece before the others have all theirs, so no row clears until then.",
            last,
        )
    )
    rows = [
        [
            say("{}", scheme.gadgets[role.gadget].name),
            *(say("{}", parse_affine(n)) for n in (role.copies, *role.shares)),
        ]
        for role in complete.roles
    ]
    yield Table(("Gadget", "Copies", *(lot.name for lot in queue)), rows)
    yield Paragraph(
        say("Each gadget can take its pieces by the exact moves, at every size and whatever the others hold."),
        next(lemmas),
    )
    yield Paragraph(
        say(
            "The rows above the gadgets stay empty, and there a piece can turn and cross to any column. From the top "
            "of its gadget it follows a listed trajectory, each move of which comes out the same whatever lies beside "
            "the gadget. A gadget always has four gaps for each of its pieces still to come, and every state for which "
            "that is possible has a trajectory that leads to another such state. In a taller well the piece stays "
            "above the long run, or some of its moves see only that run and take it one unit down, and these are made "
            "once more for each further unit."
        ),
        "Proof",
    )
    for role, placements in zip(complete.roles, played, strict=True):
        yield from cases.plays(placements, scheme.gadgets[role.gadget].name)
    if scheme.objective == "pieces":
        yield Paragraph(say("Every piece is fixed within the gadgets' rows, so none loses. This proves the theorem."))
    else:
        yield Paragraph(say("No gap is left, so all {} rows have cleared. This proves the theorem.", scheme.height))
