"""For a reader who does not know them: what each construction is, and which model of 3-Partition was solved."""

import contextlib
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reducer.compare.result import Result
from reducer.draw.moment import describe_game
from reducer.errors import InputError
from reducer.report import plots
from reducer.report.document import Block, Text
from reducer.report.latex import file_stem
from reducer.report.matching import MatchedInstance
from reducer.report.measures import Constructions
from reducer.report.prose import A, copies, pieces, typeset
from reducer.report.survey import Survey
from reducer.report.wording import TEXT_LENGTH, clip_name, clip_text
from reducer.runs.stored import with_witness
from reducer.schemes import parse_scheme
from reducer.schemes.scheme import Section
from reducer.system.text import clip, counted, series
from reducer.tetris import Game

_MOST_CELLS_READ = 20_000_000
_MOST_SECTIONS = 12

_BUILT_IN = {
    "dhl2002": "The board has $s$ buckets side by side, each six columns wide with $T + 3$ notches, and a lock at the "
    "right. A number $a$ becomes a block of pieces that fills $a + 1$ notches and cannot be split between buckets. "
    "No row clears before the one L opens the lock, and no cell may be wasted. So every row can be cleared only if "
    "each bucket takes three numbers that sum to $T$.",
    "dhl2002-gap": "This is dhl2002 on top of a second lock and a reservoir of nearly empty rows. Only a play that has "
    "cleared the whole upper board can open the reservoir. So a YES clears every row and a NO few, however large the "
    "reservoir is.",
    "journal2004": "The journal version of the 2002 proof has $s$ buckets that are only four columns wide, each with "
    "$T + 3$ notches. A number $a$ becomes a block of pieces that fills $a + 1$ notches of one bucket, and a single "
    "T piece opens the lock at the right. Every row can be cleared only if each bucket takes three numbers that sum "
    "to $T$.",
    "temprano2015": "Pieces only fall straight, so the $s$ buckets have no notches: each block of pieces rebuilds the "
    "floor that it found, higher by an amount that stands for its number. Every row can be cleared, through the "
    "shaft at the right, only if each bucket takes three numbers that sum to $T$.",
    "two-pieces2024": "The goal is to survive, with I and O pieces alone. For a number $a$, $s + 1$ O pieces pave two "
    "rows but for the mouth of one of the $s$ buckets, $a$ I pieces go down there, and a last O clears the paving. A "
    "bucket holds $T$ of the I pieces.",
    "three-pieces2024": "This is two-pieces2024, in which O pieces steer the $a$ I pieces of a number into one of $s$ "
    "buckets, with a finale that empties the board: a T piece takes the lid off the shaft at the left, and I pieces "
    "clear the full buckets through it.",
}

_TRIPLE_ILP = (
    "It has a whole number $x$ of at least 0 for each triple of values that sums to $T$, which counts the groups of "
    "that kind, and one equation for each value: the chosen triples use it as often as the instance has it."
)
_MODELS = {
    "ilp": (
        "The triple ILP",
        f"{_TRIPLE_ILP} There is no objective. HiGHS solves it in floating point, so its groups are added up again, "
        "and its NO is confirmed in exact arithmetic.",
    ),
    "assignment": (
        "The assignment ILP",
        "It has a variable $x$ of 0 or 1 for each number and each group. Each number lies in one group, and each "
        "group sums to $T$. HiGHS solves it, and its answer is confirmed in exact arithmetic.",
    ),
    "lp": ("The LP relaxation of the triple ILP", "Branch and bound closes each branch in exact arithmetic."),
    "sat": ("SAT", "CaDiCaL decides the triple ILP's equations, written as an exact cover in CNF."),
    "no-group": ("A direct argument", "For instance, some number lies in no triple that sums to $T$."),
}


def construction_blocks(constructions: Constructions) -> Iterator[Block]:
    """A picture shows a stored game, so no reduction is run."""
    taken = Counter[str]()
    for name, runs in constructions.items():
        first, (example, game) = runs[0], _example(runs)
        about = typeset(_BUILT_IN.get(first.reduction.partition(":")[0], "")) or _own(first, game)
        source = first.record.source if first.record and first.record.source != first.record.reduction else ""
        yield Text(about + _queue(first) + f" Source: {clip_text(source).rstrip('.')}." * bool(source), lead=name)
        if example and game:
            taken[stem := file_stem(name)] += 1
            scaled = f", multiplied by {example.scale}" * (example.scale > 1)
            instance = f"{clip_name(example.name)} (s = {example.s}, T = {example.target}{scaled})"
            caption = f"The board that {name} builds for {instance}"
            file = f"construction-{stem}" + f"--{taken[stem]}" * (taken[stem] > 1)
            yield from plots.board(file, f"{caption}: {describe_game(game)}. Filled cells are grey.", game)


def _example(runs: Sequence[Survey]) -> tuple[Result | None, Game | None]:
    for run in runs:
        if (result := run.smallest) and (result.tetris.width or 0) * (result.tetris.height or 0) <= _MOST_CELLS_READ:
            with contextlib.suppress(InputError):  # its file may have been removed
                unplayed = replace(result, tetris=replace(result.tetris, play_file=None))
                return result, with_witness(run.folder, unplayed).tetris.game
    return None, None


def _own(run: Survey, game: Game | None) -> str:
    """A scheme of the user's is described by the comment at its top."""
    if (record := run.record) and record.scheme:
        comment = itertools.takewhile(lambda line: line.startswith("#"), record.scheme.splitlines())
        return clip(" ".join(line.strip("# ") for line in comment), 2 * TEXT_LENGTH) or "A scheme from a file."
    letters = f" Its queue has the pieces {series(sorted(set(game.pieces)))}." if game and game.pieces else ""
    return f"Its games are built by code of its own.{letters}"


def _queue(run: Survey) -> str:
    if (record := run.record) and record.scheme:
        with contextlib.suppress(InputError):
            if 0 < len(sections := parse_scheme(record.scheme, record.reduction).queue) <= _MOST_SECTIONS:
                return f" The queue has, {'; then '.join(map(_section, sections))}."
    return ""


def _section(section: Section) -> str:
    parts = pieces(section.parts, ", ")
    if section.copies is None:
        return f"for each number {A}, the block {parts}"
    return copies(section.copies, parts if len(section.parts) == 1 else f"({parts})")


def solver_blocks(instances: Sequence[MatchedInstance]) -> Iterator[Text]:
    """The default picks a model for each instance, so this tells which ones did answer."""
    methods = Counter(
        method
        for each in instances
        for method in {own.partition_method for own in each.measured.values() if own.partition_answer != "unknown"}
    )
    if not methods:
        return
    if "ilp" not in methods and methods.keys() & {"sat", "lp"}:
        advice = "No instance was left to an ILP solver; with --method ilp, HiGHS is given every one."
        yield Text(typeset(f"3-Partition was modelled as the triple ILP. {_TRIPLE_ILP} {advice}"))
    for method, (name, how) in _MODELS.items():
        if methods[method]:
            yield Text(typeset(how), lead=f"{name} answered {counted(methods[method], 'instance')}")
