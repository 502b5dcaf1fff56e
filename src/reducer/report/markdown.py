"""A document as GitHub's Markdown."""

import re
from urllib.parse import quote

from reducer.report.document import Code, Diagrams, Document, Plot, Printed, Table, Text, Value, on_paper, spell
from reducer.system.text import printable

_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_MARKUP = re.compile(r"[\\`*_\[\]|~$#@{}]|:(?=\S)|(?<=www)\.|^[-+]|(?<=\d)[.)](?= )", re.IGNORECASE)
"""Punctuation that makes markup, mathematics, a link, a mention or an emoji; and what starts a list."""


def markdown(document: Document, plot_folder: str) -> str:
    parts = [f"# {escape(document.headline)}", escape(document.subject)]
    parts += [_block(caveat, plot_folder) for caveat in document.caveats]
    for section in document.sections:
        parts.append(f"## {escape(section.title)}")
        parts += [_block(block, plot_folder) for block in on_paper(section.blocks)]
    return "\n\n".join(parts) + "\n"


def escape(value: Value) -> str:
    return _MARKUP.sub(r"\\\g<0>", spell(value).strip()).translate(_ENTITIES)


def _block(block: Printed, plot_folder: str) -> str:
    match block:
        case Text(text, style, lead, link):
            linked = f"[{escape(link.text)}]({quote(link.file)})" if link else ""
            parts = lead and f"**{escape(lead)}.**", escape(text), linked
            return ("> " if style == "caution" else "") + " ".join(filter(None, parts))
        case Diagrams():
            return ""  # Markdown holds a picture only as a file, which a Plot is
        case Code(lines):
            return "\n".join(f"    {printable(line)}" for line in lines)
        case Plot(name, caption):
            return f"![{name}]({plot_folder}/{name}.svg)\n\n{escape(caption)}"
        case Table(caption, columns, rows):
            cells = [
                [escape(column.heading) for column in columns],
                ["--:" if column.numeric else "---" for column in columns],
                *([escape(value) for value in row] for row in rows),
            ]
            table = "\n".join(f"| {' | '.join(line)} |" for line in cells)
            return "\n\n".join(filter(None, (caption and f"**{escape(caption)}**", table, escape(block.note))))
