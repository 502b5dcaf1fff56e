"""`reducer check`: does a certificate prove its answer for a game?"""

from typing import Annotated, Any, BinaryIO

import typer

from reducer.check import check_play
from reducer.check.files import rule_on
from reducer.cli.common import EntryOption, Hold, Json, LossOption, Memory, Rules, Status, Timeout, print_json
from reducer.cli.prove import check_scheme, is_scheme
from reducer.errors import InputError
from reducer.formats.refutation import is_refutation
from reducer.system.budget import DEFAULT_TIMEOUT, Budget, OutOfBudget
from reducer.system.records import MAX_RECORDS_BYTES, opened, peeked, source_name
from reducer.system.text import counted, printable
from reducer.tetris import Game, Variant
from reducer.tetris.files import rules_record
from reducer.tetris.reading import play_in, read_game, record_in

app = typer.Typer()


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
    if is_scheme(game_file):
        check_scheme(game_file, certificate, Variant.typed(rules, entry, loss, hold), Budget(timeout, memory), json)
    budget = Budget(timeout, memory)
    with budget.enforced(reading=True):
        game = Variant.typed(rules, entry, loss, hold).apply(read_game(game_file))
    with opened(certificate, MAX_RECORDS_BYTES) as source:
        with budget.enforced(reading=True):
            head, file = peeked(source_name(certificate), source, 2**16)
        kind, judge = ("refutation", _refutation) if is_refutation(head) else ("play", _play)
        try:
            with budget.enforced():
                record, words = judge(game, file, certificate, budget)
        except OutOfBudget as stop:
            record = {"answer": "unknown", "proves": None, "reason": str(stop)}
            words = f"the {kind} is unchecked: {stop}"
    if json:
        print_json({"name": game.name} | rules_record(game) | record)
    else:
        print(printable(f"{game.name}: {words}"))
    Status(mismatch=record["proves"] is False, undecided=record["proves"] is None).exit()


def _play(game: Game, file: BinaryIO, source: str, budget: Budget) -> tuple[dict[str, Any], str]:
    with budget.enforced(reading=True):
        play = play_in(record_in(source, file, game.name))
    replay = check_play(game, play, timeout=budget.timeout, memory=budget.memory)
    record = {"answer": "yes", "proves": replay.proves, "fault": replay.fault, "score": replay.score}
    if not replay.proves:
        return record, f"the play proves nothing: {replay.fault}"
    reached = f"{replay.score} of the {game.k} {game.counts} needed"
    return record, f"the play proves yes: it is legal under {game.rules_in_words} and reaches {reached}"


def _refutation(game: Game, file: BinaryIO, source: str, budget: Budget) -> tuple[dict[str, Any], str]:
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
