"""`reducer check`: does a certificate prove its answer for a game?"""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from reducer.cli.common import EntryOption, Hold, Json, LossOption, Memory, Rules, Status, Timeout, print_json
from reducer.cli.prove import check_scheme, is_scheme
from reducer.errors import InputError
from reducer.system.budget import DEFAULT_TIMEOUT, Budget, OutOfBudget
from reducer.system.records import read_bytes
from reducer.system.text import counted, printable

if TYPE_CHECKING:
    from reducer.tetris import Game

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
    from reducer.formats.refutation import is_refutation
    from reducer.tetris import Variant
    from reducer.tetris.files import rules_record
    from reducer.tetris.reading import read_game

    if game_file == certificate == "-":
        raise InputError("the game and the certificate cannot both come from standard input")
    if is_scheme(game_file):
        check_scheme(game_file, certificate, Variant.typed(rules, entry, loss, hold), Budget(timeout, memory), json)
    budget = Budget(timeout, memory)
    with budget.enforced(reading=True):
        game = Variant.typed(rules, entry, loss, hold).apply(read_game(game_file))
        data = read_bytes(certificate)
    kind, judge = ("refutation", _refutation) if is_refutation(data) else ("play", _play)
    try:
        with budget.enforced():
            record, words = judge(game, data, certificate, budget)
    except OutOfBudget as stop:
        record, words = {"answer": "unknown", "proves": None, "reason": str(stop)}, f"the {kind} is unchecked: {stop}"
    if json:
        print_json({"name": game.name} | rules_record(game) | record)
    else:
        print(printable(f"{game.name}: {words}"))
    Status(mismatch=record["proves"] is False, undecided=record["proves"] is None).exit()


def _play(game: "Game", data: bytes, source: str, budget: Budget) -> tuple[dict[str, Any], str]:
    from reducer.check import check_play
    from reducer.tetris.reading import parse_play

    with budget.enforced(reading=True):
        play = parse_play(data, source, game.name)
    replay = check_play(game, play, timeout=budget.timeout, memory=budget.memory)
    record = {"answer": "yes", "proves": replay.proves, "fault": replay.fault, "score": replay.score}
    if not replay.proves:
        return record, f"the play proves nothing: {replay.fault}"
    reached = f"{replay.score} of the {game.k} {game.counts} needed"
    return record, f"the play proves yes: it is legal under {game.rules_in_words} and reaches {reached}"


def _refutation(game: "Game", data: bytes, source: str, budget: Budget) -> tuple[dict[str, Any], str]:
    from reducer.check.files import rule_on

    ruling = rule_on(game, data, source, budget)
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
