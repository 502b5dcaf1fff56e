import sys

import pytest

from reducer.grundy import load_game
from reducer.system.plugins import UserCode


def sources(folder, text, **others):
    for name, content in others.items():
        path = folder / f"{name.replace('__in__', '/')}.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(content)
    (folder / "main.py").write_text(text)
    return [path.relative_to(folder).as_posix() for path in UserCode.read(folder / "main.py").sources()]


def test_sources_are_found_inside_functions_and_at_any_depth(tmp_path):
    text = "import json, numpy, reducer.tetris\ndef reduce():\n    from near import x\n"
    others = {
        "near": "def x():\n    import pack.a, main",
        "pack__in__a": "from . import b",
        "pack__in__b": "(",
        "idle": "",
    }
    assert sources(tmp_path, text, **others) == ["near.py", "pack/a.py", "pack/b.py"]


@pytest.mark.parametrize("text", ["import importlib", "from importlib.util import x", "__import__('a' + 'b')"])
def test_a_computed_import_may_reach_any_file_beside_it(tmp_path, text):
    assert sources(tmp_path, text, ab="", cd="") == ["ab.py", "cd.py"]


def test_sources_elsewhere_on_the_path(tmp_path, monkeypatch):
    (tmp_path / "lib").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "lib")
    assert sources(tmp_path, "import far", lib__in__far="") == ["lib/far.py"]


def test_a_game_imports_what_lies_beside_it_and_prints_aside(tmp_path, capsys):
    text = "def options(n):\n    from game_steps import STEPS\n    print(n)\n"
    text += "    yield from ([n - k] for k in STEPS if k <= n)"
    sources(tmp_path, text, game_steps="STEPS = 1, 2")
    before = list(sys.path)
    assert load_game(tmp_path / "main.py").value(5) == 2
    assert (sys.path, capsys.readouterr().out) == (before, "")
