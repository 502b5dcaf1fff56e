"""The steps of a DRAT proof: text or binary, gzipped or not."""

import io
import re
from collections.abc import Iterable, Iterator

from reducer.errors import InputError, TooLarge
from reducer.formats.gzipped import unpacked
from reducer.system.records import MAX_FILE_BYTES, text_lines

DratStep = tuple[bool, list[int]]
"""Whether the clause is deleted and not added, and its literals."""

MAX_VARIABLE = 2**31 - 1
MAX_STEP_BYTES = 16 * 2**20

_LRAT = "this is an LRAT proof; have the solver write DRAT, which is the default of CaDiCaL and kissat"
_LRAT_TEXT = re.compile(r"[1-9]\d* (d( \d+)* 0|(-?[1-9]\d* )*0( -?[1-9]\d*)+ 0)")
_LRAT_BINARY = re.compile(rb"(?:a[^\0]++\0[^\0]*+\0|d[^\0]*+\0)++")
_DRAT_BINARY = re.compile(rb"(?:[ad][^\0]*+\0)++")


def read_steps(proof: bytes, name: str) -> Iterator[DratStep]:
    """Raises InputError, with `name` as its place, for anything but DRAT."""
    proof = unpacked(proof, MAX_FILE_BYTES, name)
    binary = proof[:1] in (b"a", b"d") and b"\0" in proof  # a zero byte ends each binary step
    unreadable = "not a DRAT proof, in text or binary; of compressed files, only gzip is read"
    return _binary_steps(proof, name) if binary else _text_steps(text_lines(name, io.BytesIO(proof), unreadable), name)


def steps_in_parts(parts: Iterable[str], name: str) -> Iterator[DratStep]:
    """The same for a proof in text that is cut anywhere into `parts`, of which only one is held at a time."""

    def whole_lines() -> Iterator[str]:
        begun = ""
        for part in parts:
            for line in io.StringIO(part):
                if len(begun := begun + line) > MAX_STEP_BYTES:
                    raise TooLarge(f"{name}: a step is longer than the limit of {MAX_STEP_BYTES >> 20} MB")
                if begun.endswith("\n"):
                    yield begun[:-1]
                    begun = ""
        yield begun

    return _text_steps(whole_lines(), name)


def _text_steps(lines: Iterable[str], name: str) -> Iterator[DratStep]:
    """A line is literals and then 0, after `d` for a deletion. `c` starts a comment."""
    for number, line in enumerate(lines, 1):
        words = line.split()
        if not words or words[0].startswith("c"):
            continue
        deleted = words[0] == "d"
        try:
            *literals, end = map(int, words[deleted:])
            if end != 0 or 0 in literals or max(map(abs, literals), default=0) > MAX_VARIABLE:
                raise ValueError(line)
        except ValueError:
            cause = _LRAT if _LRAT_TEXT.fullmatch(" ".join(words)) else f"not a DRAT step: {line[:60]!r}"
            raise InputError(f"{name}, line {number}: {cause}") from None
        yield deleted, literals


def _binary_steps(proof: bytes, name: str) -> Iterator[DratStep]:
    """A step is `a` or `d`, literals, and a zero byte. v is 2v and -v is 2v + 1, seven bits to a byte, low first."""
    if not _DRAT_BINARY.fullmatch(proof):
        cause = _LRAT if _LRAT_BINARY.fullmatch(proof) else "this binary DRAT proof is damaged or cut short"
        raise InputError(f"{name}: {cause}")
    for count, step in enumerate(re.finditer(rb"([ad])([^\0]*)\0", proof), 1):
        literals, code, shift = [], 0, 0
        for byte in step[2]:
            code, shift = code | (byte & 127) << shift, shift + 7
            if byte < 128 and 1 <= code >> 1 <= MAX_VARIABLE:
                literals.append(-(code >> 1) if code & 1 else code >> 1)
                code = shift = 0
            elif byte < 128 or shift > 28:
                break
        if shift:
            raise InputError(f"{name}, step {count}: not a literal of binary DRAT")
        yield step[1] == b"d", literals
