"""HTML pages that work offline: one file with its styles, scripts and data inside."""

import base64
import gzip
import json
from collections.abc import Sequence
from importlib import resources

from reducer.system.text import printable


def render(template: str, packages: Sequence[str], **values: object) -> str:
    """Fill a template from the `web` folder of one of `packages`. Every value is escaped unless marked safe."""
    import jinja2

    def verbatim(name: str) -> str:
        files = (resources.files(package) / "web" / name for package in packages)
        return next(file for file in files if file.is_file()).read_text(encoding="utf-8")

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(verbatim),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["printable"] = printable
    return environment.get_template(template).render(verbatim=verbatim, **values)


def pack(data: object) -> str:
    """JSON as gzip in base 64, for `unpack` in page.js. Plays and boards repeat themselves, and shrink tenfold."""
    return base64.b64encode(gzip.compress(json.dumps(data, separators=(",", ":")).encode(), 6, mtime=0)).decode()
