"""What a hunt or a matrix found, as JSON."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from reducer.experiments.hunting import Hunt
from reducer.experiments.matrices import Entry
from reducer.tetris import game_to_dict, play_to_dict
from reducer.verify.result import Result, result_to_json

HUNT_FORMAT = "reducer-hunt/1"
MATRIX_FORMAT = "reducer-matrix/1"


def hunt_to_dict(hunt: Hunt) -> dict[str, Any]:
    """A mismatch is its result, with the rest under "hunt". Without one, the rest is the whole record."""
    rest = {
        "format": HUNT_FORMAT,
        "verdict": hunt.verdict,
        "reduction": hunt.reduction,
        "reconstruction": hunt.reconstruction,
        "rules": hunt.rules,
        "agreed": sum(row.agreed for row in hunt.covered),
        "covered": [asdict(row) for row in hunt.covered],
        "undecided": [
            {"target": result.target, "numbers": result.numbers, "reason": result.reason} for result in hunt.undecided
        ],
        "seconds": hunt.seconds,
    }
    if hunt.mismatch is None:
        return rest
    diagnosis = None if hunt.diagnosis is None else asdict(hunt.diagnosis)
    map_fault = None if hunt.map_fault is None else _as_dict(hunt.map_fault)
    rest |= {"smallest": hunt.smallest, "diagnosis": diagnosis, "map_fault": map_fault}
    return _as_dict(hunt.mismatch) | {"hunt": rest}


def save_hunt(hunt: Hunt, folder: str | Path) -> list[Path]:
    """Write hunt.json, which with a mismatch is an instance file too, and the mismatch's game.json and play.json."""
    tetris = hunt.mismatch and hunt.mismatch.tetris
    records = {
        Path(folder, "hunt.json"): hunt_to_dict(hunt),
        Path(folder, "game.json"): game_to_dict(tetris.game) if tetris and tetris.game else None,
        Path(folder, "play.json"): play_to_dict(tetris.play) if tetris and tetris.play is not None else None,
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    written = {path: record for path, record in records.items() if record is not None}
    for path, record in written.items():
        path.write_text(json.dumps(record) + "\n", encoding="utf-8")
    return list(written)


def entry_to_dict(entry: Entry) -> dict[str, Any]:
    """Only the results that did not agree keep their game and play."""
    results = [
        replace(result, tetris=replace(result.tetris, game=None, play=None)) if result.verdict == "agree" else result
        for result in entry.results
    ]
    return {
        "format": MATRIX_FORMAT,
        "reduction": entry.reduction,
        "reconstruction": entry.reconstruction,
        "rules": entry.rules,
        "finding": entry.finding,
        "evidence": entry.evidence,
        "results": [_as_dict(result) for result in results],
    }


def _as_dict(result: Result) -> dict[str, Any]:
    return dict(json.loads(result_to_json(result)))
