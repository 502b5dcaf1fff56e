"""Follow a refutation line by line. Every state is derived from the game; the file only says which to expect."""

from typing import cast

from reducer.check.moves import Board
from reducer.check.refutation.counting import hopeless
from reducer.check.refutation.first.boards import State, next_boards
from reducer.check.refutation.first.format import Boards, Header, Line, Multisets
from reducer.check.refutation.first.structure import check_structure
from reducer.check.refutation.first.wells import Choices, Window
from reducer.check.refutation.lines import Lines, Rejected, check_binding
from reducer.check.refutation.windows import DeadWindow, check_window
from reducer.system.budget import Budget
from reducer.tetris import Game


def follow_first(game: Game, lines: Lines, budget: Budget) -> None:
    """Raises Rejected unless `lines`, from the header on, prove that no play wins `game`."""
    header: Header = lines.take(Header)
    check_binding(game, {"entry": "centre", "loss": "after-clear", "hold": False} | _known(header))
    if game.variants:
        raise Rejected(f"this format has no argument for a game with {game.variants[0]}")
    proof = _Proof(game, budget, lines.alive)
    proof.begin(header)
    while lines:
        proof.follow(lines.take(cast(type[Line], Line)))
        lines.windows = len(proof.dead)
    if proof.multisets or proof.boards:
        raise Rejected(f"the refutation ends with states alive after {len(proof.alive)} pieces")


def _known(header: Header) -> dict[str, str | int | None]:
    """The format is older than the variants, so a header cannot claim one."""
    return {field: value for field, value in header.game.items() if field not in ("entry", "loss", "hold")}


class _Proof:
    """After the pieces followed so far, every winning play is in one of `multisets` or one of `boards`."""

    def __init__(self, game: Game, budget: Budget, alive: list[int]) -> None:
        self._game, self._budget = game, budget
        self._wells: Choices | None = None
        self._numbers: dict[str, int] = {}
        self.dead: set[Window] = set()
        self.alive = alive
        self.multisets: set[tuple[str, ...]] = set()
        self.boards: set[State] = set()

    def begin(self, header: Header) -> None:
        game = self._game
        if game.k == 0:
            raise Rejected("k is 0, so the empty play wins")
        if header.structure is not None:
            check_structure(game, header.structure, self._budget)
            self._wells = Choices(game, header.structure, self.dead, self._budget)
        if not hopeless(game, 0, Board.of(game), 0):
            self.boards = {(Board.of(game), 0)}

    def follow(self, line: Line) -> None:
        self._budget.check()
        if isinstance(line, DeadWindow):
            check_window(line, self._game.rule_set, set(self._need_wells().prefix), self._budget)
            self.dead.add((line.letter, line.picture, line.leaks))
            return
        played = len(self.alive)
        if not self.multisets and not self.boards:
            raise Rejected(f"no state is alive after {played} pieces, but the refutation goes on")
        self.alive.append(len(self.multisets) + len(self.boards))
        try:
            if isinstance(line, Boards) and not self.multisets:
                self.boards = next_boards(self._game, played, self.boards, line, self._wells, self._budget)
            elif isinstance(line, Multisets) and (self.multisets or played == 0):
                self._next_multisets(played, line, self._need_wells())
            else:
                raise Rejected("multisets must be listed for all of the prefix and no more, or not at all")
        except Rejected as error:
            raise Rejected(f"piece {played + 1} ({self._game.pieces[played]}): {error}") from None

    def _need_wells(self) -> Choices:
        if self._wells is None or not self._wells.prefix:
            raise Rejected("the header claims no wells")
        return self._wells

    def _next_multisets(self, played: int, line: Multisets, wells: Choices) -> None:
        """A well's moves depend on its picture alone, so the order of the wells is forgotten."""
        for state in line.states:
            self._numbers.setdefault(state, len(self._numbers))
        before = self.multisets or {tuple(wells.start)}
        self.multisets, self.boards = set(), set()
        for states in before:
            for well, _, after in wells.choices(played, states):
                multiset = tuple(sorted((*states[:well], after, *states[well + 1 :])))
                if tuple(sorted(self._numbers.get(state, -1) for state in multiset)) not in line.alive:
                    raise Rejected("it leads to a live multiset that is not listed")
                self.multisets.add(multiset)
        if self.multisets and played + 1 == len(wells.prefix):
            self.multisets, self.boards = set(), {(wells.full(), 0)}
