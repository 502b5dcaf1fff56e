"""The public surface of the installed reducer. Run this file on a release to record what later ones must keep."""

import dataclasses
import importlib
import inspect
import json

import typer

from reducer.cli import _app

PACKAGES = ("", ".partition", ".tetris", ".reductions", ".search", ".check", ".verify", ".grundy", ".draw", ".report")


def arguments(function):
    """Each argument as text: "*" marks one that goes by keyword only, and "=" one that may be left out."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        "*" * (p.kind == p.KEYWORD_ONLY) + p.name + "=" * (p.default is not p.empty)
        for p in parameters
        if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
    ]


def names():
    found = {}
    for package in PACKAGES:
        module = importlib.import_module("reducer" + package)
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            own = getattr(value, "__module__", "").startswith("reducer")
            found[path] = (
                arguments(value) if own and not (inspect.isclass(value) and issubclass(value, Exception)) else None
            )
            if own and inspect.isclass(value):
                fields = [field.name for field in dataclasses.fields(value)] if dataclasses.is_dataclass(value) else []
                for member in sorted({*fields, *dir(value)} - {*dir(Exception), *dir(tuple)}):
                    if not member.startswith("_"):
                        method = getattr(value, member, None)
                        found[f"{path}.{member}"] = arguments(method) if inspect.isroutine(method) else None
    return found


def commands(command=None, path="reducer"):
    command = command or typer.main.get_command(_app())
    found = {path: [flag for p in command.params for flag in (*p.opts, *p.secondary_opts) if flag.startswith("-")]}
    for name, child in getattr(command, "commands", {}).items():
        found |= commands(child, f"{path} {name}")
    return found


if __name__ == "__main__":
    for name, value in (names() | commands()).items():
        print(json.dumps([name, value]))
