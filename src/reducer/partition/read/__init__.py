"""Instances from files: this module finds the format, and each neighbour reads one family."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from reducer.errors import InputError
from reducer.partition.instance import Instance
from reducer.partition.read.lines import UnreadLines
from reducer.partition.read.packing import packing_format, read_packing
from reducer.partition.read.plain import instance_from_record, is_title, read_json, read_plain, skip_title
from reducer.partition.read.table import check_title, find_header, read_table
from reducer.system.records import Record, Source, read_lines, source_name
from reducer.system.text import chosen

T = TypeVar("T")

FORMATS = ("json", "text", "csv", "orlib", "bpplib", "cutting-stock")

_SUFFIXES = (".json", ".jsonl", ".ndjson", ".txt", ".csv", ".tsv", ".bpp")
_JSON_START = re.compile(r'\s*(\{\s*("|\'|$)|\[\s*([{[]|$)|\[[^]]*$)')


def bundled_instances() -> Path:
    """The folder of instances that come with reducer: inside the installed package, or else in the checkout."""
    package = Path(__file__).resolve().parents[2]
    return package / "instances" if (package / "instances").is_dir() else package.parents[1] / "instances"


def read_instances(source: Source, *, format: str | None = None) -> Iterator[Instance | InputError]:
    """Every instance in a file, in the files directly in a folder, or on standard input ("-").

    Faults are yielded, so that good instances still run. An instance without a name is named after its place.
    """
    return read_with(instance_from_record, source, format)


def instance_files(*sources: Source) -> list[Source]:
    """The sources, with each folder replaced by the files that are read from it."""
    files: list[Source] = []
    for source in sources:
        if str(source) != "-" and Path(source).is_dir():
            paths = (path for path in sorted(Path(source).iterdir()) if path.suffix.lower() in _SUFFIXES)
            files += [path for path in paths if not path.is_dir() and not path.name.startswith(".")]
        else:
            files.append(source)
    return files


def read_with(
    convert: Callable[[Record], T], source: Source, format: str | None
) -> Iterator[Instance | T | InputError]:
    """As `read_instances`, with `convert` for each JSON record."""
    format = None if format is None else chosen("format", format, FORMATS)
    files = instance_files(source)
    if not files:
        yield InputError(f"{source}: the folder holds no instance file ({', '.join(_SUFFIXES)})")
    for file in files:
        empty = True
        try:
            for item in _read(UnreadLines(source_name(file), enumerate(read_lines(file), 1)), format, convert):
                empty = False
                if isinstance(item, Instance):
                    vars(item)["file"] = str(file)  # it is new, and `replace` would check its numbers again
                yield item
            if empty:
                yield InputError(f"{source_name(file)}: the file holds no instance")
        except InputError as error:
            yield error


def _read(text: UnreadLines, format: str | None, convert: Callable[[Record], T]) -> Iterator[Instance | T | InputError]:
    head = text.peek(1)
    if not head:
        raise InputError(f"{text.name}: the file is empty")
    named_json = text.name.lower().endswith((".json", ".jsonl", ".ndjson"))
    if format == "json" or (format is None and (named_json or _JSON_START.match(head[0][1]))):
        return read_json(text, convert)
    while True:
        header = find_header(head[0][1]) if format in (None, "csv") else None
        if header and not any(find_header(line) not in (None, header) for _, line in text.peek(2)[1:]):
            return read_table(text, header)
        if len(text.peek(2)) == 1 or not (header or is_title(head[0][1])):
            break
        if not header:
            check_title(text)
        skip_title(text)
        head = text.peek(1)
    if format in ("text", "csv"):
        return read_plain(text)
    packing = format or packing_format(text)
    return read_packing(text, packing, asked=format is not None) if packing else read_plain(text)
