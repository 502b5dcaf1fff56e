"""What a proof claims, of which game, and what a reader must trust to believe it."""

import hashlib
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from reducer.check.scheme.format import Proof
from reducer.check.scheme.judge import Judgement
from reducer.check.scheme.setting import game_in_words
from reducer.draw import palette
from reducer.report.document import Block, Code, Diagrams, Prose, Text
from reducer.report.theorem import sketches
from reducer.report.theorem.prose import often, pieces, say, table
from reducer.schemes import Scheme
from reducer.tetris.rules import RULES

_TURNS = {
    "instantaneous": "It may move left, right and down, and make a quarter turn about its pivot wherever the new cells "
    "are free, whatever it sweeps through.",
    "hard-drop": "It takes any orientation and column there, and then falls straight, with no slide or turn.",
    "srs": "It may move left, right and down, and make a quarter turn by the Super Rotation System, which tries five "
    "shifts, the kicks, and takes the first that fits.",
}


@dataclass(frozen=True)
class ProvedScheme:
    """A scheme whose proof the checker has accepted. `reduction` is what a command calls it, and `file` the proof's."""

    scheme: Scheme
    proof: Proof
    judgement: Judgement
    reduction: str
    file: str | Path | None

    @property
    def name(self) -> str:
        return Path(self.scheme.name).name

    @property
    def fingerprint(self) -> str:
        """Of the construction and its rules, whatever its file is called."""
        return hashlib.sha256(repr(replace(self.scheme, name="")).encode()).hexdigest()[:12]

    @property
    def statement(self) -> Text:
        scheme = self.scheme
        multiple = f"a multiple of {scheme.target_multiple}" if scheme.target_multiple > 1 else "a whole number"
        goal = game_in_words(replace(scheme, rules=f"{scheme.rules} rules"), "${}$".format)
        words = say(
            "Let $s \N{GREATER-THAN OR EQUAL TO} 1$, let $T$ be {}, and let $3s$ {}whole numbers $a$ with "
            "$T/4 < a < T/2$ sum to $sT$, in any order. In the game that {} builds, {} if and only if the numbers can "
            "be split into $s$ triples that each sum to $T$.",
            *(multiple, "distinct " * scheme.distinct, self.name, say(goal)),
        )
        return Text(words, "claim", "Theorem")

    @property
    def scaling(self) -> Prose | None:
        if (multiple := self.scheme.target_multiple) == 1:
            return None
        return say(
            "The condition on $T$ loses nothing: any other instance is first scaled, by multiplying $T$ and every "
            "number by {}{}, which keeps its triples.",
            *("at most " * (multiple > 2), multiple),
        )

    @property
    def commands(self) -> Code:
        """They name every rule, since the scheme's own may have been overridden."""
        scheme, file = self.scheme, str(self.file or "proof.json")
        rules = ["--rules", scheme.rules, "--entry", scheme.entry, "--no-hold"]
        rules += [] if scheme.limit is None else ["--loss", scheme.loss]
        finding = [] if self.file else [["prove", "--reduction", self.reduction, "--certificate", file]]
        return Code([shlex.join(["reducer", *words, *rules]) for words in (*finding, ["check", self.reduction, file])])


def trust(theorem: ProvedScheme) -> Iterator[Block]:
    yield Text(
        f"This is a computer proof, and no proof assistant has checked it. It was found by {theorem.proof.writer}, and "
        "a separate checker went through every case. You need not trust the program that found it, the Tetris search "
        "or any solver. You must trust Python and these parts of reducer:"
    )
    yield table(
        ("Trusted", "For"),
        [
            ("tetris/rules.py", "the shapes of the pieces, and their turns"),
            ("schemes/", "reading the construction, and the least value of each count"),
            ("reductions/scheme.py", "building the game of an instance from it"),
            ("check/", "the moves, the dead windows and, in check/scheme/, each lemma below"),
        ],
    )
    yield Text(
        "The checker works through the finite cases. That they cover every size rests on the arguments below, which "
        "docs/proofs.md has in full. To check the proof again, with exit status 0 if it is accepted:"
    )
    yield theorem.commands
    yield Text(f"This construction, under these rules, has the fingerprint {theorem.fingerprint}.", "small")


def game(scheme: Scheme) -> Iterator[Block]:
    entry = "in any column" if scheme.entry == "anywhere" else "in the middle"
    turns = _TURNS.get(scheme.rules) or f"It {RULES[scheme.rules].summary}."
    judged = "after full rows have gone" if scheme.loss == "after-clear" else "before any row clears"
    limit = "" if scheme.limit is None else say(" So does a cell above {} rows, {}.", scheme.limit, judged)
    yield Text(
        say(
            "The rule set is called {}. The player knows the board and the whole queue, and has no hold. Each piece "
            "enters at the top, {}. {} Once it rests on something it may be fixed. Full rows then go, and those above "
            "move down unchanged. A piece with no room to enter loses the game.{}",
            *(scheme.rules, entry, turns, limit),
        )
    )
    drawn = []
    for letter in sorted({letter for section in scheme.queue for part in section.parts for letter in part.items}):
        cells = RULES[scheme.rules].pieces[letter].shapes[0]
        piece = tuple((x + 1, y + 1) for x, y in cells)
        drawn.append(sketches.Vignette(("....",) * 3, ((piece, palette.SKY),)).labelled(letter))
    yield Diagrams("The pieces of the queue, as they enter.", drawn, len(drawn))
    yield Text(
        say(
            "The board is made of gadgets, side by side from the left. They are {} rows high, under {} empty rows. "
            "A gap is an empty cell of a gadget.",
            *(scheme.height, scheme.headroom),
        )
    )
    drawn = [sketches.gadget(each).labelled(each.name) for each in scheme.gadgets]
    yield Diagrams("The gadgets. Grey cells are filled, and rows with a bar beside them repeat.", drawn, len(drawn))
    yield table(("Gadget", "Copies", "Gaps in each"), [(each.name, each.copies, each.gaps) for each in scheme.gadgets])
    yield Text("The queue has these sections, in order.")
    yield table(
        ("Section", "Comes", "Pieces"),
        [
            (each.name, say("for each number $a$") if each.copies is None else often(each.copies), pieces(each.parts))
            for each in scheme.queue
        ],
    )
