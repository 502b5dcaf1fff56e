"""The words of a report that a newcomer cannot guess."""

from collections.abc import Iterable

from reducer.report.document import Section, Text
from reducer.report.survey import Survey

_TERMS = (
    "s and T: an instance of 3-Partition is 3s numbers. It is a YES if they split into s triples that each sum to T.",
    "Block and bucket: a reduction turns each number into a block of pieces, and builds a bucket in the board for each "
    "triple.",
    "Blind: the search sees the board, the queue, the rules and the goal, and nothing of the instance.",
    "State: a position that the search holds after some pieces. A game is a NO once no state is left alive.",
    "Forward and backward map: the reduction's own recipes, from triples to a winning play and back.",
    "Wells: the regions of the board that a winning play must fill exactly. The search finds them by itself, and its "
    "method of that name follows each one apart.",
)

_METHODS = {
    "counters": "Counters: the method that keeps only the depth of each deep column.",
    "spare": "Spare: the method that looks for a win with a few cells to spare, or with a hold.",
    "boards": "Boards: the method that follows whole boards, piece by piece.",
    "beam": "Beam: the method that follows only the most promising boards. It never says NO.",
    "plain": "Plain: the method that tries every play, with no pruning.",
}


def terms_section(surveys: Iterable[Survey]) -> Section:
    used = {method for survey in surveys for method in survey.methods}
    methods = (text for method, text in _METHODS.items() if method in used)
    return Section("Terms", [Text(text, "small") for text in (*_TERMS, *methods)])
