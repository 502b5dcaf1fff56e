"""A document as LaTeX. It compiles as it is, and each table can be copied into a paper."""

import itertools
import re
import unicodedata

from reducer.draw.tikz import tikz
from reducer.report.document import (
    Code,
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

_PREAMBLE = r"""% Each table needs the packages array, booktabs and longtable, and T1 font encoding.
% A plot needs graphicx and its file, and a diagram needs tikz.
\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{array, booktabs, graphicx, longtable, tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{1ex}
\begin{document}"""

_SPECIAL = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
    '"': r"\textquotedbl{}",
    **{character: rf"\{character}" for character in "#$%&_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # after \\ they would be its arguments
}
_OTHER_GLYPHS = "ÆæÐðØøÞþßĐđŁłŒœ\u0131\u2013\u2014\u2018\u2019\u201c\u201d"
_LIGATURE = re.compile(r"([-,'])(?=\1)")
_SIGNS = str.maketrans({"\u2265": r"\ge ", "\u00b2": "^2", "\u2212": "-"})
_DIAGRAM_CELL = 5.0
"""In points."""

_LONGEST_WORD = 14
_LINE = 118
"""About how many characters fit across the page in a table's type."""


def latex(document: Document, plot_folder: str) -> str:
    parts = [_PREAMBLE, rf"{{\Large\bfseries {escape(document.headline)}\par}}", escape(document.subject)]
    parts += [rf"\textbf{{{escape(caveat.text)}}}" for caveat in document.caveats]
    for section in document.sections:
        parts.append(rf"\section*{{{escape(section.title)}}}")
        for kind, blocks in itertools.groupby(on_paper(section.blocks), key=type):  # plots share a line
            parts.append(("\n" if kind is Plot else "\n\n").join(_block(block, plot_folder) for block in blocks))
    return "\n\n".join([*parts, "\\end{document}\n"])


def escape(value: Value) -> str:
    """Text for pdfLaTeX. A long word may break, and a character that it has no glyph for is given by its code."""
    if isinstance(value, Prose):
        return "".join(f"${run.translate(_SIGNS)}$" if at % 2 else escape(run) for at, run in enumerate(value.runs))
    words = unicodedata.normalize("NFC", spell(value)).split(" ")
    return _LIGATURE.sub(r"\1{}", " ".join(map(_word, words)))


def _word(word: str) -> str:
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


def _block(block: Printed, plot_folder: str) -> str:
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
        case Plot(name, caption):
            file = f"{plot_folder}/{name}.pdf"
            picture = rf"\IfFileExists{{{file}}}{{\includegraphics[width=\linewidth]{{{file}}}}}{{({file} is missing)}}"
            words = rf"\footnotesize\raggedright {escape(caption)}"
            return rf"\begin{{minipage}}[t]{{0.46\linewidth}}{picture}\par{words}\medskip\end{{minipage}}\hfill"
        case Table(caption, columns, rows):
            head = " & ".join(escape(column.heading) for column in columns)
            return "\n".join(
                [
                    rf"{{\footnotesize\setlength{{\tabcolsep}}{{4pt}}\begin{{longtable}}{{{_alignment(block)}}}",
                    *([rf"\multicolumn{{{len(columns)}}}{{l}}{{\bfseries {escape(caption)}}} \\"] if caption else []),
                    rf"\toprule {head} \\ \midrule \endhead \bottomrule \endfoot",
                    *(" & ".join(map(escape, row)) + r" \\" for row in rows),
                    r"\end{longtable}}",
                ]
            )


def _diagram(diagram: Diagram) -> str:
    picture = tikz(diagram.shapes, "a diagram", _DIAGRAM_CELL)
    labels = r" \\ ".join(map(escape, diagram.labels))
    return rf"{{\scriptsize\begin{{tabular}}[b]{{@{{}}c@{{}}}}{picture} \\ {labels}\end{{tabular}}}}\hspace{{4pt}}"


def _alignment(table: Table) -> str:
    """Columns keep their natural widths if they fit. Otherwise the widest share what is left, and wrap."""
    widths = [
        2 + max([len(column.heading), *(len(spell(row[index])) for row in table.rows)])
        for index, column in enumerate(table.columns)
    ]
    widest = min(max(widths), _LINE)
    while widest > _LONGEST_WORD and sum(min(width, widest) for width in widths) > _LINE:
        widest -= 1
    wrapped = rf">{{\raggedright\arraybackslash}}p{{{(widest - 2) / _LINE:.2f}\linewidth}}"
    columns = zip(table.columns, widths, strict=True)
    return "".join(wrapped if width > widest else "r" if column.numeric else "l" for column, width in columns)
