"""Drafts with cells to spare, and the built-ins with a hold: the smallest NO instance of each, and a hunt."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ordinary import ROOT, header, row

from reducer.reductions import load_reduction, scale_factor
from reducer.tetris import Game, game_to_dict

DRAFTS = ROOT / "examples" / "drafts"
NUMBERS, TARGET = [4, 4, 4, 4, 4, 6], 13

CHANGES: dict[str, Callable[[Game], Game]] = {
    "as it is": lambda game: game,
    "k one lower": lambda game: replace(game, k=game.k - 1),
    "k two lower": lambda game: replace(game, k=game.k - 2),
    "one more I": lambda game: replace(game, pieces=game.pieces + "I"),
    "one more O": lambda game: replace(game, pieces=game.pieces + "O"),
    "a hold": lambda game: replace(game, hold=True),
}
GAMES = {
    "capped_shaft": ["as it is"],
    "goal_one_lower": ["as it is"],
    "dhl2002": ["k one lower", "one more I", "one more O", "a hold"],
    "journal2004": ["k one lower", "k two lower", "one more I", "one more O", "a hold"],
    "temprano2015": ["one more I", "one more O", "a hold"],
    "two-pieces2024": ["a hold"],
}


def timed(*arguments: object) -> tuple[dict, str]:
    """The last record that a command prints, and the whole process's seconds, with its CPU seconds in brackets."""
    command = [sys.executable, "-m", "reducer", *map(str, arguments), "--memory", "2000", "--json"]
    start, before = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = subprocess.run(command, capture_output=True, text=True)
    wall, cpu = time.monotonic() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    if not done.stdout:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1]), f"{wall:.1f} ({cpu:.1f})"


def smallest_no(name: str) -> Game:
    draft = DRAFTS / f"{name}.py"
    reduction = load_reduction(str(draft) if draft.exists() else name)
    factor = scale_factor(reduction, NUMBERS, TARGET, "minimal")
    return reduction.reduce([factor * number for number in NUMBERS], factor * TARGET)


def decide(game: Game, timeout: float) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        path, proof = Path(folder, "game.json"), Path(folder, "game.refutation.gz")
        path.write_text(json.dumps(game_to_dict(game)))
        outcome, seconds = timed("search", path, "--timeout", timeout, "--certificate", proof)
        checked = ""
        if outcome["answer"] == "no":
            ruling, checked = timed("check", path, proof)
            if not ruling["proves"]:
                sys.exit(f"the refutation was rejected: {ruling}")
        return [outcome["answer"], outcome["method"], seconds, checked]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=(*GAMES, "hunt"), action="append")
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each game; the hunt gets twice as many")
    arguments = parser.parse_args()
    chosen = arguments.only or [*GAMES, "hunt"]
    if names := [name for name in GAMES if name in chosen]:
        header("`13: 4 4 4 4 4 6` under", "Answer", "Engine", "Seconds (CPU)", "Refutation checked, seconds (CPU)")
    for name in names:
        for change in GAMES[name]:
            row(f"`{name}`, {change}", *decide(CHANGES[change](smallest_no(name)), arguments.timeout))
    if "hunt" in chosen:
        header("Hunt in", "Found", "Instance", "Seconds (CPU)")
        options = "--reduction", DRAFTS / "goal_one_lower.py", "--timeout", 2 * arguments.timeout
        found, seconds = timed("hunt", *options)
        row("`goal_one_lower`", found.get("kind") or "nothing", found.get("name", ""), seconds)


if __name__ == "__main__":
    main()
