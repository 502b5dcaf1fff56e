"""A document as LaTeX. It compiles as it is, and each table and plot is also a float for a paper."""

import functools
import re
import textwrap
import unicodedata
from collections import Counter
from dataclasses import replace

from reducer.draw.tikz import tikz
from reducer.report.document import Block, Code, Column, Diagrams, Document, Plot, Table, Text, Value, parts, spell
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


def latex(document: Document) -> str:
    lines = [_PREAMBLE, rf"{{\Large\bfseries\raggedright {escape(document.headline)}\par}}", escape(document.subject)]
    lines += [rf"\textbf{{{escape(caveat.text)}}}" for caveat in document.caveats]
    for title, blocks in _sections(document).items():
        lines += [rf"\section*{{{escape(title)}}}", *map(_block, blocks)]
    return "\n\n".join([*lines, "\\end{document}\n"])


def float_files(document: Document) -> dict[str, str]:
    """Each table and plot as a file for a paper to input, by its path. A plot's PDF must lie beside it."""
    blocks = [block for blocks in _sections(document).values() for block in blocks]
    files = {f"{TABLE_FOLDER}/{block.name}": _table(block) for block in blocks if isinstance(block, Table)}
    files |= {f"{PLOT_FOLDER}/{block.name}": _figure(block, _BESIDE) for block in blocks if isinstance(block, Plot)}
    return {f"{path}.tex": f"{_NEEDS}\n{text}\n" for path, text in files.items()}


def _sections(document: Document) -> dict[str, list[Block]]:
    """Each table gets a caption and a name of its own, from its section if need be."""
    taken: Counter[str] = Counter()

    def named(block: Block, title: str) -> Block:
        if not isinstance(block, Table):
            return block
        caption = block.caption or title
        name = block.name or file_stem(caption) or "table"
        taken[name] += 1
        return replace(block.on_paper(), caption=caption, name=name + f"-{taken[name]}" * (taken[name] > 1))

    return {
        title: [named(block, title) for block in blocks if not (isinstance(block, Text) and block.about_html)]
        for title, blocks in document.sections.items()
    }


def file_stem(text: str) -> str:
    """A name that is safe in a path and in a label."""
    return re.sub("[^a-z0-9]+", "-", text.lower())[:40].strip("-")


def escape(value: Value) -> str:
    """Text for pdfLaTeX. A long word may break, and a character that it has no glyph for is given by its code."""
    return "".join(f"${part.translate(_SIGNS)}$" if at % 2 else _text(part) for at, part in enumerate(parts(value)))


def _text(text: str) -> str:
    words = unicodedata.normalize("NFC", text).split(" ")
    return _LIGATURE.sub(r"\1{}", " ".join(map(_word, words)))


def _word(word: str) -> str:
    if len(word) > 2 * _LONGEST_WORD and "/" in word:
        return r"/\allowbreak{}".join(map(_word, word.split("/")))
    glyphs = [*map(_glyph, word)]
    if len(word) <= 2 * _LONGEST_WORD:
        return "".join(glyphs)
    chunks = ("".join(glyphs[start : start + _LONGEST_WORD]) for start in range(0, len(word), _LONGEST_WORD))
    return r"\allowbreak{}".join(chunks)


@functools.cache
def _glyph(character: str) -> str:
    accented = character <= "\u017e" and unicodedata.normalize("NFD", character)[0].isascii()
    if accented or character in _OTHER_GLYPHS:
        return _SPECIAL.get(character, character)
    return rf"\allowbreak{{[}}U+{ord(character):04X}{{]}}"


def _block(block: Block) -> str:
    match block:
        case Text(text, "claim", lead):
            return rf"\medskip\textbf{{{escape(lead)}.}} {{\itshape {escape(text)}}}"
        case Text(text, _, lead):
            return (rf"\textit{{{escape(lead)}.}} " if lead else "") + escape(text)
        case Code(lines):
            return "\n".join(rf"{{\raggedright\ttfamily\small {escape(line)}\par}}" for line in lines)
        case Diagrams():
            return _diagrams(block)
        case Table():
            return _table(block)
        case Plot():
            return _figure(block, f"{PLOT_FOLDER}/")


def _diagrams(block: Diagrams) -> str:
    more = f" The first {block.shown} of {len(block.diagrams):,} are drawn." * (len(block.diagrams) > block.shown)
    lines = [r"{\footnotesize\raggedright\setlength{\lineskip}{6pt}", rf"{escape(block.caption)}{more}\par\nopagebreak"]
    for diagram in block.diagrams[: block.shown]:
        picture = tikz(diagram.shapes, "a diagram", _DIAGRAM_CELL)
        lines.append(rf"{{\scriptsize{_stacked([picture, *map(escape, diagram.labels)], 'c')}}}\hspace{{4pt}}")
    return "\n".join([*lines, r"\par}\smallskip"])


def _stacked(lines: list[str], side: str) -> str:
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}" + r" \\ ".join(lines) + r"\end{tabular}"


def _figure(plot: Plot, folder: str) -> str:
    file = f"{folder}{plot.name}.pdf"
    found = rf"{_AT_MOST_THE_LINE}{{\includegraphics[scale=0.8]{{{file}}}}}"
    picture = rf"\IfFileExists{{{file}}}{{{found}}}{{({escape(plot.name)}.pdf is missing)}}"
    caption = rf"\caption{{{escape(plot.caption)}}}\label{{fig:{plot.name}}}"
    return "\n".join([r"\begin{figure}", r"\centering", picture, caption, r"\end{figure}"])


def _table(table: Table) -> str:
    """A float. One that is too long for a page breaks across several, and so stays where it is put."""
    said = " ".join(filter(None, (f"{escape(table.caption.rstrip('.'))}.", escape(table.note))))
    caption = rf"\caption{{{said}}}\label{{tab:{table.name}}}"
    head = rf"\toprule {' & '.join(map(_heading, table.columns))} \\ \midrule"
    rows = [" & ".join(map(escape, row)) + r" \\" for row in table.rows]
    longest = (max((len(spell(cell)) for cell in row), default=0) for row in table.rows)
    if sum(1 + characters // _WRAPS_AT for characters in longest) > _MOST_LINES:
        begin = rf"\setlength{{\LTcapwidth}}{{\linewidth}}\begin{{longtable}}{{{_alignment(table, _PAGE)}}}"
        heads = rf"{caption}\\ {head} \endfirsthead {head} \endhead \bottomrule \endfoot"
        return "\n".join([rf"{{{_TABLE_TYPE}{begin}", heads, *rows, r"\end{longtable}}"])
    begin = rf"{_TABLE_TYPE}{_AT_MOST_THE_LINE}{{\begin{{tabular}}{{{_alignment(table, _OWN)}}}"
    tabular = [begin, head, *rows, r"\bottomrule \end{tabular}}"]
    return "\n".join([r"\begin{table}", r"\centering", rf"{caption}\smallskip", *tabular, r"\end{table}"])


def _heading(column: Column) -> str:
    lines = [*map(escape, _heading_lines(column))]
    return _stacked(lines, "r" if column.numeric else "l") if len(lines) > 1 else lines[0]


def _heading_lines(column: Column) -> list[str]:
    """A long heading breaks after its commas, or else between its words."""
    if len(column.heading) <= _SHORT_HEADING:
        return [column.heading]
    if ", " in column.heading or not column.numeric:
        return re.split("(?<=,) ", column.heading)
    return textwrap.wrap(column.heading, _SHORT_HEADING, break_long_words=False)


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
