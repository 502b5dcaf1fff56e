"""Follow a refutation line by line. Every state is derived from the game; the file only says which to expect."""

from dataclasses import dataclass

from reducer.budget import Budget
from reducer.check.moves import Board
from reducer.check.refutation.boards import State, next_boards
from reducer.check.refutation.counting import hopeless
from reducer.check.refutation.format import Boards, DeadWindow, Header, Line, Multisets, Rejected, binding, read
from reducer.check.refutation.structure import check_structure
from reducer.check.refutation.wells import Wells, Window
from reducer.check.refutation.windows import check_window
from reducer.tetris import Game


@dataclass(frozen=True)
class Ruling:
    """What became of a refutation. `fault` names the first step that fails.

    `alive[i]` counts the states alive after i pieces, as far as the check came, and `windows` the dead windows.
    """

    fault: str | None
    alive: tuple[int, ...] = ()
    windows: int = 0

    @property
    def proves(self) -> bool:
        return self.fault is None


def judge(game: Game, data: bytes, budget: Budget) -> Ruling:
    """Whether the refutation `data` proves that no play wins `game`. Raises InputError and OutOfBudget."""
    header, lines = read(data)
    proof, number, fault = _Proof(game, budget), 1, None
    try:
        proof.begin(header)
        for number, line in lines:  # noqa: B007 (the number goes into the fault)
            proof.follow(line)
        if proof.multisets or proof.boards:
            raise Rejected(f"the refutation ends with states alive after {len(proof.alive)} pieces")
    except Rejected as error:
        fault = f"line {number}: {error}"
    return Ruling(fault, tuple(proof.alive), len(proof.dead))


class _Proof:
    """After the pieces followed so far, every winning play is in one of `multisets` or one of `boards`."""

    def __init__(self, game: Game, budget: Budget) -> None:
        self._game, self._budget = game, budget
        self._wells: Wells | None = None
        self._numbers: dict[str, int] = {}
        self.dead: set[Window] = set()
        self.alive: list[int] = []
        self.multisets: set[tuple[str, ...]] = set()
        self.boards: set[State] = set()

    def begin(self, header: Header) -> None:
        game = self._game
        for field, value in binding(game).items():
            if (stated := header.game.get(field)) != value:
                other = f"another {field}" if field in ("board", "queue") else f"{field} {stated!r:.40}, not {value!r}"
                raise Rejected(f"the binding: it was written for a game with {other}")
        if game.k == 0:
            raise Rejected("k is 0, so the empty play wins")
        if header.structure is not None:
            check_structure(game, header.structure, self._budget)
            self._wells = Wells(game, header.structure, self.dead, self._budget)
        if not hopeless(game, 0, Board.of(game), 0):
            self.boards = {(Board.of(game), 0)}

    def follow(self, line: Line) -> None:
        self._budget.check()
        if isinstance(line, DeadWindow):
            check_window(line, self._game.rules, set(self._need_wells().prefix), self._budget)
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

    def _need_wells(self) -> Wells:
        if self._wells is None or not self._wells.prefix:
            raise Rejected("the header claims no wells")
        return self._wells

    def _next_multisets(self, played: int, line: Multisets, wells: Wells) -> None:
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
