"""Instances as JSON lines, text, CSV and BPPLIB files. Each reads back as the same numbers."""

import csv
import io
import itertools
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from reducer.errors import InputError
from reducer.partition.instance import Instance
from reducer.partition.numbers import decimal_places, spelled, to_units
from reducer.system.outputs import write_text
from reducer.system.text import chosen

WRITTEN_FORMATS = {"json": ".json", "text": ".txt", "csv": ".csv", "bpplib": ".txt", "cutting-stock": ".txt"}
"""With the suffix of each one's files."""

ONE_PER_FILE = ("bpplib", "cutting-stock")

FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r", "'", "#")
"""A CSV name that starts with one is written after a quote, so that it is neither a formula nor a comment."""


def json_text(value: object) -> str:
    """As `json.dumps`, with a Decimal written as the exact number."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)}: {json_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(json_text, value)) + "]"
    return spelled(value) if isinstance(value, Decimal) else json.dumps(value)


def instance_to_dict(instance: Instance) -> dict[str, Any]:
    record = {
        "name": instance.name,
        "target": instance.target,
        "numbers": list(instance.numbers),
        "expected": instance.expected,
        "origin": instance.origin,
    }
    return {key: value for key, value in record.items() if value is not None}


def format_instances(instances: Iterable[Instance], format: str = "json") -> Iterator[str]:
    """The text of a file, piece by piece. Raises InputError if the format cannot hold that many instances."""
    format = chosen("format to write", format, WRITTEN_FORMATS)
    if format in ONE_PER_FILE:
        rest = iter(instances)
        for first in rest:
            if next(rest, None) is not None:
                raise InputError(f"a {format} file holds one instance; write several into a folder (--out DIR)")
            yield _bpplib(first, merged=format == "cutting-stock")
        return
    if format == "csv":
        yield "name,target,expected,numbers\n"
    yield from map({"json": _json, "text": _text, "csv": _csv}[format], instances)


def file_stem(name: str | None, taken: set[str]) -> str:
    """A name for the instance's files that is safe on any system. It is added to `taken`, and was not there before."""
    base = re.sub(r"[^\w.-]+", "-", name or "", flags=re.ASCII).strip(".-")[-100:].lstrip(".-") or "instance"
    stems = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
    stem = next(stem for stem in stems if stem.lower() not in taken)
    taken.add(stem.lower())
    return stem


def write_instances(instances: Iterable[Instance], folder: str | Path, format: str = "json") -> list[Path]:
    """Write each instance to a file of its own in `folder`, named after it. Raises InputError."""
    paths = []
    for path, instance in instance_paths(instances, folder, format):
        write_text(path, format_instances([instance], format))
        paths.append(path)
    return paths


def instance_paths(instances: Iterable[Instance], folder: str | Path, format: str) -> Iterator[tuple[Path, Instance]]:
    suffix, taken = WRITTEN_FORMATS[chosen("format to write", format, WRITTEN_FORMATS)], set[str]()
    return ((Path(folder, file_stem(instance.name, taken) + suffix), instance) for instance in instances)


def _json(instance: Instance) -> str:
    return json_text(instance_to_dict(instance)) + "\n"


def _text(instance: Instance) -> str:
    return f"{spelled(instance.target)}: {' '.join(map(spelled, instance.numbers))}\n"


def _csv(instance: Instance) -> str:
    name, row = instance.name or "", io.StringIO()
    name = "'" + name if name.startswith(FORMULA_MARKS) else name
    numbers = " ".join(map(spelled, instance.numbers))
    csv.writer(row).writerow([name, spelled(instance.target), instance.expected, numbers])
    return row.getvalue().removesuffix("\r\n") + "\n"


def _bpplib(instance: Instance, *, merged: bool) -> str:
    """BPPLIB's solvers read whole numbers only, so decimals are cleared."""
    given = (instance.target, *instance.numbers)
    capacity, *sizes = to_units(given, decimal_places(given))
    body = [f"{size}\t{times}" for size, times in sorted(Counter(sizes).items(), reverse=True)] if merged else sizes
    return "".join(f"{line}\n" for line in [len(body), capacity, *body])
