"""What a replay has to tell beyond its moves: whether it wins and, for a mismatch, the piece that decides and why."""

from dataclasses import dataclass, replace
from typing import Literal

from reducer.check import Replay, check_play
from reducer.diagnosis.cheat import find_cheat
from reducer.diagnosis.ledger import Ledger
from reducer.diagnosis.obstacle import find_obstacle
from reducer.system.budget import Budget
from reducer.system.text import clip, printable
from reducer.tetris import Cell, Game, Play

StoryKind = Literal["no", "settled", "no-became-yes", "bad-backward-map", "yes-became-no", "unexplained"]
"""A game that the search refuted, a YES that the forward map won, or a mismatch.

The last is a YES that became a NO, whose cause is not to be looked for, since that can take seconds.
"""

MAX_DIAGNOSED = 200_000
"""In pieces."""

_OBSTACLE_SECONDS = 60.0
_LONGEST_FACT = 600
_UNDIAGNOSED = f"The cause is not looked for in a game of more than {MAX_DIAGNOSED:,} pieces."


@dataclass(frozen=True)
class Story:
    """`play` is the one to show, and the first of the `facts` decides. `piece` and `cell` are where that shows."""

    play: Play | None
    replay: Replay
    claim: str | None = None
    bad: bool = False
    facts: tuple[str, ...] = ()
    piece: int | None = None
    cell: Cell | None = None
    ledger: Ledger | None = None


def tell(game: Game, play: Play | None, finding: StoryKind | None, reason: str | None = None) -> Story:
    """The `reason` for a mismatch comes first among the facts, unless the two answers differ, which says it all."""
    story = _told(game, play, finding)
    if reason is None or finding in ("no-became-yes", "yes-became-no", "unexplained"):
        return story
    return replace(story, bad=True, facts=(_plain(f"{reason[:1].upper()}{reason[1:].rstrip('.')}."), *story.facts))


def _told(game: Game, play: Play | None, finding: StoryKind | None) -> Story:
    """No play is said to win on the word of `finding`: the checker replays it here."""
    if play is None and finding in ("yes-became-no", "unexplained"):
        return _obstacle(game, finding == "yes-became-no")
    replay = check_play(game, play or ())
    if play is None:
        return Story(None, replay, "The search found that no play wins." if finding == "no" else None)
    if replay.fault:
        return Story(play, replay, f"This play does not win: {printable(replay.fault)}.", bad=True)
    if finding == "no-became-yes":
        cheat = _cheat(game, play, replay, "This play cheats: the instance is a NO, so no play should win.")
        return replace(cheat, facts=cheat.facts or ("No single piece stands out.",))
    if finding == "bad-backward-map":
        return _cheat(game, play, replay, "This play wins, but the reduction's backward map reads no groups from it.")
    claim = "The checker replayed this play, and it wins."
    if finding == "settled":
        claim += " It was not found blind: the search gave up, and the reduction's forward map supplied it."
    return Story(play, replay, claim)


def _cheat(game: Game, play: Play, replay: Replay, claim: str) -> Story:
    if len(game.pieces) > MAX_DIAGNOSED:
        return Story(play, replay, claim, True, (_UNDIAGNOSED,))
    cheat = find_cheat(game, replay)
    facts = tuple(_plain(fact.text) for fact in cheat.facts)
    return Story(play, replay, claim, True, facts, cheat.piece, ledger=cheat.ledger)


def _obstacle(game: Game, looked_for: bool) -> Story:
    bare = Story(None, check_play(game, ()), "No play wins, although the instance is a YES.", bad=True)
    if len(game.pieces) > MAX_DIAGNOSED:
        return replace(bare, facts=(_UNDIAGNOSED,))
    if not looked_for:
        return replace(bare, facts=("To find the cause, give this result's folder and --name to reducer show.",))
    clock = Budget()
    obstacle = find_obstacle(game, timeout=_OBSTACLE_SECONDS)
    if obstacle.furthest and clock.elapsed >= _OBSTACLE_SECONDS:  # it stops where time ran out, not at a cause
        return replace(bare, facts=(f"Every count adds up, and no cause was found in {_OBSTACLE_SECONDS:g} seconds.",))
    facts = tuple(_plain(fact.text) for fact in obstacle.facts) or ("Every count adds up, and no cause was found.",)
    if (furthest := obstacle.furthest) is None:
        return replace(bare, facts=facts)
    play = furthest.play
    return Story(play, check_play(game, play), bare.claim, True, facts, len(play) or None, furthest.cell)


def _plain(text: str) -> str:
    return printable(clip(text, _LONGEST_FACT))
