"""From a design and a lock to the text of a scheme, and from that to a theorem."""

import contextlib
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from reducer.check.scheme.format import Proof
from reducer.check.scheme.judge import check_proof, read_proof
from reducer.discover.aims import Aim
from reducer.discover.designs import Design
from reducer.discover.locks import Lock
from reducer.errors import InputError
from reducer.prove import Conclusion, prove, write_proof
from reducer.schemes import Affine, Part, Scheme, parse_scheme
from reducer.schemes.files import FORMAT
from reducer.schemes.scheme import length
from reducer.system.outputs import write_text

_ONE = Affine(1)


@dataclass(frozen=True)
class Theorem:
    """The checker accepted `proof` for the scheme in `text`, which uses these `pieces` and has this file `name`."""

    pieces: str
    design: Design
    lock: Lock
    name: str
    text: str
    proof: Proof
    statement: str

    @property
    def scheme(self) -> Scheme:
        return parse_scheme(self.text, self.name)

    def write(self, scheme: str | Path, proof: str | Path) -> None:
        write_text(scheme, [self.text])
        write_proof(self.proof, proof)

    def conclusion(self) -> Conclusion:
        """As `prove` gives it. The checker follows the proof once more, since a page shows what it works out."""
        return Conclusion(self.scheme, self.proof, check_proof(self.scheme, self.proof))


def file_names(aim: Aim, pieces: str) -> tuple[str, str]:
    """Of a scheme and of its proof."""
    if aim.pieces is not None:
        return "scheme.toml", "proof.json.gz"
    return f"{aim.name}-{pieces}.toml", f"{aim.name}-{pieces}.proof.json.gz"


def settle(aim: Aim, design: Design, lock: Lock, folder: Path | None = None) -> Theorem | None:
    """Prove the scheme. A proof that an interrupted run left in `folder` saves finding it, but not checking it."""
    pieces, text = lock.pieces(design.letters), scheme_text(aim, design, lock)
    name, proof_name = file_names(aim, pieces)
    scheme = parse_scheme(text, name)
    if folder is not None:
        with contextlib.suppress(InputError):
            if (judgement := check_proof(scheme, stored := read_proof(folder / proof_name))).proves:
                return Theorem(pieces, design, lock, name, text, stored, str(judgement.theorem))
    found = prove(scheme, refute=False)
    if found.answer == "proved" and found.proof:
        return Theorem(pieces, design, lock, name, text, found.proof, str(found.theorem))
    return None


def scheme_text(aim: Aim, design: Design, lock: Lock) -> str:
    """A bucket has room for three blocks whose numbers sum to T, and for one closer."""
    room = Affine(3 * len(design.initiator + design.terminator) + len(design.closer), T=len(design.filler))
    bucket = _bucket(design, room * 4)
    shaft, keys = lock.built(aim.rule_set, length(bucket), room)
    bucket.append(Part(("#" * len(bucket[0].items[0]),), length(shaft) - length(bucket)))
    words = (design.initiator, _ONE), (design.filler, Affine(a=1)), (design.terminator, _ONE)
    multiple = math.lcm(*(Fraction(part.times.T).denominator for part in shaft))
    lines = [
        f"# Found by `reducer discover`: {aim.goal} with the pieces {' '.join(lock.pieces(design.letters))}.",
        f'format = "{FORMAT}"',
        f'rules = "{aim.rules}"',
        *(['objective = "pieces"', f'limit = "{length(shaft)}"'] if aim.objective == "pieces" else []),
        f"headroom = {5 if aim.rule_set.movement == 'drop' else 8}",
        *([f"target_multiple = {multiple}"] if multiple > 1 else []),
        '\n[[gadget]]\nname = "bucket"\ncopies = "s"',
        f"rows = {_parts(bucket, ' ')}",
        f'\n[[gadget]]\nname = "{"shaft" if keys else "stopper"}"',
        f"rows = {_parts(shaft, ' ')}",
        '\n[[queue]]\nname = "block"\neach_number = true',
        f"pieces = {_parts([Part(tuple(word), times) for word, times in words], '')}",
    ]
    if (ending := _parts([Part(tuple(design.closer), Affine(s=1)), *keys], "")) != "[]":
        lines += ['\n[[queue]]\nname = "ending"', f"pieces = {ending}"]
    return "\n".join(lines) + "\n"


def _bucket(design: Design, gaps: Affine) -> list[Part]:
    """Its rows, top first, with so many gaps: part of the wall's period, whole periods, and the floor."""

    def area(rows: Sequence[str]) -> int:
        return "".join(rows).count(".")

    period = area(design.wall)
    turns, left = divmod(gaps.one - area(design.floor), period)
    top = next(design.wall[:rows] for rows in range(len(design.wall)) if area(design.wall[:rows]) == left)
    parts = (top, _ONE), (design.wall, Affine(turns, T=gaps.T // period)), (design.floor, _ONE)
    return [Part(tuple("#" + row for row in reversed(rows)), times) for rows, times in parts if rows]


def _parts(parts: Sequence[Part], between: str) -> str:
    def spelled(items: Sequence[str], times: Affine) -> object:
        text = between.join(items)
        return text if times == _ONE else [text, int(times.one) if times.constant else str(times)]

    return json.dumps([spelled(*part) for part in parts if part.items and part.times != Affine()])
