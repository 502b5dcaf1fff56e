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
from reducer.report.document import Block, Code, Diagrams, Table, Text, words
from reducer.report.prose import A, T, formula, often, pieces, typeset
from reducer.report.theorem import sketches
from reducer.schemes import Scheme
from reducer.tetris.rules import RULES

_TRUSTED = {
    "tetris/rules.py": "the shapes of the pieces, and their turns",
    "schemes/": "reading the construction, and the least value of each count",
    "reductions/scheme.py": "building the game of an instance from it",
    "check/": "the moves, the dead windows and, in check/scheme/, each lemma below",
}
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

    def is_on(self, page: Path) -> bool:
        return page.is_file() and self.fingerprint.encode() in page.read_bytes()

    @property
    def statement(self) -> Text:
        scheme = self.scheme
        multiple = f"a multiple of {scheme.target_multiple}" if scheme.target_multiple > 1 else "a whole number"
        given = typeset(
            f"Let $s \N{GREATER-THAN OR EQUAL TO} 1$, let $T$ be {multiple}, and let $3s$ "
            f"{'distinct ' * scheme.distinct}whole numbers $a$ with $T/4 < a < T/2$ sum to $sT$, in any order."
        )
        goal = game_in_words(replace(scheme, rules=f"{scheme.rules} rules"), formula)
        split = typeset("the numbers can be split into $s$ triples that each sum to $T$")
        return Text(f"{given} In the game that {self.name} builds, {goal} if and only if {split}.", "claim", "Theorem")

    @property
    def scaling(self) -> str:
        multiple = self.scheme.target_multiple
        return (multiple > 1) * (
            f"The condition on {T} loses nothing: any other instance is first scaled, by multiplying {T} and every "
            f"number by {'at most ' * (multiple > 2)}{multiple}, which keeps its triples."
        )

    @property
    def commands(self) -> Code:
        """They name every rule, since the scheme's own may have been overridden."""
        scheme, file = self.scheme, str(self.file or "proof.json")
        rules = ["--rules", scheme.rules, "--entry", scheme.entry, "--no-hold"]
        rules += [] if scheme.limit is None else ["--loss", scheme.loss]
        finding = [] if self.file else [["prove", "--reduction", self.reduction, "--certificate", file]]
        return Code([shlex.join(["reducer", *typed, *rules]) for typed in (*finding, ["check", self.reduction, file])])


def trust(theorem: ProvedScheme) -> Iterator[Block]:
    yield Text(
        f"This is a computer proof, and no proof assistant has checked it. It was found by {theorem.proof.writer}, and "
        "a separate checker went through every case. You need not trust the program that found it, the Tetris search "
        "or any solver. You must trust Python and these parts of reducer:"
    )
    yield Table("The trusted code", words("Trusted", "For"), [*_TRUSTED.items()])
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
    limit = "" if scheme.limit is None else f" So does a cell above {formula(scheme.limit)} rows, {judged}."
    yield Text(
        f"The rule set is called {scheme.rules}. The player knows the board and the whole queue, and has no hold. Each "
        f"piece enters at the top, {entry}. {turns} Once it rests on something it may be fixed. Full rows then go, and "
        f"those above move down unchanged. A piece with no room to enter loses the game.{limit}"
    )
    drawn = []
    for letter in sorted({letter for section in scheme.queue for part in section.parts for letter in part.items}):
        cells = RULES[scheme.rules].pieces[letter].shapes[0]
        piece = tuple((x + 1, y + 1) for x, y in cells)
        drawn.append(sketches.Vignette(("....",) * 3, ((piece, palette.SKY),)).labelled(letter))
    yield Diagrams("The pieces of the queue, as they enter.", drawn, len(drawn))
    yield Text(
        f"The board is made of gadgets, side by side from the left. They are {formula(scheme.height)} rows high, under "
        f"{formula(scheme.headroom)} empty rows. A gap is an empty cell of a gadget."
    )
    drawn = [sketches.gadget(each).labelled(each.name) for each in scheme.gadgets]
    yield Diagrams("The gadgets. Grey cells are filled, and rows with a bar beside them repeat.", drawn, len(drawn))
    gadgets = [(each.name, formula(each.copies), formula(each.gaps)) for each in scheme.gadgets]
    yield Table("The board", words("Gadget", "Copies", "Gaps in each"), gadgets)
    queue = [
        (each.name, f"for each number {A}" if each.copies is None else often(each.copies), pieces(each.parts))
        for each in scheme.queue
    ]
    yield Table("The sections of the queue, in order", words("Section", "Comes", "Pieces"), queue)
