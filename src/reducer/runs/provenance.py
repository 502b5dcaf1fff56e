"""What a run's results depend on, and how to make them again."""

import contextlib
import hashlib
import json
import platform
import sys
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from reducer.reductions import Reduction
from reducer.verify.options import Options
from reducer.verify.result import Run
from reducer.version import __version__

_LIBRARIES = ("pulp", "highspy", "python-sat", "numba", "numpy")
_DECIDING = ("partition", "schemes", "reductions", "search", "check", "tetris", "verify")
_LIMITS = ("timeout", "memory")


@dataclass(frozen=True)
class About:
    """What a reduction says of itself. `code` is a digest of a plug-in and of what it imported from beside it."""

    source: str
    reconstruction: bool
    code: str | None = None


def describe(reduction: Reduction) -> About:
    """This loads a plug-in. Raises InputError."""
    source, reconstruction = reduction.source, reduction.reconstruction
    if reduction.plugin is None:
        return About(source, reconstruction)
    digest = hashlib.sha256(reduction.plugin.text.encode())
    for path in _imported_beside(Path(reduction.plugin.path).absolute()):
        digest.update(path.read_bytes())
    return About(source, reconstruction, digest.hexdigest())


def _imported_beside(plugin: Path) -> list[Path]:
    found = []
    for name, module in list(sys.modules.items()):
        path, package = Path(getattr(module, "__file__", None) or ""), plugin.parent / name.partition(".")[0]
        if path == package.with_suffix(".py") or path.is_relative_to(package):
            found.append(path)
    return sorted(found)


def run_record(options: Options, reduction: Reduction, about: About, command: str | None) -> Run:
    """Its fingerprint covers the code of reducer and of a plug-in, and every option but the limits."""
    settings = vars(options) | {"reduction": reduction.name, "rules": reduction.rules}
    decisive = {name: value for name, value in settings.items() if name not in _LIMITS}
    text = json.dumps([__version__, _own_code(), about.code, decisive], sort_keys=True)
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


def _own_code() -> str:
    """A digest of the code that answers depend on. In a checkout it changes while the version does not."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    for path in sorted(path for part in _DECIDING for path in (package / part).rglob("*.*")):
        if path.suffix in (".py", ".toml"):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _versions() -> dict[str, str]:
    from importlib import metadata

    versions = {"reducer": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        with contextlib.suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    return versions
