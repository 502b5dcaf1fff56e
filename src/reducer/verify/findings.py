"""What a hunt or a matrix found, as JSON."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from reducer.board.counts import spare_cells
from reducer.compare.result import Result, result_to_json
from reducer.counterexamples.finder import without_witnesses
from reducer.diagnosis.mismatch import diagnosis_to_dict
from reducer.system.outputs import careful
from reducer.tetris import game_to_dict, play_to_dict
from reducer.verify.hunting import Hunt
from reducer.verify.matrices import MatrixCell

SAVED = ("hunt.json", "game.json", "play.json", "furthest.json")
"""The files that `save_hunt` may write."""


def hunt_to_dict(hunt: Hunt) -> dict[str, Any]:
    """A mismatch is its result, with the rest under "hunt". Without one, the rest is the whole record."""
    rest = {
        "format": "reducer-hunt/2",
        "verdict": hunt.verdict,
        **_about(hunt.example),
        "untested": list(hunt.untested),
        "skipped": hunt.skipped,
        "theorem": hunt.theorem,
        "agreed": sum(row.agreed for row in hunt.covered),
        "covered": [asdict(row) for row in hunt.covered],
        "undecided": [
            {"target": result.target, "numbers": result.numbers, "reason": result.reason} for result in hunt.undecided
        ],
        "seconds": hunt.seconds,
    }
    if hunt.mismatch is None:
        return rest
    found = hunt.diagnosis
    map_fault = None if hunt.map_fault is None else _as_dict(hunt.map_fault)
    rest |= {"smallest": hunt.smallest, "diagnosis": found and diagnosis_to_dict(found), "map_fault": map_fault}
    rest |= {
        "ledger": [list(row) for row in found.ledger.rows] if found and found.ledger else None,
        "stuck_at": found.furthest.piece if found and found.furthest else None,
        "spare_cells": spare_cells(game) if found and (game := hunt.mismatch.tetris.game) else None,
    }
    return _as_dict(hunt.mismatch) | {"hunt": rest}


def save_hunt(hunt: Hunt, folder: str | Path) -> list[Path]:
    """Write hunt.json, which with a mismatch is an instance file too, and the mismatch's game.json and play.json.

    A game that cannot be won has no play.json, but may have the play that gets furthest.
    """
    game, play = (hunt.mismatch.tetris.game, hunt.mismatch.tetris.play) if hunt.mismatch else (None, None)
    plays = play, hunt.diagnosis.furthest.play if hunt.diagnosis and hunt.diagnosis.furthest else None
    records = hunt_to_dict(hunt), game and game_to_dict(game), *(p if p is None else play_to_dict(p) for p in plays)
    files = {Path(folder, name): record for name, record in zip(SAVED, records, strict=True)}
    outputs = careful()
    outputs.withdraw(path for path, record in files.items() if not record)
    written = [path for path, record in files.items() if record]
    for path in written:
        with outputs.writing(path) as file:
            file.write(json.dumps(files[path]).encode() + b"\n")
    return written


def cell_to_dict(cell: MatrixCell) -> dict[str, Any]:
    """Only the results that did not agree keep their game and play."""
    results = [without_witnesses(result) if result.verdict == "agree" else result for result in cell.results]
    return {
        "format": "reducer-matrix/2",
        **_about(cell.example),
        "rules": cell.example.rules or cell.column,
        "column": cell.column,
        "finding": cell.finding,
        "evidence": cell.evidence,
        "theorem": cell.theorem,
        "skipped": cell.skipped,
        "results": [_as_dict(result) for result in results],
    }


def _about(result: Result) -> dict[str, Any]:
    """The reduction and its rule set, and each other rule that is not the classic one."""
    others = [name for name in ("entry", "loss", "hold", "rotation") if getattr(result, name) != getattr(Result, name)]
    return {name: getattr(result, name) for name in ("reduction", "reconstruction", "rules", *others)}


def _as_dict(result: Result) -> dict[str, Any]:
    return dict(json.loads(result_to_json(result)))
