"""The commands that make a report again, from the instances to the proofs."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from reducer.grundy import Comparison
from reducer.report.document import Block, Code, Text
from reducer.report.origins import Origins
from reducer.report.standing import PROOF_FILES, Standing
from reducer.report.theorem.links import PAGE
from reducer.runs.stored import Run

_MOST_COMMANDS = 50


class Recipe(NamedTuple):
    """What a run's folder tells of how it was made."""

    folder: Path
    standing: Standing
    origins: Origins


def commands(recipes: Sequence[Recipe], grundy: Comparison | None, home: Path) -> Iterator[Block]:
    """`home` is the folder that the report is about: one run's, or a study's."""
    runs = [(recipe, record) for recipe in recipes if (record := recipe.standing.run)]
    fullest: dict[tuple[str, ...], tuple[Origins, Run]] = {}  # the runs of a study share their commands
    for recipe, record in runs:
        known = fullest.setdefault(record.commands, (recipe.origins, record))
        if recipe.origins.results > known[0].results:
            fullest[record.commands] = recipe.origins, record
    making = list(dict.fromkeys(line for each in fullest.values() for line in _making(*each)))
    verifying = [line for each in fullest.values() for line in _verifying(*each)]
    proving = {recipe.folder: line for recipe, record in runs if (line := _proving(recipe.folder, record))}
    proved = [proving.pop(recipe.folder) for recipe in recipes if recipe.standing.theorem and recipe.folder in proving]
    folders = [str(recipe.folder) for recipe in recipes]
    is_inside = all(home.resolve() in (recipe.folder.resolve(), recipe.folder.resolve().parent) for recipe in recipes)
    by_one_command = is_inside and len({record.commands[-1:] for _, record in runs}) < 2
    reporting = [] if by_one_command else [shlex.join(["reducer", "report", *folders, "--out", str(home)])]
    lines = [*making[:_MOST_COMMANDS], *dict.fromkeys(verifying), *proved, *reporting]
    lines += [grundy.command] if grundy and grundy.command else []
    if lines:
        yield Code(lines)
    if len(making) > _MOST_COMMANDS:
        yield Text("More commands made instances. The origin of each result, in results.jsonl, tells which.", "small")
    if proving:
        yield Text("These were not run. They try to prove each reduction for every size, and add the theorems here:")
        yield Code([*proving.values(), *reporting])


def _making(origins: Origins, run: Run) -> Iterator[str]:
    """A command writes to the input only if that is wholly its own, so that pasting it loses none of the user's."""
    typed = {Path(word).name: word for command in reversed(run.commands) for word in reversed(_words(command)[2:])}
    in_folders: dict[str, list[str]] = defaultdict(list)
    for file in sorted(filter(None, origins.counts.keys() | origins.climbs.keys())):
        if (word := typed.get(Path(file).name)) is None:
            in_folders[Path(file).parent.name].append(file)
            continue
        whole = file not in origins.mixed and not (run.refused or run.skipped) and run.finished
        for index, line in enumerate(origins.commands(file)):
            yield f"{line} {'>>' if index else '>'} {shlex.quote(word)}" if whole else line
    for folder, files in in_folders.items():
        if folder in typed or not run.commands:  # otherwise they are the bundled instances
            yield from origins.commands(*files)
    if None in origins.mixed or not any("-" in _words(command) for command in run.commands):
        yield from origins.commands(None)


def _verifying(origins: Origins, run: Run) -> Iterator[str]:
    """The commands of a stream that is wholly generated go in front of the one that read it."""
    making = [] if None in origins.mixed else origins.commands(None)
    source = making[0] if len(making) == 1 else f"({'; '.join(making)})"
    return (f"{source} | {command}" if making and "-" in _words(command) else command for command in run.commands)


def _words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        return []


def _proving(folder: Path, run: Run) -> str | None:
    """Only a scheme under built-in rules can be proved."""
    if run.scheme is None or run.rotation is not None:
        return None
    words = ["reducer", "prove", "--reduction", run.reduction]
    words += [
        word
        for name in ("rules", "entry", "loss")
        if (value := run.options.get(name))
        for word in (f"--{name}", str(value))
    ]
    words += [] if (hold := run.options.get("hold")) is None else ["--hold" if hold else "--no-hold"]
    file = next((name for name in PROOF_FILES if (folder / name).exists()), PROOF_FILES[0])
    return shlex.join([*words, "--certificate", str(folder / file), "--html", str(folder / PAGE)])
