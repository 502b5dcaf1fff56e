"""Games and instances with known answers."""

import json
from pathlib import Path

from reducer.tetris import game_from_dict

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "cases"


def records(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text().splitlines()]


def games(name):
    """(game, expected answer) for each game of "small-games", "trap-games" or "uneven-games"."""
    return [(game_from_dict(record), record["expected"]) for record in records(name)]
