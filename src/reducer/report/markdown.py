"""A document as GitHub's Markdown."""

import re
from urllib.parse import quote

from reducer.report.document import Block, Code, Diagrams, Document, Plot, Table, Text, Value, spell
from reducer.runs.stored import PLOT_FOLDER
from reducer.system.text import printable

_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_MARKUP = re.compile(r"[\\`*_\[\]|~$#@{}]|:(?=\S)|(?<=www)\.|^[-+]|(?<=\d)[.)](?= )", re.IGNORECASE)
"""Punctuation that makes markup, mathematics, a link, a mention or an emoji; and what starts a list."""


def markdown(document: Document) -> str:
    parts = [f"# {escape(document.headline)}", escape(document.subject), *map(_block, document.caveats)]
    for title, blocks in document.sections.items():
        parts += [f"## {escape(title)}", *map(_block, blocks)]
    return "\n\n".join(parts) + "\n"


def escape(value: Value) -> str:
    return _MARKUP.sub(r"\\\g<0>", spell(value).strip()).translate(_ENTITIES)


def _block(block: Block) -> str:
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
            return f"![{name}]({PLOT_FOLDER}/{name}.svg)\n\n{escape(caption)}"
        case Table():
            table = block.on_paper()
            cells = [
                [escape(column.heading) for column in table.columns],
                ["--:" if column.numeric else "---" for column in table.columns],
                *([escape(value) for value in row] for row in table.rows),
            ]
            lines = "\n".join(f"| {' | '.join(line)} |" for line in cells)
            caption = table.caption and f"**{escape(table.caption)}**"
            return "\n\n".join(filter(None, (caption, lines, escape(table.note))))
