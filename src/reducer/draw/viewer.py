"""The replay viewer: what web/viewer.js is given to draw, and the page that holds it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from reducer.check import Replay, check_play
from reducer.check.stack import Stack, StackMover
from reducer.check.trajectory import begin, follow, spell
from reducer.draw import marks, palette
from reducer.draw.marks import Mark, Number
from reducer.draw.moment import chosen_piece, describe_game
from reducer.draw.page import pack, render
from reducer.tetris import Game, Label, Play
from reducer.text import printable

_UNGROUPED = "Numbers"


@dataclass(frozen=True)
class Viewer:
    """A game to step through in a browser or a notebook: with its `play`, or with the states `alive` of a NO.

    It opens at `piece`, as a Picture does. `numbers` are the instance's own, to show in place of the game's scaled
    ones, and `groups` are those that the play stands for. Without them, numbers are grouped by the columns they fill.
    """

    game: Game
    play: Play | None = None
    alive: Sequence[int] = ()
    piece: int | None = None
    numbers: Sequence[Number] = ()
    groups: Sequence[Sequence[Number]] = ()

    def html(self) -> str:
        """A whole page that needs no other file. Raises InputError for a piece that the play does not reach."""
        return render("viewer.html", [__package__], title=self.game.name or "Tetris game", data=pack(self.data()))

    def _repr_html_(self) -> str:
        frame = 'title="Replay" sandbox="allow-scripts" style="width: 100%; height: 760px; border: 0"'
        return f'<iframe {frame} srcdoc="{escape(self.html())}"></iframe>'

    def data(self) -> dict[str, Any]:
        """What `mountViewer` in viewer.js takes."""
        game, replay = self.game, check_play(self.game, self.play or ())
        numbers = marks.as_given(game, self.numbers)
        stretches, looks = marks.stretches(game), marks.number_marks(numbers)
        index = {label: position for position, label in enumerate(stretches)}
        caption, groups = self._groups(replay, numbers)
        return {
            "summary": describe_game(game),
            "width": game.width,
            "height": game.height,
            "limit": game.limit,
            "rows": game.rows[::-1],
            "pieces": game.pieces,
            "shapes": {letter: piece.shapes for letter, piece in game.rule_set.pieces.items()},
            "letters": {letter: _look(mark) for letter, mark in marks.letter_marks(game).items()},
            "stretches": [_stretch(label, looks.get(label)) for label in stretches],
            "groupsCaption": caption,
            "groups": [
                {"stretches": [index[label] for label in group], "sum": caption != _UNGROUPED and _sum(group, numbers)}
                for group in groups
            ],
            "steps": None if self.play is None else list(_steps(game, replay)),
            "fault": replay.fault and printable(replay.fault),
            "alive": list(self.alive),
            "start": self._start(replay),
        }

    def _start(self, replay: Replay) -> int:
        if self.play is None and self.alive:
            return len(self.alive) if self.piece is None else max(0, min(self.piece, len(self.alive)))
        return chosen_piece(self.game, replay, self.piece)

    def _groups(self, replay: Replay, numbers: dict[Label, Number]) -> tuple[str, list[list[Label]]]:
        """Columns tell equal numbers apart, so their grouping is kept wherever it is the one that was given."""

        def values(groups: list[list[Label]]) -> list[list[Number]]:
            return sorted(sorted(numbers[label] for label in group) for group in groups)

        given, placed = marks.grouped_as(self.groups, numbers), marks.sharing_columns(self.game, replay.cells)
        if given:
            return "Groups", placed if values(placed) == values(given) else given
        if len(placed) > 1:
            return "Numbers that share columns", placed
        return _UNGROUPED, [list(numbers)] if numbers else []


def _sum(group: list[Label], numbers: dict[Label, Number]) -> str:
    return str(sum(numbers[label] for label in group))


def _look(mark: Mark) -> dict[str, str]:
    return {"colour": mark.colour, "ink": palette.ink_on(mark.colour), "text": mark.text}


def _stretch(label: Label, mark: Mark | None) -> dict[str, Any]:
    return {"start": label.start, "end": label.end, "text": printable(label.text), "look": mark and _look(mark)}


def _steps(game: Game, replay: Replay) -> Iterator[tuple[object, ...]]:
    """For each piece: its moves, its position on entering and after each of them, and the rows that it fills."""
    stack = Stack(game)
    movers = {letter: StackMover(stack, game.rule_set, letter) for letter in set(game.pieces)}
    for index, cells, moves in zip(replay.pieces, replay.cells, replay.moves, strict=True):
        mover = movers[game.pieces[index]]
        if moves is None:
            rest = mover.position(cells) or (0, 0, 0)
            words, path = ["drop"], [mover.at_top(rest[0], rest[2]) or rest, rest]
        else:
            entry, parsed = begin(mover, moves)
            runs = [run for run in parsed if run[1]]
            words, path = [spell([run]) for run in runs], [entry]
            for run in runs:
                path.append(follow(mover, path[-1], [run]))
        yield words, path, stack.fix(cells)
