"""What a run's results depend on, and how to make them again."""

import contextlib
import functools
import hashlib
import json
import platform
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from reducer.compare.options import Options
from reducer.errors import InputError
from reducer.reductions import Reduction
from reducer.runs.stored import Run
from reducer.runs.workers import Failure, Job, Pool
from reducer.schemes.files import built_in_text
from reducer.system.records import read_bytes
from reducer.tetris.rotation import rules_to_dict
from reducer.version import __version__

_LIBRARIES = ("pulp", "highspy", "python-sat", "numba", "numpy")
_PRESENTING = (
    "cli", "report", "draw", "grundy", "verify", "discover", "diagnosis", "prove", "counterexamples", "instances",
)  # fmt: skip
"""The folders on which no result depends. All other code counts, so a new module cannot be forgotten."""

_EXTENT = ("timeout", "memory", "certify", "cross_check")
"""The options that say how much is done, and not what the answers are about."""

_LOAD_SECONDS = 10.0
"""A plug-in gets at least this long to load, however short the timeout."""

Helpers = tuple[tuple[str, str], ...]
"""The name and the digest of each of the user's files that a plug-in may import."""


@dataclass(frozen=True)
class ReductionInfo:
    """What a reduction says of itself. `code` is a digest of a plug-in's text and of its `helpers`."""

    source: str
    reconstruction: bool
    distinct: bool = False
    code: str | None = None
    helpers: Helpers = ()


def describe(reduction: Reduction) -> ReductionInfo:
    """This loads a plug-in. Raises InputError."""
    source, reconstruction = reduction.source, reduction.reconstruction
    if reduction.plugin is None:
        return ReductionInfo(source, reconstruction, reduction.distinct)
    helpers = _helpers(reduction)
    code = hashlib.sha256(json.dumps([reduction.plugin.text, helpers]).encode()).hexdigest()
    return ReductionInfo(source, reconstruction, reduction.distinct, code, helpers)


def describe_in(pool: Pool, reduction: Reduction, timeout: float | None, memory: float | None) -> ReductionInfo:
    """As `describe`. A plug-in is asked in a worker, since merely loading it may print, hang or crash."""
    if reduction.plugin is None:
        return describe(reduction)
    timeout = None if timeout is None else max(timeout, _LOAD_SECONDS)
    about = pool.run(Job(functools.partial(describe, reduction), timeout, memory))
    if isinstance(about, Failure):
        raise InputError(f"{reduction.name}: the file could not be loaded: {about.reason}")
    return about


def _helpers(reduction: Reduction) -> Helpers:
    paths = reduction.plugin.sources() if reduction.plugin and reduction.scheme is None else []
    return tuple((path.name, hashlib.sha256(read_bytes(path)).hexdigest()) for path in paths)


class SourceCode:
    """The code of a run as it is on this machine, to be sent to another and compared with what that one has."""

    def __init__(self, reduction: Reduction, about: ReductionInfo) -> None:
        self._version, self._own = __version__, own_code()
        self._reduction, self._helpers = reduction, about.helpers

    def difference(self) -> str | None:
        """On the other machine: how its code differs, in words that follow its name. It runs no plug-in."""
        if self._version != __version__:
            return f"has reducer {__version__}, but this run has {self._version}"
        if self._own != own_code.__wrapped__():
            return f"has reducer {__version__} too, but with other code"
        if self._own != own_code():
            return "was started before its reducer was changed"
        names = {name for name, _ in self._helpers}
        for name, digest in _helpers(self._reduction):
            if name in names and (name, digest) not in self._helpers:
                return f"has another {name}, which {self._reduction.name} imports"
        return None


def run_record(options: Options, reduction: Reduction, about: ReductionInfo, command: str | None) -> Run:
    """Its fingerprint covers the code of reducer and of a plug-in, and every option but those of `_EXTENT`."""
    settings = vars(options) | vars(reduction.variant) | {"reduction": reduction.name, "rules": reduction.rules}
    del settings["rotation"]
    rotation = None if (table := reduction.variant.rotation) is None else rules_to_dict(table)
    decisive = {name: value for name, value in settings.items() if name not in _EXTENT}
    text = json.dumps([__version__, own_code(), about.code, decisive, rotation], sort_keys=True)
    return Run(
        fingerprint=hashlib.sha256(text.encode()).hexdigest()[:12],
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        commands=() if command is None else (command,),
        options=settings,
        reduction=reduction.name,
        source=about.source,
        reconstruction=about.reconstruction,
        versions=_versions(),
        rotation=rotation,
        scheme=None if reduction.scheme is None else _text(reduction),
    )


def _text(reduction: Reduction) -> str:
    return reduction.plugin.text if reduction.plugin else built_in_text(reduction.name)


@functools.cache
def own_code() -> str:
    """A digest of the code that answers depend on. In a checkout it changes while the version does not."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(package.rglob("*.*")):
        if path.suffix in (".py", ".toml") and path.relative_to(package).parts[0] not in _PRESENTING:
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _versions() -> dict[str, str]:
    from importlib import metadata

    versions = {"reducer": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    return versions
