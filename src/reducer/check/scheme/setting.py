"""What both halves of a proof assume about the rules and the board, and the theorem in words."""

from collections.abc import Callable
from fractions import Fraction
from typing import get_args

from reducer.check.granted import can_jump
from reducer.check.scheme.counts import equal, never_below
from reducer.check.scheme.faults import Unproved
from reducer.schemes import Affine, Gadget, Scheme
from reducer.schemes.lots import lots
from reducer.schemes.scheme import length
from reducer.schemes.sizes import is_natural
from reducer.tetris.game import Loss
from reducer.tetris.rules import RULES, Entry, RuleSet

GOALS = {"rows": "clear {} rows", "tetrises": "clear four rows at once {} times", "pieces": "fix {} pieces"}


def rows_of(gadget: Gadget) -> list[str]:
    return [row for part in gadget.parts for row in part.items]


def in_every_row(scheme: Scheme, gadget: Gadget, mark: str) -> bool:
    """Whether the gadget is there at every size, and has a cell of this kind in each row."""
    return never_below(scheme, gadget.copies, 1) and all(mark in row for row in rows_of(gadget))


def check_setting(scheme: Scheme) -> RuleSet:
    """The rule set with the entry at the centre. Entering anywhere adds plays, but none that granted moves lack."""
    _check_form(scheme)
    if scheme.rotation is not None or can_jump(RULES[scheme.rules]):
        raise Unproved("the rules", "the argument covers the built-in rule sets only")
    if scheme.hold:
        raise Unproved("the rules", "the argument does not cover a hold, which changes the order of the queue")
    if [bool(section.parts) for section in scheme.queue if section.copies is None] != [True]:
        raise Unproved("the queue", "the argument needs exactly one section of pieces with each_number")
    if not (never_below(scheme, scheme.height, 1) and never_below(scheme, scheme.headroom, 1)):
        raise Unproved("the board", "at some size it has no rows, or no headroom")
    if not any(in_every_row(scheme, gadget, "#") for gadget in scheme.gadgets):
        raise Unproved("the board", "no gadget has a filled cell in every row")
    _check_walls(scheme)
    return RULES[scheme.rules]


def _check_form(scheme: Scheme) -> None:
    """The reader has seen to all this, but a scheme can also be made or changed in Python."""
    if scheme.entry not in get_args(Entry) or scheme.loss not in get_args(Loss) or scheme.target_multiple < 1:
        raise Unproved("the scheme", "its entry, loss or target_multiple is none that a game can have")
    plain = [scheme.headroom, scheme.k, scheme.limit, *(gadget.copies for gadget in scheme.gadgets)]
    plain += [section.copies for section in scheme.queue]
    plain += [part.times for gadget in scheme.gadgets for part in gadget.parts]
    plain += [part.times for section in scheme.queue if section.copies is not None for part in section.parts]
    for count in filter(None, [*plain, *(part.times for section in scheme.queue for part in section.parts)]):
        if not is_natural(count, scheme.target_multiple) or (count.a and count in plain):
            raise Unproved("the scheme", f"the count {count} is not a whole number at every size")
    for gadget in scheme.gadgets:
        rows = rows_of(gadget)
        if len(set(map(len, rows))) != 1 or "".join(rows).strip("#.") or length(gadget.parts) != scheme.height:
            raise Unproved("the scheme", f"the {gadget.name} is not a picture with {scheme.height} rows of one width")


def _check_walls(scheme: Scheme) -> None:
    """No empty cell of one gadget lies beside one of the next, whichever gadgets have no copies at some size."""
    for index, left in enumerate(scheme.gadgets):
        twice = not never_below(scheme, Affine(1) - left.copies)
        if twice and any(row[0] == row[-1] == "." for row in rows_of(left)):
            raise Unproved("the board", f"no wall parts one {left.name} from the next")
        for right in scheme.gadgets[index + 1 :]:
            if any(row[-1] == "." for row in rows_of(left)) and any(row[0] == "." for row in rows_of(right)):
                raise Unproved("the board", f"no whole wall parts the {left.name} from the {right.name}")
            if never_below(scheme, right.copies, 1):
                break


def rows_asked(scheme: Scheme) -> Affine:
    """A win clears at least so many rows. To clear them wins, if for tetrises they go four at a time."""
    if scheme.objective == "rows":
        return scheme.height if scheme.k is None else scheme.k
    if scheme.objective == "tetrises" and scheme.k is not None:
        return scheme.k * 4
    if scheme.objective == "tetrises" and is_natural(scheme.height * Fraction(1, 4), scheme.target_multiple):
        return scheme.height
    if scheme.objective == "empty" and scheme.k in (None, Affine(1)):
        return scheme.height
    raise Unproved("the goal", f"the argument does not cover this goal under the objective {scheme.objective}")


def asks_survival(scheme: Scheme) -> bool:
    """Whether a win is to fix every piece of the queue."""
    queue = [(lot.times, lot.mean_cells) for lot in lots(scheme)]
    return scheme.objective == "pieces" and (scheme.k is None or equal(queue, [(scheme.k, Affine(4))]))


def game_in_words(scheme: Scheme, spell: Callable[[Affine], str] = str) -> str:
    """Such as "under srs, the player can clear all 6*T + 22 rows"."""
    rules = f"under {scheme.rules}" + " with entry anywhere" * (scheme.entry != "centre") + " with a hold" * scheme.hold
    if scheme.objective == "empty":
        goal = "empty the board" + ("" if scheme.k in (None, Affine(1)) else f" {spell(scheme.k or Affine())} times")
    elif scheme.k is not None:
        goal = GOALS[scheme.objective].format(spell(scheme.k))
    else:
        rows, fours = spell(scheme.height), spell(scheme.height * Fraction(1, 4))
        all_of = {"rows": f"all {rows}", "tetrises": fours, "pieces": "all the"}
        goal = GOALS[scheme.objective].format(all_of[scheme.objective])
    limit = "" if scheme.limit is None else f" within a limit of {spell(scheme.limit)} rows (judged {scheme.loss})"
    return f"{rules}, the player can {goal}{limit}"


def theorem(scheme: Scheme, link: str) -> str:
    multiple = f" that is a multiple of {scheme.target_multiple}" if scheme.target_multiple > 1 else ""
    return (
        f"In the game that {scheme.name} builds, for every s >= 1, every T{multiple}, and all 3s "
        f"{'distinct ' * scheme.distinct}whole numbers with T/4 < a < T/2 that sum to sT, in any order: "
        f"{game_in_words(scheme)} {link} the numbers can be split into s triples that each sum to T."
    )
