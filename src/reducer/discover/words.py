"""From a floor and the graph of its words to a design: the block, the test that it stays whole, and the closer."""

import contextlib
import heapq
import itertools
from functools import cache

from reducer.check.scheme.faults import Unproved
from reducer.discover.designs import Design
from reducer.discover.skylines import Skyline, Skylines, WordGraph
from reducer.prove.invariant import WellStates, find_lemma
from reducer.prove.loops import Looped
from reducer.schemes import Affine, Part
from reducer.system.budget import Budget

_MOST_LOOPS, _MOST_BLOCKS, _MOST_TURNS, _MOST_CASES, _MOST_CLOSINGS = 30, 6, 6, 20_000, 3_000


def design_of(skylines: Skylines, floor: Skyline, graph: WordGraph) -> Design | None:
    """With the shortest block that stays whole in whatever states earlier blocks leave the other buckets."""
    for block in _blocks(graph, skylines.letters)[:_MOST_BLOCKS]:
        with contextlib.suppress(Unproved):
            _check_whole(_EndlessStates(skylines, floor), *block)
            block, rows = _played(skylines, floor, *block), skylines.picture(floor)
            phase, closer = (floor[-1] + len(rows)) % len(skylines.wall), _closer(skylines, floor)
            wall = skylines.wall[phase:] + skylines.wall[:phase]
            return None if closer is None else Design(rows, wall, *block, closer).spaced()
    return None


def _blocks(graph: WordGraph, letters: str) -> list[tuple[str, str, str]]:
    """A path to a node, a cycle there, and a path on to an end. Ends with few cases come first, then short words."""

    def paths(start: int) -> dict[int, str]:
        found, todo = dict[int, str](), [(start, "")]
        for node, word in todo:
            for letter, later in zip(letters, graph[node], strict=False):
                if later and later not in found:
                    found[later] = word + letter
                    todo.append((later, word + letter))
        return found

    cycles = ((node, word, on) for node, word in paths(0).items() if node in (on := paths(node)))
    ranked = sorted(
        (graph[end][-1], len(initiator + on[node] + on[end]), end, initiator.removesuffix(on[node]), on[node], on[end])
        for node, initiator, on in itertools.islice(cycles, _MOST_LOOPS)
        for end in on
        if graph[end][-1]
    )
    best: dict[tuple[int, int], tuple[str, str, str]] = {}
    for _, _, end, initiator, filler, terminator in ranked:
        best.setdefault((end, len(filler)), (initiator, filler, terminator))
    return list(best.values())


class _EndlessStates(WellStates):
    """The prover's states of one bucket, numbered from the floor's 0, with the kernel's quick steps."""

    def __init__(self, skylines: Skylines, floor: Skyline) -> None:
        self._skylines, self._met, self.budget = skylines, {floor: 0}, _Counted(skylines)
        self.after, self.through = cache(self._after), cache(self._through)

    def _after(self, number: int, letter: str) -> list[int]:
        self.budget.check()
        if (later := self._skylines.after(list(self._met)[number], letter)) is None:
            raise Unproved("the gadget lemma", "a bucket grows too rough")
        return [self._met.setdefault(each, len(self._met)) for each in later]


class _Counted(Budget):
    """Counts cases as work, and gives up after a fixed number of them."""

    def __init__(self, skylines: Skylines) -> None:
        super().__init__()
        self._skylines, self._cases = skylines, itertools.count()

    def check(self, grace: float = 0.0) -> None:
        self._skylines.charge(200)
        if next(self._cases) > _MOST_CASES:
            raise Unproved("the gadget lemma", "there are too many cases")


def _check_whole(states: WellStates, initiator: str, filler: str, terminator: str) -> None:
    """Raises Unproved if a block can be split between buckets."""
    words = (initiator, Affine(1)), (filler, Affine(a=1)), (terminator, Affine(1))
    block = Looped([Part(tuple(word), times) for word, times in words], 1)
    if any(states.after(end, terminator[-1]) for end in states.through(0, block)):  # the usual way, and quick to see
        raise Unproved("the gadget lemma", "the last piece of a block can go where an earlier block ended")
    find_lemma(states, "block", block, [0])


def _played(skylines: Skylines, floor: Skyline, initiator: str, filler: str, terminator: str) -> tuple[str, str, str]:
    """The block with a loop that one bucket can follow. Raises Unproved.

    The filler brings back a set of cases, but it may take some turns to bring back any one of them.
    """

    played = cache(skylines.played)

    def after(start: Skyline, word: str) -> set[Skyline]:
        reached = {start}
        for letter in word:
            reached = {later for each in reached for later in played(each, letter)}
        return reached

    for times, before, behind in itertools.product(range(1, _MOST_TURNS + 1), range(2), range(_MOST_TURNS)):
        block = initiator + before * filler, times * filler, behind * filler + terminator
        if any(each in after(each, block[1]) and floor in after(each, block[2]) for each in after(floor, block[0])):
            return block
    raise Unproved("the plays", "no bucket follows the loop")


def _closer(skylines: Skylines, floor: Skyline) -> str | None:
    """The shortest word that makes the floor flat. A skyline needs at least the gaps below its top to be filled."""
    todo, seen = [(0, "", floor)], {floor}
    while todo and len(seen) < _MOST_CLOSINGS:
        _, word, skyline = heapq.heappop(todo)
        if not skylines.picture(skyline):
            return word
        for letter in skylines.letters:
            for later in skylines.played(skyline, letter):
                if later not in seen:
                    seen.add(later)
                    cells = 4 * len(word) + "".join(skylines.picture(later)).count(".")
                    heapq.heappush(todo, (cells, word + letter, later))
    return None
