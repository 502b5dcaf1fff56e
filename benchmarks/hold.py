"""The three counts with a hold from the tests of knewjade/solution-finder (MIT), each as one `reducer search`."""

import itertools
import sys

from ordinary import header, process, row

from reducer.tetris import Game

COUNTS = [
    ("#####....# ######...# #######..# ######...#", "", 514),
    ("#####..... ######.... #######... ######....", "I", 711),
    ("######.... ######.... ######.... ######....", "T", 744),
]


def main() -> None:
    header("840 queues, srs, hold, empty", "First piece", "Wins", "Expected", "Seconds", "CPU seconds")
    for board, first, expected in COUNTS:
        rows, queues = tuple(board.split()), (first + "".join(rest) for rest in itertools.permutations("TIJLOSZ", 4))
        games = (
            Game(width=10, height=24, rows=rows, pieces=queue, k=1, rules="srs", objective="empty", hold=True)
            for queue in queues
        )
        records, *seconds = process(games, timeout=60)
        answers = [record["answer"] for record in records]
        row(f"`{board}`", first, answers.count("yes"), expected, *seconds)
        if (answers.count("yes"), answers.count("no")) != (expected, 840 - expected):
            sys.exit("the count differs")


if __name__ == "__main__":
    main()
