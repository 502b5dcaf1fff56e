"""A document as LaTeX. It compiles as it is, and each table and plot is also a float for a paper."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from reducer.draw.tikz import tikz
from reducer.report.document import (
    Code,
    Column,
    Diagram,
    Diagrams,
    Document,
    Plot,
    Printed,
    Prose,
    Table,
    Text,
    Value,
    on_paper,
    spell,
)
from reducer.runs.stored import PLOT_FOLDER, TABLE_FOLDER

_NEEDS = r"""% Needs \usepackage[T1]{fontenc} and \usepackage{array, booktabs, graphicx, longtable}."""
_PREAMBLE = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{array, booktabs, float, graphicx, longtable, tikz}
\floatplacement{table}{H}
\floatplacement{figure}{H}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\begin{document}"""

_BESIDE = r"\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi "
"""The folder of the file that is being read, wherever the paper is that inputs it."""

_AT_MOST_THE_LINE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"

_SPECIAL = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    **{character: rf"\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # after \\ they would be its arguments
}
_OTHER_GLYPHS = "\u00d7ÆæÐðØøÞþßĐđŁłŒœ\u0131\u2013\u2014\u2018\u2019\u201c\u201d"
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_SIGNS = str.maketrans({"\u2265": r"\ge ", "\u00b2": "^2", "\u2212": "-"})
_DIAGRAM_CELL = 5.0
"""In points."""

_TABLE_TYPE = r"\footnotesize\setlength{\tabcolsep}{4pt}"
_MOST_LINES, _WRAPS_AT = 44, 40
"""A float holds so many lines of a table, whose long cells take one for every so many characters."""

_SHORT_HEADING = 8
_LONGEST_WORD = 14
_LINE = 118
"""About how many characters fit across the page in a table's type."""

_PAGE, _OWN = (1.0, r"\linewidth"), (56.0, "em")
"""The width of that line: a long table takes the page's, and any other keeps its own and shrinks as a whole."""


def latex(document: Document, *, floats: bool = False) -> str:
    """With `floats`, each table and plot has a number, a caption and a label, as in `float_files`."""
    parts = [_PREAMBLE, rf"{{\Large\bfseries\raggedright {escape(document.headline)}\par}}", escape(document.subject)]
    parts += [rf"\textbf{{{escape(caveat.text)}}}" for caveat in document.caveats]
    for title, blocks in _sections(document):
        parts.append(rf"\section*{{{escape(title)}}}")
        parts += [
            _float(block, f"{PLOT_FOLDER}/") if floats and isinstance(block, Table | Plot) else _block(block)
            for block in blocks
        ]
    return "\n\n".join([*parts, "\\end{document}\n"])


def float_files(document: Document) -> dict[str, str]:
    """Each table and plot as a file for a paper to input, by its path. A plot's PDF must lie beside it."""
    blocks = (block for _, blocks in _sections(document) for block in blocks if isinstance(block, Table | Plot))
    folders = {Plot: PLOT_FOLDER, Table: TABLE_FOLDER}
    return {f"{folders[type(block)]}/{block.name}.tex": f"{_NEEDS}\n{_float(block, _BESIDE)}\n" for block in blocks}


def _sections(document: Document) -> Iterator[tuple[str, list[Printed]]]:
    """Each table gets a caption and a name of its own, from its section if need be."""
    taken: Counter[str] = Counter()

    def named(table: Table, title: str) -> Table:
        caption = table.caption or title
        name = table.name or re.sub("[^a-z0-9]+", "-", caption.lower())[:40].strip("-") or "table"
        taken[name] += 1
        return replace(table, caption=caption, name=name + f"-{taken[name]}" * (taken[name] > 1))

    for section in document.sections:
        blocks = [block for block in on_paper(section.blocks) if not (isinstance(block, Text) and block.about_html)]
        yield section.title, [named(block, section.title) if isinstance(block, Table) else block for block in blocks]


def escape(value: Value) -> str:
    """Text for pdfLaTeX. A long word may break, and a character that it has no glyph for is given by its code."""
    if isinstance(value, Prose):
        return "".join(f"${run.translate(_SIGNS)}$" if at % 2 else escape(run) for at, run in enumerate(value.runs))
    words = unicodedata.normalize("NFC", spell(value)).split(" ")
    return _LIGATURE.sub(r"\1{}", " ".join(map(_word, words)))


def _word(word: str) -> str:
    if len(word) > 2 * _LONGEST_WORD and "/" in word:
        return r"/\allowbreak{}".join(map(_word, word.split("/")))
    glyphs = [*map(_glyph, word)]
    if len(word) <= 2 * _LONGEST_WORD:
        return "".join(glyphs)
    parts = ("".join(glyphs[start : start + _LONGEST_WORD]) for start in range(0, len(word), _LONGEST_WORD))
    return r"\allowbreak{}".join(parts)


def _glyph(character: str) -> str:
    accented = character <= "\u017e" and unicodedata.normalize("NFD", character)[0].isascii()
    if accented or character in _OTHER_GLYPHS:
        return _SPECIAL.get(character, character)
    return rf"\allowbreak{{[}}U+{ord(character):04X}{{]}}"


def _block(block: Printed) -> str:
    match block:
        case Text(text, "claim", lead):
            return rf"\medskip\textbf{{{escape(lead)}.}} {{\itshape {escape(text)}}}"
        case Text(text, _, lead):
            return (rf"\textit{{{escape(lead)}.}} " if lead else "") + escape(text)
        case Diagrams(caption, diagrams, shown):
            more = f" The first {shown} of {len(diagrams):,} are drawn." if len(diagrams) > shown else ""
            lines = [
                r"{\footnotesize\raggedright\setlength{\lineskip}{6pt}",
                rf"{escape(caption)}{more}\par\nopagebreak",
            ]
            return "\n".join([*lines, *map(_diagram, diagrams[:shown]), r"\par}\smallskip"])
        case Code(lines):
            return "\n".join(rf"{{\raggedright\ttfamily\small {escape(line)}\par}}" for line in lines)
        case Table():
            return _long_table(block, "") if _is_long(block) else f"{{{_tabular(block)}\\par}}\\medskip"
        case Plot():
            return _float(block, f"{PLOT_FOLDER}/")


def _float(block: Table | Plot, folder: str) -> str:
    """A table that is too long for a page breaks across several, and so stays where it is put."""
    if isinstance(block, Plot):
        file = f"{folder}{block.name}.pdf"
        found, missing = (
            rf"{_AT_MOST_THE_LINE}{{\includegraphics[scale=0.8]{{{file}}}}}",
            f"({escape(block.name)}.pdf is missing)",
        )
        picture = rf"\IfFileExists{{{file}}}{{{found}}}{{{missing}}}"
        caption = rf"\caption{{{escape(block.caption)}}}\label{{fig:{block.name}}}"
        return "\n".join([r"\begin{figure}", r"\centering", picture, caption, r"\end{figure}"])
    words = " ".join(filter(None, (f"{escape(block.caption.rstrip('.'))}.", escape(block.note))))
    caption = rf"\caption{{{words}}}\label{{tab:{block.name}}}"
    if _is_long(block):
        return _long_table(block, caption)
    return "\n".join([r"\begin{table}", r"\centering", rf"{caption}\smallskip", _tabular(block), r"\end{table}"])


def _is_long(table: Table) -> bool:
    longest = (max((len(spell(cell)) for cell in row), default=0) for row in table.rows)
    return sum(1 + characters // _WRAPS_AT for characters in longest) > _MOST_LINES


def _tabular(table: Table) -> str:
    opening = rf"{_TABLE_TYPE}{_AT_MOST_THE_LINE}{{\begin{{tabular}}{{{_alignment(table, _OWN)}}}"
    return "\n".join([opening, _head(table), *_rows(table), r"\bottomrule \end{tabular}}"])


def _long_table(table: Table, caption: str) -> str:
    first = rf"{caption}\\ {_head(table)} \endfirsthead " if caption else ""
    return "\n".join(
        [
            rf"{{{_TABLE_TYPE}\setlength{{\LTcapwidth}}{{\linewidth}}\begin{{longtable}}{{{_alignment(table, _PAGE)}}}",
            rf"{first}{_head(table)} \endhead \bottomrule \endfoot",
            *_rows(table),
            r"\end{longtable}}",
        ]
    )


def _head(table: Table) -> str:
    def stacked(column: Column) -> str:
        first, *others = map(escape, _heading_lines(column))
        lines, side = r" \\ ".join([first, *others]), "r" if column.numeric else "l"
        return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{lines}\end{{tabular}}" if others else first

    return rf"\toprule {' & '.join(map(stacked, table.columns))} \\ \midrule"


def _heading_lines(column: Column) -> list[str]:
    """A long heading breaks after its commas, or else between its words."""
    if len(column.heading) <= _SHORT_HEADING:
        return [column.heading]
    parts = re.split("(?<=,) ", column.heading)
    return (
        parts
        if len(parts) > 1 or not column.numeric
        else textwrap.wrap(column.heading, _SHORT_HEADING, break_long_words=False)
    )


def _rows(table: Table) -> Iterator[str]:
    return (" & ".join(map(escape, row)) + r" \\" for row in table.rows)


def _diagram(diagram: Diagram) -> str:
    picture = tikz(diagram.shapes, "a diagram", _DIAGRAM_CELL)
    labels = r" \\ ".join(map(escape, diagram.labels))
    return rf"{{\scriptsize\begin{{tabular}}[b]{{@{{}}c@{{}}}}{picture} \\ {labels}\end{{tabular}}}}\hspace{{4pt}}"


def _alignment(table: Table, line: tuple[float, str]) -> str:
    """Columns keep their natural widths if they fit. Otherwise the widest share what is left, and wrap."""
    widths = [
        2 + max([*map(len, _heading_lines(column)), *(len(spell(row[index])) for row in table.rows)])
        for index, column in enumerate(table.columns)
    ]
    widest = min(max(widths), _LINE)
    while widest > _LONGEST_WORD and sum(min(width, widest) for width in widths) > _LINE:
        widest -= 1
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{(widest - 2) / _LINE * line[0]:.2f}{line[1]}}}"
    columns = zip(table.columns, widths, strict=True)
    return "".join(wrapped if width > widest else "r" if column.numeric else "l" for column, width in columns)
