"""The replay viewer: what web/viewer.js is given to draw, and the page that holds it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from typing import Any

from reducer.diagnosis.labels import tidy_labels
from reducer.diagnosis.ledger import Ledger, table
from reducer.draw import marks, palette
from reducer.draw.causes import ledger_lines
from reducer.draw.marks import Mark
from reducer.draw.moment import chosen_piece, describe_game
from reducer.draw.page import pack, render
from reducer.draw.picture import Picture
from reducer.draw.steps import MAX_STEPS, steps_data, window
from reducer.draw.story import Story, StoryKind, tell
from reducer.partition.numbers import Number
from reducer.search.wells.multisets import MOST_COUNTED
from reducer.system.text import counted, printable
from reducer.tetris import Game, Label, Play

_UNGROUPED = "Numbers"


@dataclass(frozen=True)
class Viewer:
    """A game to step through in a browser or a notebook: with its `play`, or with the states `alive` of a NO.

    It opens at `piece`, as a Picture does. `numbers` are the instance's own, to show in place of the game's scaled
    ones, and `groups` are those that the play stands for. Without them, numbers are grouped by the columns they fill.
    If the `finding` is a mismatch, the viewer gives its cause and opens at the piece that decides it.
    `reason` is what the verdict on a mismatch said.
    """

    game: Game
    play: Play | None = None
    alive: Sequence[int] = ()
    piece: int | None = None
    numbers: Sequence[Number] = ()
    groups: Sequence[Sequence[Number]] = ()
    finding: StoryKind | None = None
    reason: str | None = None

    def html(self) -> str:
        """A whole page that needs no other file. Raises InputError for a piece that the play does not reach."""
        return render("viewer.html", [__package__], title=self.game.name or "Tetris game", data=pack(self.data()))

    def _repr_html_(self) -> str:
        frame = 'title="Replay" sandbox="allow-scripts" style="width: 100%; height: 760px; border: 0"'
        return f'<iframe {frame} srcdoc="{escape(self.html())}"></iframe>'

    def picture(self, rows: range | None = None, fold: int | None = None) -> Picture:
        """The moment at which the viewer opens."""
        story = self._story
        piece = None if self._alive else self._piece
        return Picture(self._game, story.play, piece, rows, fold, _story=story)

    def lines(self) -> Iterator[str]:
        """What there is to say under the picture in a terminal."""
        story, alive = self._story, self._alive
        if alive:
            yield f"the search found no win: at most {counted(max(alive), 'state')}, none after piece {len(alive):,}"
        elif (self.finding or self.reason) and story.claim:
            yield from (
                story.claim,
                *story.facts,
                *self._scaling(),
                *(ledger_lines(story.ledger) if story.ledger else ()),
            )

    def data(self) -> dict[str, Any]:
        """What `mountViewer` in viewer.js takes."""
        game, story, alive, numbers = self._game, self._story, self._alive, self._numbers
        stretches, looks = tidy_labels(game), marks.block_marks(numbers, lettered=story.ledger is not None)
        index = {label: position for position, label in enumerate(stretches)}
        caption, groups = (_UNGROUPED, []) if story.ledger else self._groups()
        start = self._start()
        entries = window(story.replay, start)
        return steps_data(game, story.play, story.replay, entries) | {
            "summary": describe_game(game),
            "width": game.width,
            "height": game.height,
            "limit": game.limit,
            "hold": game.hold,
            "length": len(game.pieces),
            "pieces": game.pieces[: max(MAX_STEPS, len(alive))],
            "shapes": {letter: piece.shapes for letter, piece in game.rule_set.pieces.items()},
            "letters": {letter: _look(mark) for letter, mark in marks.letter_marks(game).items()},
            "stretches": [_stretch(label, looks.get(label)) for label in stretches],
            "groupsCaption": caption,
            "groups": [
                {"stretches": [index[label] for label in group], "sum": caption != _UNGROUPED and _sum(group, numbers)}
                for group in groups
            ],
            "claim": story.claim
            and " ".join([story.claim, *self._uncharted(), *_left_out(entries, len(story.replay.cells))]),
            "bad": story.bad,
            "facts": story.facts,
            "notes": [*self._scaling()],
            "decisive": story.piece and {"piece": story.piece, "word": "the cheat" if self.play else "stuck"},
            "cell": story.cell,
            "ledger": story.ledger and _ledger(story.ledger, index),
            "alive": list(alive),
            "start": start,
        }

    @cached_property
    def _game(self) -> Game:
        return marks.renumbered(self.game, self.numbers)

    @cached_property
    def _story(self) -> Story:
        return tell(self._game, self.play, self.finding or ("no" if self.alive else None), self.reason)

    @cached_property
    def _numbers(self) -> dict[Label, Number]:
        """A cause is told in the numbers that the game has, so then the pieces bear those."""
        return marks.as_given(self._game, () if self._story.facts else self.numbers)

    @property
    def _alive(self) -> Sequence[int]:
        """In a mismatch, the piece at which the search foresaw the end would only distract from the cause."""
        return () if self._story.play is not None or self._story.facts else self.alive

    @property
    def _piece(self) -> int | None:
        return self._story.piece if self.piece is None else self.piece

    def _start(self) -> int:
        if alive := self._alive:
            return len(alive) if self.piece is None else max(0, min(self.piece, len(alive)))
        return chosen_piece(self._game, self._story.replay, self._piece)

    def _uncharted(self) -> Iterator[str]:
        if self.finding == "no" and not self.alive:
            long = len(self.game.pieces) > MOST_COUNTED
            where = f"in a queue of more than {MOST_COUNTED:,} pieces" if long else "in this game"
            yield f"There is no chart, since the search did not count the states alive after each piece {where}."

    def _scaling(self) -> Iterator[str]:
        shown, built = sorted(self._numbers.values()), sorted(marks.blocks(self.game).values())
        if shown != built:
            yield f"The numbers are shown as you gave them. The game was built with {built[-1]} for {shown[-1]}."
        elif self.numbers and shown and shown != sorted(self.numbers):
            yield "The numbers are those that the game was built with, after the instance was scaled."

    def _groups(self) -> tuple[str, list[list[Label]]]:
        """Columns tell equal numbers apart, so their grouping is kept wherever it is the one that was given."""
        numbers = self._numbers

        def values(groups: list[list[Label]]) -> list[list[Number]]:
            return sorted(sorted(numbers[label] for label in group) for group in groups)

        placed = marks.sharing_columns(self._game, self._story.replay) if self.play else []
        if given := marks.grouped_as(self.groups, numbers):
            return "Groups", placed if values(placed) == values(given) else given
        if len(placed) > 1:
            return "Numbers that share columns", placed
        return _UNGROUPED, [list(numbers)] if numbers else []


def _left_out(entries: range, total: int) -> Iterator[str]:
    if len(entries) < total:
        yield (
            f"This page holds pieces {entries.start + 1:,} to {entries.stop:,} of the {total:,} that were replayed. "
            "Any earlier ones are drawn in grey. For others, give --piece N to reducer show."
        )


def _ledger(ledger: Ledger, index: dict[Label, int]) -> dict[str, Any]:
    *_, (_, target, *totals, _) = table(ledger)
    buckets = zip(ledger.layout.buckets, totals, ledger.totals, strict=True)
    return {
        "target": target,
        "buckets": [
            {"name": bucket.name, "span": bucket.bounds[:2], "total": text, "wrong": total != ledger.target}
            for bucket, text, total in buckets
        ],
        "rows": [
            {"stretch": index[block], "pieces": row} for block, row in zip(ledger.blocks, ledger.rows, strict=True)
        ],
        "early": len(ledger.early),
        "givenUp": len(ledger.given_up),
    }


def _sum(group: list[Label], numbers: dict[Label, Number]) -> str:
    return str(sum(numbers[label] for label in group))


def _look(mark: Mark) -> dict[str, str]:
    return {"colour": mark.colour, "ink": palette.ink_on(mark.colour), "text": mark.text}


def _stretch(label: Label, mark: Mark | None) -> dict[str, Any]:
    return {"start": label.start, "end": label.end, "text": printable(label.text), "look": mark and _look(mark)}
