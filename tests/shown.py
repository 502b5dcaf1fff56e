"""Games, plays and names for the tests of pictures and reports."""

from reducer.reductions import load_reduction
from reducer.tetris import Game, Placement

NAMES = [
    "</script><script>alert(1)</script>",
    '<img src=x onerror=alert(1)> & "quoted" <!--',
    "{{ 7 * 7 }} {% raw %}",
    "a|b *c* _d_ `e` [f](g) ![h](i) ~~j~~ $k$ www.example.org http://example.org :smile: @someone #1",
    r"[1] 100% \end{document} \input{x} ^^41 ~ & # -- ?` <<",
    "=1+1",
    "line\nbreak\x1b[2J\u202e\x00\uffff",
    "Erdős, Łukasiewicz, ŉ, 中文 😀",
    "../../outside",
    "x" * 500,
]

TWO_CLEARS = Game(width=4, height=6, rows=("#...", "###."), pieces="JOO", k=4, rules="srs", name="two clears")
TWO_CLEARS_PLAY = (
    Placement(cells=((1, 1), (2, 1), (3, 1), (3, 0))),
    Placement(moves="L D4"),
    Placement(moves="R D4"),
)


def reduced(numbers=(5, 4, 4, 5, 6, 4), target=14, groups=((0, 1, 3), (2, 4, 5)), reduction="dhl2002"):
    """A reduction's game and the play that its proof intends."""
    loaded = load_reduction(reduction)
    return loaded.reduce(numbers, target), loaded.forward(numbers, target, groups)
