"""A folder holds the results of one set of options. Those of any other wait in a subfolder for their turn."""

import contextlib
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from reducer.errors import InputError
from reducer.runs import stored
from reducer.runs.stored import OTHER_OPTIONS, PLOT_FOLDER, RESULTS_FILE, RUN_FILE, TABLE_FOLDER, WITNESSES, Run
from reducer.system.outputs import DIGESTS_FILE, Outputs, careful


def take_over(path: Path, run: Run) -> Run:
    """Make `path` hold this run's results: put those of other options aside, and bring back its own.

    RUN_FILE says whose the contents are. It is copied before they leave and replaced before others arrive, so a
    swap that is cut short is finished by the next run.
    """
    present, results = stored.read_run(path), path / RESULTS_FILE
    if present is None and results.exists() and results.stat().st_size:
        raise InputError(f"{results}: there is no {RUN_FILE} to say which options made it; choose another folder")
    shelf = path / OTHER_OPTIONS / run.fingerprint
    earlier = present
    if present is None or present.fingerprint != run.fingerprint:
        earlier = stored.read_run(shelf)
        if present is not None:
            if home := stored.study_of(path):
                careful().withdraw(stored.report_files(home))  # the results that it compares are about to leave
            aside = path / OTHER_OPTIONS / present.fingerprint
            stored.write_run(aside, present)
            _move_contents(path, aside)
    if earlier is not None:
        commands = tuple(dict.fromkeys(earlier.commands + run.commands))
        run = replace(run, started=earlier.started, commands=commands, batches=earlier.batches)
    stored.write_run(path, run)
    if shelf.exists():
        _move_contents(shelf, path)
        (shelf / RUN_FILE).unlink(missing_ok=True)
        with contextlib.suppress(OSError):  # it stays if the user has put something there
            shelf.rmdir()
    return run


def _move_contents(source: Path, destination: Path) -> None:
    """Reports go with their results. A file of the user's stays where it is, on either side."""
    _move(source, destination, (RESULTS_FILE, WITNESSES))
    outputs = Outputs()  # `--force` moves no file of the user's
    for old in stored.report_files(source):
        if outputs.owns(old):
            with contextlib.suppress(InputError), outputs.writing(destination / old.relative_to(source)) as file:
                file.write(old.read_bytes())
            outputs.withdraw([old])
    for folder in (source / PLOT_FOLDER, source / TABLE_FOLDER, source):
        if folder.is_dir() and set(os.listdir(folder)) <= {DIGESTS_FILE, RUN_FILE, stored.LOCK_FILE, OTHER_OPTIONS}:
            (folder / DIGESTS_FILE).unlink(missing_ok=True)
    for name in (PLOT_FOLDER, TABLE_FOLDER):
        with contextlib.suppress(OSError):
            (source / name).rmdir()


def _move(source: Path, destination: Path, names: Iterable[str]) -> None:
    for name in names:
        if (source / name).is_dir() and (destination / name).is_dir():
            _move(source / name, destination / name, os.listdir(source / name))
            (source / name).rmdir()
        elif (source / name).exists():
            (source / name).rename(destination / name)
