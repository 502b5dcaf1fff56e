"""The commands that make a report again, from the instances to the proofs."""

import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from reducer.grundy import Comparison
from reducer.report.document import Block, Code, Table, Text, words
from reducer.report.origins import Origins
from reducer.report.survey import PROOF_FILES, Survey
from reducer.report.theorem.links import PAGE
from reducer.report.wording import spell_option
from reducer.runs.stored import Run

_MOST_COMMANDS = 50


def reproduce(runs: Sequence[Survey], grundy: Comparison | None, home: Path) -> Iterator[Block]:
    """`home` is the folder that the report is about: one run's, or a study's."""
    if len(runs) == 1:
        if (record := runs[0].record) is None:
            yield Text("The folder has no run.json, so the command, options and versions are not known.")
            return
        source = f" The reduction's source: {record.source.rstrip('.')}." if record.source else ""
        yield Text(f"The run began at {record.started.replace('T', ' ').replace('+00:00', ' UTC')}.{source}")
    yield from _commands(runs, grundy, home)
    yield from _settings(runs)


def _commands(runs: Sequence[Survey], grundy: Comparison | None, home: Path) -> Iterator[Block]:
    fullest: dict[tuple[str, ...], tuple[Origins, Run]] = {}  # the runs of a study share their commands
    most: dict[tuple[str, ...], int] = {}
    for run in runs:
        if run.record and run.tally.total > most.get(typed := run.record.commands, -1):
            fullest[typed], most[typed] = (run.origins, run.record), run.tally.total
    making = list(dict.fromkeys(line for each in fullest.values() for line in _making(*each)))
    verifying = dict.fromkeys(line for each in fullest.values() for line in _verifying(*each))
    proving = {line: run.theorem for run in runs if (line := _proving(run))}
    is_inside = all(home.resolve() in (run.folder.resolve(), run.folder.resolve().parent) for run in runs)
    by_one_command = is_inside and len({commands[-1:] for commands in fullest}) < 2
    folders = (str(run.folder) for run in runs)
    reporting = [] if by_one_command else [shlex.join(["reducer", "report", *folders, "--out", str(home)])]
    lines = [*making[:_MOST_COMMANDS], *verifying, *filter(proving.get, proving), *reporting]
    lines += [grundy.command] if grundy and grundy.command else []
    if lines:
        yield Code(lines)
    if len(making) > _MOST_COMMANDS:
        yield Text("More commands made instances. The origin of each result, in results.jsonl, tells which.", "small")
    if unproved := [line for line, theorem in proving.items() if not theorem]:
        yield Text("These were not run. They try to prove each reduction for every size, and add the theorems here:")
        yield Code([*unproved, *reporting])


def _settings(runs: Sequence[Survey]) -> Iterator[Table]:
    settings = [run.options | run.record.versions if run.record else {} for run in runs]
    values = {
        name.replace("_", "-"): [spell_option(name, own[name]) if name in own else "not known" for own in settings]
        for name in dict.fromkeys(name for own in settings for name in own)
    }
    differing = {name: each for name, each in values.items() if len(set(each)) > 1}
    if len(runs) > 1:
        rows = [[run.letter, str(run.folder), *row] for run, *row in zip(runs, *differing.values(), strict=True)]
        note = "The letter begins the headings of the run's columns in report.csv."
        yield Table("What sets the runs apart", words("Letter", "Folder", *differing), rows, "runs", note)
    if same := [[name, each[0]] for name, each in values.items() if name not in differing]:
        caption = "Options and versions" + " of all runs" * (len(runs) > 1)
        yield Table(caption, words("Setting", "Value"), same, "settings")


def _making(origins: Origins, run: Run) -> Iterator[str]:
    """A command writes to the input only if that is wholly its own, so that pasting it loses none of the user's."""
    typed = {Path(word).name: word for command in reversed(run.commands) for word in reversed(_split(command)[2:])}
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
    if None in origins.mixed or not any("-" in _split(command) for command in run.commands):
        yield from origins.commands(None)


def _verifying(origins: Origins, run: Run) -> Iterator[str]:
    """The commands of a stream that is wholly generated go in front of the one that read it."""
    making = [] if None in origins.mixed else origins.commands(None)
    source = making[0] if len(making) == 1 else f"({'; '.join(making)})"
    return (f"{source} | {command}" if making and "-" in _split(command) else command for command in run.commands)


def _split(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        return []


def _proving(run: Survey) -> str | None:
    """Only a scheme under built-in rules can be proved."""
    if run.record is None or run.record.scheme is None or run.record.rotation is not None:
        return None
    typed = ["reducer", "prove", "--reduction", run.record.reduction]
    for name in filter(run.options.get, ("rules", "entry", "loss")):
        typed += [f"--{name}", str(run.options[name])]
    typed += [] if (hold := run.options.get("hold")) is None else ["--hold" if hold else "--no-hold"]
    file = run.proof_file or run.folder / PROOF_FILES[0]
    return shlex.join([*typed, "--certificate", str(file), "--html", str(run.folder / PAGE)])
