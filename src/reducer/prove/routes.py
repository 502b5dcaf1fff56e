"""Ways for a piece into one gadget that hold whatever is beside it."""

from collections import deque
from typing import NamedTuple

from reducer.prove.wells import Shape, Stamp
from reducer.tetris.rules import RuleSet

_SIGHT = 4
"""The rows from a pivot that one move can depend on."""

Pose = tuple[int, int, int]


class Route(NamedTuple):
    """The piece ends as `stamp` from row `y` up. `poses` has the start, and the pose after each of `moves`."""

    y: int
    stamp: Stamp
    poses: list[Pose]
    moves: str


def routes(rules: RuleSet, letter: str, width: int, well: str, sky: int) -> list[Route]:
    """A route to each resting place within the well, lowest first, with as few turns and slides as may be."""
    piece, top = rules.pieces[letter], len(well)

    def fit(pose: Pose) -> bool | None:
        """None if it depends on what is unknown."""
        known: bool | None = True
        for dx, dy in piece.shapes[pose[2]]:
            x, y = pose[0] + dx, pose[1] + dy
            if y < 0 or (y < top and 0 <= x < width and not ord(well[y]) >> x & 1):
                return False
            if y < top and x in (-1, width) and ord(well[y]) >> max(x - 1, 0) & 1:
                return False
            if y >= top + sky or not 0 <= x < width:
                known = None
        return known

    def moved(pose: Pose, move: str) -> Pose | None:
        x, y, start = pose
        end = (start + {"C": 1, "A": 3}.get(move, 0)) % 4
        slide = {"D": (0, -1), "L": (-1, 0), "R": (1, 0)}.get(move)
        for dx, dy in [slide] if slide else piece.kicks.get((start, end), ()):
            if (fits := fit((x + dx, y + dy, end))) is not False:
                return (x + dx, y + dy, end) if fits else None
        return None

    starts = [
        (x, top - min(y for _, y in shape), o) for o, shape in enumerate(piece.shapes) for x in range(-2, width + 2)
    ]
    todo: deque[tuple[Pose, Pose | None, str]] = deque((pose, None, "") for pose in starts if fit(pose))
    came: dict[Pose, tuple[Pose | None, str]] = {}
    found: dict[tuple[int, Stamp], Route] = {}
    while todo:
        pose, before, move = todo.popleft()
        if pose in came:
            continue
        came[pose] = before, move
        if rules.movement != "drop":
            todo += [(after, pose, move) for move in "LRCA" if (after := moved(pose, move))]
        if lower := moved(pose, "D"):
            todo.appendleft((lower, pose, "D"))
            continue
        cells = [(pose[0] + dx, pose[1] + dy) for dx, dy in piece.shapes[pose[2]]]
        low, high = min(y for _, y in cells), max(y for _, y in cells)
        stamp = tuple(sum(1 << x for x, y in cells if y == row) for row in range(low, high + 1))
        if high < top and (low, stamp) not in found:
            poses, moves = [pose], ""
            while before := came[poses[0]][0]:
                poses, moves = [before, *poses], came[poses[0]][1] + moves
            found[low, stamp] = Route(low, stamp, poses, moves)
    return [found[key] for key in sorted(found)]


def stretches(shape: Shape, well: str, route: Route) -> bool:
    """Whether the route stays above a long run, or crosses one in a way that can be repeated."""
    ys = [y for _, y, _ in route.poses]
    steps = {pose: step for step, pose in enumerate(route.poses)}
    for unit, long in zip(shape.units, shape.longs, strict=True):
        for low in (y for y in range(len(well)) if well.startswith(long, y)):
            high = low + len(long)
            if route.y >= high and min(ys) >= low + _SIGHT:
                return True
            if route.y + len(route.stamp) <= low:
                for (x, y, o), step in steps.items():
                    later = steps.get((x, y - len(unit), o), -1)
                    if later > step and min(ys[: later + 1]) >= low + _SIGHT and max(ys[step:]) < high - _SIGHT:
                        return True
    return False
