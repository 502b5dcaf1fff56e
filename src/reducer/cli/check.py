"""`reducer check`: does a certificate prove its answer for a game?"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import typer

from reducer.check import check_play
from reducer.check.files import rule_on
from reducer.cli.common import EntryOption, Hold, Json, LossOption, Memory, Rules, Status, Timeout, print_json
from reducer.errors import InputError
from reducer.formats.refutation import is_refutation
from reducer.schemes import Scheme, built_in, read_scheme
from reducer.schemes.files import BUILT_IN
from reducer.system.budget import DEFAULT_TIMEOUT, Budget, OutOfBudget
from reducer.system.records import MAX_RECORDS_BYTES, opened, peeked, source_name
from reducer.system.text import counted, printable
from reducer.tetris import Game, Variant
from reducer.tetris.files import rules_record
from reducer.tetris.reading import play_in, read_game, record_in

app = typer.Typer()

_Judged = tuple[dict[str, Any], str]
"""The checker's ruling, for JSON and in words."""


@app.command()
def check(
    game_file: Annotated[
        str, typer.Argument(metavar="GAME", help="A file with one game, - for standard input, or a scheme.")
    ],
    certificate: Annotated[
        str, typer.Argument(metavar="CERTIFICATE", help="A refutation, a play, or a scheme's proof.")
    ],
    rules: Rules = None,
    entry: EntryOption = None,
    loss: LossOption = None,
    hold: Hold = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    memory: Memory = None,
    json: Json = False,
) -> None:
    """Check a certificate with the independent checker. Exit 1 if it does not prove its answer."""
    if game_file == certificate == "-":
        raise InputError("the game and the certificate cannot both come from standard input")
    variant, budget = Variant.typed(rules, entry, loss, hold), Budget(timeout, memory)
    about: dict[str, Any]
    if scheme := _scheme(game_file, variant):
        name, about = scheme.name, {"reduction": scheme.name, "rules": scheme.rules}
        record, words = _within(budget, "proof", partial(_proof, scheme, certificate, budget))
    else:
        with budget.enforced(reading=True):
            game = variant.apply(read_game(game_file))
        name, about = str(game.name), {"name": game.name} | rules_record(game)
        with opened(certificate, MAX_RECORDS_BYTES) as source:
            with budget.enforced(reading=True):
                head, file = peeked(source_name(certificate), source, 2**16)
            kind, judge = ("refutation", _refutation) if is_refutation(head) else ("play", _play)
            record, words = _within(budget, kind, partial(judge, game, file, certificate, budget))
    if json:
        print_json(about | record)
    else:
        print(printable(f"{name}: {words}"))
    Status(mismatch=record["proves"] is False, undecided=record["proves"] is None).exit()


def _scheme(name: str, variant: Variant) -> Scheme | None:
    """If the name is a scheme's. It is read without the code of reductions or of the prover."""
    if name.lower().endswith(".toml"):
        return read_scheme(name).under(variant)
    return built_in(name).under(variant) if name in BUILT_IN and not Path(name).is_file() else None


def _within(budget: Budget, kind: str, judge: Callable[[], _Judged]) -> _Judged:
    try:
        with budget.enforced():
            return judge()
    except OutOfBudget as stop:
        return {"answer": "unknown", "proves": None, "reason": str(stop)}, f"the {kind} is unchecked: {stop}"


def _proof(scheme: Scheme, source: str, budget: Budget) -> _Judged:
    from reducer.check.scheme.judge import check_proof, read_proof

    with budget.enforced(reading=True):
        proof = read_proof(source)
    judgement = check_proof(scheme, proof, timeout=budget.timeout, memory=budget.memory)
    record = {"answer": "proved" if judgement.proves else "unknown"}
    record |= {field: getattr(judgement, field) for field in ("proves", "fault", "sound", "complete", "theorem")}
    if not judgement.proves:
        return record, f"the proof is rejected: {judgement.fault}"
    return record, f"the proof is accepted. {judgement.theorem}"


def _play(game: Game, file: BinaryIO, source: str, budget: Budget) -> _Judged:
    with budget.enforced(reading=True):
        play = play_in(record_in(source, file, game.name))
    replay = check_play(game, play, timeout=budget.timeout, memory=budget.memory)
    record = {"answer": "yes", "proves": replay.proves, "fault": replay.fault, "score": replay.score}
    if not replay.proves:
        return record, f"the play proves nothing: {replay.fault}"
    reached = f"{replay.score} of the {game.k} {game.counts} needed"
    return record, f"the play proves yes: it is legal under {game.rules_in_words} and reaches {reached}"


def _refutation(game: Game, file: BinaryIO, source: str, budget: Budget) -> _Judged:
    ruling = rule_on(game, file, source, budget)
    record = {"answer": "no", "proves": ruling.proves, "fault": ruling.fault}
    record |= {"alive": ruling.alive, "windows": ruling.windows, "arguments": ruling.arguments}
    if not ruling.proves:
        return record, f"the refutation proves nothing: {ruling.fault}"
    if not ruling.alive and set(ruling.arguments) - {"boards"}:
        used = f"{' and '.join(ruling.arguments)}, with {counted(ruling.windows, 'dead window')}"
        return record, f"the refutation proves no: under {game.rules}, all plays fail (by {used})"
    if not ruling.alive:
        return record, f"the refutation proves no: by counting, the queue is too short for k = {game.k}"
    parts = f"{counted(sum(ruling.alive), 'state')}, {counted(ruling.windows, 'dead window')}"
    return (
        record,
        f"the refutation proves no: under {game.rules_in_words}, all plays fail by piece {len(ruling.alive)} ({parts})",
    )
