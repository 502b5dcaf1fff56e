"""A proof as one HTML file, and as LaTeX with TikZ."""

import re

from reducer.draw.page import render
from reducer.draw.svg import svg
from reducer.draw.tikz import tikz
from reducer.report.latex import escape
from reducer.report.theorem.paper import Figure, Heading, Paper, Paragraph, Table, Words
from reducer.system.text import counted

_PREAMBLE = r"""% This compiles as it is. For a paper's appendix, load these packages and copy the document's body.
\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{longtable, tikz}
\begin{document}"""
_ROWS_ON_A_PAGE = 40


def html(paper: Paper) -> str:
    return render(
        "theorem.html",
        ["reducer.report", "reducer.draw"],
        title=paper.title,
        blocks=[(type(block).__name__, block) for block in paper.blocks],
        svg=svg,
        counted=counted,
        mathematics=lambda text: re.split(
            r"([asT]+)", text.replace(">=", "≥").replace("^2", "²").replace("-", "\u2212")
        ),
    )


def latex(paper: Paper) -> str:
    blocks = [_PREAMBLE, rf"\section{{{escape(paper.title)}}}", *map(_block, paper.blocks), "\\end{document}\n"]
    return "\n\n".join(blocks)


def _words(words: Words) -> str:
    return "".join("$" + text.replace(">=", r"\ge") + "$" if formula else escape(text) for formula, text in words)


def _block(block: Heading | Paragraph | Table | Figure) -> str:
    match block:
        case Heading(text):
            return rf"\subsection{{{escape(text)}}}"
        case Paragraph(words, ""):
            return _words(words)
        case Paragraph(words, "Proof"):
            return rf"\smallskip\noindent\textit{{Proof.}} {_words(words)}"
        case Paragraph(words, lead):
            return rf"\medskip\noindent\textbf{{{lead}.}} {{\itshape {_words(words)}}}"
        case Table(headings, rows):
            head = " & ".join(map(escape, headings))
            lines = [" & ".join(map(_words, row)) + r" \\" for row in rows]
            kind = "longtable" if len(rows) > _ROWS_ON_A_PAGE else "tabular"  # the first lines up only on a second run
            start = rf"\begin{{center}}\footnotesize\begin{{{kind}}}{{{'l' * len(headings)}}} \hline {head} \\ \hline"
            return "\n".join([start, *lines, rf"\hline \end{{{kind}}}\end{{center}}"])
        case Figure(caption, strips, beyond):
            more = f" The proof's HTML page has {counted(len(beyond), 'more row')} of pictures." if beyond else ""
            pictures = "".join(
                rf"\noindent{tikz(strip, 'a row of pictures')}\par\nopagebreak" + "\n" for strip in strips
            )
            return rf"\medskip{pictures}\noindent{{\footnotesize {_words(caption)}{more}\par}}\medskip"
