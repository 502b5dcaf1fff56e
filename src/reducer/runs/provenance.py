"""What a run's results depend on, and how to make them again."""

import contextlib
import functools
import hashlib
import json
import platform
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from reducer.records import read_bytes
from reducer.reductions import Reduction
from reducer.tetris.rotation import rules_to_dict
from reducer.verify.options import Options
from reducer.verify.result import Run
from reducer.version import __version__

_LIBRARIES = ("pulp", "highspy", "python-sat", "numba", "numpy")
_PRESENTING = ("cli", "report", "draw", "grundy", "experiments", "diagnosis", "prove", "instances")
"""The folders on which no result depends. All other code counts, so a new module cannot be forgotten."""

_LIMITS = ("timeout", "memory")


@dataclass(frozen=True)
class About:
    """What a reduction says of itself. `code` is a digest of a plug-in and of the files that it may import."""

    source: str
    reconstruction: bool
    code: str | None = None


def describe(reduction: Reduction) -> About:
    """This loads a plug-in. Raises InputError."""
    source, reconstruction = reduction.source, reduction.reconstruction
    if reduction.plugin is None:
        return About(source, reconstruction)
    digest = hashlib.sha256(reduction.plugin.text.encode())
    for path in reduction.plugin.sources() if reduction.scheme is None else ():
        digest.update(hashlib.sha256(read_bytes(path)).digest())
    return About(source, reconstruction, digest.hexdigest())


def run_record(options: Options, reduction: Reduction, about: About, command: str | None) -> Run:
    """Its fingerprint covers the code of reducer and of a plug-in, and every option but the limits."""
    variant = reduction.variant
    settings = vars(options) | vars(variant) | {"reduction": reduction.name, "rules": reduction.rules}
    settings["rotation"] = variant.rotation and rules_to_dict(variant.rotation)
    decisive = {name: value for name, value in settings.items() if name not in _LIMITS}
    text = json.dumps([__version__, own_code(), about.code, decisive], sort_keys=True)
    return Run(
        fingerprint=hashlib.sha256(text.encode()).hexdigest()[:12],
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        commands=() if command is None else (command,),
        options=settings,
        reduction=reduction.name,
        source=about.source,
        reconstruction=about.reconstruction,
        versions=_versions(),
    )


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
