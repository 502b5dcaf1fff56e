"""Prove and check the right schemes, and refute the wrong one. Exits 1 if an answer is not the expected one.

Each command runs in a process of its own. Times are its CPU seconds, and `prove` includes the checker's run.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).parents[1] / "examples"
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
CASES = [
    *((name, rules, "proved") for name in ("dhl2002", "journal2004") for rules in ("instantaneous", "srs")),
    ("temprano2015", "hard-drop", "proved"),
    *((EXAMPLES / "schemes" / f"{name}.toml", "hard-drop", "proved") for name in ("jls", "survival", "two-pieces")),
    (EXAMPLES / "broken" / "padded.toml", "hard-drop", "refuted"),
]
COLUMNS = "Scheme|Rules|Answer|Prove (s)|Memory (MB)|Check (s)|States|Cases|Dead windows|Cut-off|Size (kB)"


def measured(*arguments):
    """The command's record, its CPU seconds and its peak memory."""
    with subprocess.Popen([sys.executable, "-m", "reducer", *arguments, "--json"], stdout=subprocess.PIPE) as process:
        record = json.loads(process.stdout.read())
        usage = os.wait4(process.pid, 0)[2]
    return record, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / MAXRSS_PER_MB


def row(name, rules, path):
    record, seconds, memory = measured("prove", "--reduction", name, "--rules", rules, "--certificate", path)
    figures = [Path(name).name, rules, record["answer"], f"{seconds:.1f}", f"{memory:.0f}"]
    if record["answer"] != "proved":
        return [*figures, *[""] * 6]
    ruling, seconds, _ = measured("check", name, path, "--rules", rules)
    figures[2] = "proved" if ruling["proves"] else "rejected"
    sound = json.loads(path.read_bytes())["sound"]
    cases = sum(len(step) for lemma in sound["lemmas"] for step in lemma["busy"])
    counts = len(sound["states"]), cases, len(sound["windows"]), sound["cutoff"], path.stat().st_size // 1000
    return [*figures, f"{seconds:.1f}", *(f"{count:,}" for count in counts)]


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    print(f"| {COLUMNS.replace('|', ' | ')} |\n|---|---|---|{'---:|' * 8}")
    unexpected = False
    with tempfile.TemporaryDirectory() as folder:
        for name, rules, expected in CASES:
            figures = row(name, rules, Path(folder) / f"{Path(name).stem}-{rules}.json")
            print(f"| {' | '.join(figures)} |", flush=True)
            unexpected |= figures[2] != expected
    return int(unexpected)


if __name__ == "__main__":
    sys.exit(main())
