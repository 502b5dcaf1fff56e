"""`reducer check`: does a certificate prove its answer for a game?"""

from typing import Annotated

import typer

from reducer.cli.common import Json, Rules, Status, print_json, printable

app = typer.Typer()


@app.command()
def check(
    game_file: Annotated[str, typer.Argument(metavar="GAME", help="A file with one game, or - for standard input.")],
    certificate: Annotated[str, typer.Argument(metavar="CERTIFICATE", help="A play; a line of search --json will do.")],
    rules: Rules = None,
    json: Json = False,
) -> None:
    """Check a certificate with the independent checker. Exit 1 if it does not prove its answer."""
    from dataclasses import replace

    from reducer.check import check_play
    from reducer.check.files import read_game, read_play

    game = read_game(game_file)
    if rules is not None:
        game = replace(game, rules=rules)
    replay = check_play(game, read_play(certificate, game.name))
    if json:
        claim = {"name": game.name, "answer": "yes", "rules": game.rules}
        print_json(claim | {"proves": replay.proves, "fault": replay.fault, "score": replay.score})
    elif replay.proves:
        reached = f"{replay.score} of the {game.k} {game.objective} needed"
        print(printable(f"{game.name}: the play proves yes: it is legal under {game.rules} and reaches {reached}"))
    else:
        print(printable(f"{game.name}: the play proves nothing: {replay.fault}"))
    Status(mismatch=not replay.proves).exit()
