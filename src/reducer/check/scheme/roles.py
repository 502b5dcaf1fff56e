"""Groups give a win: the queue is dealt out to the gadgets, and each can place what it is dealt."""

from collections.abc import Sequence
from typing import NamedTuple

from reducer.check.board import Cells
from reducer.check.ruling import Rejected
from reducer.check.scheme.counts import equal, never_below
from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import Complete, Role
from reducer.check.scheme.heights import Heights, WellRows, area, fill, read_rows, spell_rows
from reducer.check.scheme.setting import asks_survival, in_every_row, rows_asked
from reducer.check.scheme.stretches import Steps
from reducer.check.scheme.trajectories import Sky
from reducer.errors import InputError
from reducer.schemes import Affine, Part, Scheme
from reducer.schemes.affine import parse_affine
from reducer.schemes.lots import Lot, lots
from reducer.schemes.sizes import is_natural
from reducer.system.budget import Budget
from reducer.tetris.rules import RuleSet

_MOST = 16


class Played(NamedTuple):
    """One placement that was followed. It is `general` if it serves every taller well too."""

    step: int
    letter: str
    well: WellRows
    cells: Cells
    moves: str
    general: bool


def check_goal(scheme: Scheme) -> None:
    """A play wins if it fixes the whole queue within the gadgets' rows and, unless it need only survive, clears all."""
    if scheme.limit is not None and not never_below(scheme, scheme.limit - scheme.height):
        raise Unproved("the goal", f"the limit of {scheme.limit} is not always above the gadgets")
    if not asks_survival(scheme) and not never_below(scheme, scheme.height - rows_asked(scheme)):
        raise Unproved("the goal", f"it may need more than the {scheme.height} rows of the gadgets")


def check_complete(scheme: Scheme, rules: RuleSet, complete: Complete, budget: Budget) -> list[list[Played]]:
    """The placements of each role."""
    check_goal(scheme)
    sky, queue, roles = Sky(scheme, rules), lots(scheme, complete.whole), complete.roles
    if not roles or any(role.gadget >= len(scheme.gadgets) or len(role.shares) != len(queue) for role in roles):
        raise Unproved("the deal", "the roles do not match the gadgets and the lots of the scheme")
    copies = [_natural(scheme, role.copies) for role in roles]
    shares = [[_natural(scheme, share) for share in role.shares] for role in roles]
    _check_deal(scheme, queue, roles, copies, shares)
    return [
        _check_role(scheme, sky, role, _dealt(queue, shares[index]), complete.cutoff, index == len(roles) - 1, budget)
        for index, role in enumerate(roles)
    ]


def _natural(scheme: Scheme, text: str) -> Affine:
    try:
        count = parse_affine(text)
    except InputError as error:
        raise Unproved("the deal", f"the count {text!r} {error}") from None
    if count.a or not is_natural(count, scheme.target_multiple):
        raise Unproved("the deal", f"{count} is not a whole number at every size")
    return count


def _check_deal(
    scheme: Scheme, queue: Sequence[Lot], roles: Sequence[Role], copies: list[Affine], shares: list[list[Affine]]
) -> None:
    for index, gadget in enumerate(scheme.gadgets):
        if sum((n for n, role in zip(copies, roles, strict=True) if role.gadget == index), Affine()) != gadget.copies:
            raise Unproved("the deal", f"the roles of the {gadget.name} do not add up to its {gadget.copies} copies")
    for index, lot in enumerate(queue):
        if not equal([(n, share[index]) for n, share in zip(copies, shares, strict=True)], [(lot.times, Affine(1))]):
            raise Unproved("the deal", f"the shares of {lot.name} do not add up to {lot.times}")
        allowed = [share[index] in (Affine(), Affine(3)) for share in shares[:-1]]
        if lot.numbered and not (all(allowed) and shares[-1][index] == Affine()):
            raise Unproved("the deal", "a gadget takes numbers that are not one group")
    # The last role is played as if its full rows went, which a gadget that stays empty would prevent.
    no_row_clears = asks_survival(scheme) and set(shares[-1]) == {Affine()}
    for role, share in zip(roles, shares, strict=True):
        gadget = scheme.gadgets[role.gadget]
        stays_empty = no_row_clears and set(share) == {Affine()}
        if not stays_empty and not equal(
            zip(share, (lot.mean_cells for lot in queue), strict=True), [(gadget.gaps, Affine(1))]
        ):
            raise Unproved("the deal", f"a {gadget.name} is not dealt as many cells as it has gaps")
    used = [[index for index, count in enumerate(share) if count != Affine()] for share in shares]
    last = scheme.gadgets[roles[-1].gadget]
    if copies[-1] != Affine(1) or not in_every_row(scheme, last, "."):
        raise Unproved("the deal", "the last role is not one gadget with a gap in every row")
    if any(index > min(used[-1], default=len(queue)) for indices in used[:-1] for index in indices):
        raise Unproved("the deal", f"the {last.name} takes a piece before the other gadgets are full")


def _dealt(queue: Sequence[Lot], shares: list[Affine]) -> list[Part]:
    """The pieces that one gadget takes, in order."""
    parts: list[Part] = []
    for lot, share in zip(queue, shares, strict=True):
        if share.constant and share.one <= _MOST:
            parts += lot.parts * int(share.one)
        elif len(lot.parts) == 1 and lot.parts[0].times.constant:
            parts.append(Part(lot.parts[0].items, share * lot.parts[0].times.one))
        else:
            raise Unproved("the deal", f"a gadget takes {share} of {lot.name}, which has several parts")
    return parts


def _check_role(
    scheme: Scheme, sky: Sky, role: Role, parts: list[Part], cutoff: int, clears: bool, budget: Budget
) -> list[Played]:
    """The gadget always has four gaps for each piece still to come. With any other number it needs no move."""
    if not parts:
        return []
    heights = Heights(scheme, scheme.gadgets[role.gadget], role.outline, cutoff)
    steps, played = Steps(scheme, parts, role.counts), []
    moves = {(move.step, read_rows(move.rows, heights.width)): move for move in role.moves}
    todo = [(step, state) for step in steps.first for state in sorted(heights.starts)]
    seen = set(todo)
    for step, well in todo:
        while step < steps.end and area(well) <= 4 * steps.most[step]:
            budget.check()
            letter, taller = steps.letters[step], heights.taller(well)
            place = f"step {step} in the {heights.name}, on {spell_rows(well)}"
            if len(taller) > 1:
                raise Unproved("the plays", f"{place}: more than one run may be long")
            if area(well) >= 4 * steps.fewest[step]:
                if (step, well) not in moves:
                    raise Unproved("the plays", f"{place}: there is no move for the {letter}")
                try:
                    path, cells = sky.follow(well, heights.width, letter, moves[step, well])
                except Rejected as fault:
                    raise Unproved("the plays", f"{place}: {fault}") from None
                after = tuple(row for row in fill(well, cells) if "." in row or not clears)
                if scheme.objective == "tetrises" and len(well) - len(after) not in (0, 4):
                    raise Unproved("the plays", f"{place}: the {letter} clears rows, but not four")
                new = {(following, heights.state(after)) for following in steps.next[step]} - seen
                todo += sorted(new)
                seen |= new
                general = sky.serves_taller(heights, well, letter, path, cells)
                played.append(Played(step, letter, well, cells, moves[step, well].moves, general))
                if general:
                    break
            if not taller:
                break
            (well,) = taller
    return played
