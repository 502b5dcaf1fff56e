"""Either side of a comparison, an instance or a game, as a model for other solvers."""

import json
from collections.abc import Iterator
from dataclasses import replace

from reducer.errors import InputError
from reducer.partition import Instance, export_model
from reducer.partition.export import comments
from reducer.partition.read import read_with
from reducer.partition.read.plain import instance_from_record
from reducer.partition.sat import dimacs_lines
from reducer.system.records import Record, Source
from reducer.tetris import Game, game_from_dict, game_to_dict


def read_problems(source: Source, *, format: str | None = None) -> Iterator[Instance | Game | InputError]:
    """As `read_instances`, but a JSON record with a board or a queue is a game."""
    return read_with(_problem, source, format)


def _problem(record: Record) -> Instance | Game:
    if isinstance(record.value, dict) and record.value.keys() & {"rows", "pieces"} and "numbers" not in record.value:
        game = game_from_dict(record.value)
        return replace(game, name=game.name or record.place)
    return instance_from_record(record)


def model_text(problem: Instance | Game, format: str, *, assignment: bool, allow_out_of_bounds: bool) -> str:
    """The text of a model that is feasible exactly when the answer is yes. A game has only "cnf". Raises InputError."""
    if isinstance(problem, Instance):
        return export_model(problem, format, assignment=assignment, allow_out_of_bounds=allow_out_of_bounds)
    try:
        if format != "cnf":
            raise InputError(f"a game can be exported as cnf, but not as {format}")
        return export_game(problem)
    except InputError as error:
        raise error.at(problem.name or "the game") from None


def export_game(game: Game) -> str:
    """A DIMACS formula that is satisfiable exactly when `game` can be won. Raises InputError if it is too large."""
    from reducer.search.sat import encode_game

    formula = encode_game(game.blind())
    legend = (f"var {variable} = {meaning}" for variable, meaning in sorted(formula.legend.items()))
    head = comments("c", [f"game {json.dumps(game_to_dict(replace(game, labels=())))}", *legend])
    return head + "".join(f"{line}\n" for line in dimacs_lines(formula.variables, formula.clauses))
