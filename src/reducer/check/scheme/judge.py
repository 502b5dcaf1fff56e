"""Following a proof, step by step. The claim comes from the scheme alone."""

import codecs
from dataclasses import dataclass, field
from typing import Any

import msgspec

from reducer.check.ruling import Ruling
from reducer.check.scheme.faults import Unproved
from reducer.check.scheme.format import FORMAT, Proof, Sound
from reducer.check.scheme.lemmas import Invariant
from reducer.check.scheme.lock import LockKind, check_count, check_lock
from reducer.check.scheme.roles import Played, check_complete
from reducer.check.scheme.setting import check_setting, theorem
from reducer.check.scheme.stretches import Steps
from reducer.check.scheme.sums import Loads, check_sums
from reducer.errors import InputError
from reducer.formats.gzipped import unpacked
from reducer.schemes import Scheme
from reducer.schemes.lots import lots
from reducer.system.budget import Budget
from reducer.system.records import Source, read_bytes, source_name
from reducer.tetris.rules import RuleSet

MAX_BYTES = 16 * 2**20
"""Of a proof, unpacked. That of dhl2002 has 0.3 MB."""


@dataclass(frozen=True)
class Workings:
    """What the checker worked out on its way through the sound half, for those who print the proof."""

    lock: LockKind
    invariant: Invariant
    steps: list[Steps]
    loads: list[Loads]


@dataclass(frozen=True)
class Judgement(Ruling):
    """Which halves of the claim a proof shows: `sound`, that a win gives groups, and `complete`, the converse.

    `faults` has the step at which each other half fails, and `theorem` is what was shown, in words.
    """

    faults: tuple[Unproved, ...]
    theorem: str | None = None
    cases: Workings | None = field(default=None, repr=False, compare=False)
    played: list[list[Played]] | None = field(default=None, repr=False, compare=False)

    @property
    def sound(self) -> bool:
        return self.cases is not None

    @property
    def complete(self) -> bool:
        return self.played is not None


def check_proof(
    scheme: Scheme, proof: Proof | Source, *, timeout: float | None = None, memory: float | None = None
) -> Judgement:
    """Whether the proof, or the file that holds it, shows the scheme right at every size.

    Raises InputError for a file that cannot be read, and OutOfBudget past `timeout` seconds or `memory` MB.
    """
    return judge(scheme, proof if isinstance(proof, Proof) else read_proof(proof), Budget(timeout, memory))


def judge(scheme: Scheme, proof: Proof, budget: Budget) -> Judgement:
    faults, cases, played = [], None, None
    try:
        rules, proof = check_setting(scheme), _as_written(proof)
        if proof.rules != scheme.rules:
            raise Unproved("the rules", f"it was written for {proof.rules!r:.40}, not {scheme.rules!r} (see --rules)")
    except Unproved as fault:
        return Judgement(str(fault), (fault,))
    try:
        if proof.sound is None:
            raise Unproved("the format", "it has no argument that a win gives groups")
        cases = _check_sound(scheme, rules, proof.sound, budget)
    except Unproved as fault:
        faults.append(fault)
    try:
        if proof.complete is None:
            raise Unproved("the format", "it has no argument that groups give a win")
        played = check_complete(scheme, rules, proof.complete, budget)
    except Unproved as fault:
        faults.append(fault)
    if not faults:
        return Judgement(None, (), theorem(scheme, "if and only if"), cases, played)
    half = theorem(scheme, "only if") if cases else theorem(scheme, "if") if played else None
    return Judgement(str(faults[0]), tuple(faults), half, cases, played)


def _as_written(proof: Proof) -> Proof:
    """A proof made in memory is held to the same bounds as one in a file."""
    try:
        return msgspec.convert(msgspec.to_builtins(proof), Proof)
    except msgspec.ValidationError as error:
        raise Unproved("the format", str(error)) from None


def _check_sound(scheme: Scheme, rules: RuleSet, sound: Sound, budget: Budget) -> Workings:
    queue = lots(scheme, sound.whole)
    prefix, wells = queue[: sound.prefix], set(sound.wells)
    if not len(wells) == len(sound.wells) == len(sound.outlines) == len(sound.rests):
        raise Unproved("the count", "the proof does not have one outline and one rest for each well")
    if not wells <= set(range(len(scheme.gadgets))):
        raise Unproved("the count", "a well is none of the scheme's gadgets")
    if not wells:
        raise Unproved("the count", "the proof names no well, so nothing holds the numbers")
    check_count(scheme, queue)
    lock = check_lock(scheme, rules, prefix, queue[sound.prefix :], wells)
    if len(sound.lemmas) > len(prefix) or not any(lot.numbered for lot in prefix[: len(sound.lemmas)]):
        raise Unproved("the gadget lemma", "the lemmas must cover the numbers, and stay within the prefix")
    if any(window.leaks for window in sound.windows):
        raise Unproved("the gadget lemma", "a window leaks, though a well opens at its top only")
    invariant = Invariant(scheme, rules, prefix, sound, budget)
    steps, before = [], invariant.starts
    for lot, lemma in zip(prefix, sound.lemmas, strict=False):
        steps.append(Steps(scheme, lot.parts, lemma.counts))
        invariant.check(lot, steps[-1], lemma, before)
        before = set(lemma.idle)
    return Workings(lock, invariant, steps, check_sums(scheme, prefix, steps, sound, invariant, budget))


def read_proof(source: Source) -> Proof:
    """JSON, plain or in gzip. Raises InputError."""
    text = unpacked(read_bytes(source), MAX_BYTES, name := source_name(source))
    try:
        record = msgspec.json.decode(text.removeprefix(codecs.BOM_UTF8), type=dict[str, Any])
        if record.get("format") != FORMAT:
            raise InputError(f"{name}: its format is {record.get('format')!r:.40}; a scheme's proof is {FORMAT}")
        return msgspec.convert(record, Proof)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{name}: not a proof of a scheme: {str(error)[:200]}") from None
