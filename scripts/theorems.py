#!/usr/bin/env python3
"""Work on the catalogue in theorems/. Exits 1 at any fault."""

import argparse
import csv
import io
import sys
from collections.abc import Iterator
from pathlib import Path

from reducer.check.scheme import check_proof
from reducer.discover import Aim
from reducer.discover.aims import GOALS, RULE_SETS, piece_set
from reducer.discover.standings import standings
from reducer.draw.palette import BLUE, GRID, INK, MUTED, ORANGE, SKY, WHITE
from reducer.draw.plots import plot
from reducer.partition import Instance
from reducer.report.spreadsheet import csv_writer
from reducer.schemes import read_scheme
from reducer.system.outputs import write_text
from reducer.verify import Options, compare

ROOT = Path(__file__).parents[1]
OPINIONS = "blind-search.csv"

INSTANCES = {
    13: {"yes": [4, 4, 5, 4, 4, 5], "no": [4, 4, 4, 4, 4, 6]},
    16: {"yes": [5, 5, 6, 5, 5, 6], "no": [5, 5, 5, 5, 5, 7]},
}
"""By their target: the least that any NO has, and one for schemes that need a multiple of 2 or 4."""

COLOURS = {"proved": (BLUE, WHITE), "follows": (SKY, INK), "not found": (GRID, MUTED)}
PER_LINE = 21


def rows_of(table: Path) -> list[dict[str, str]]:
    with table.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def tables(folder: Path) -> list[tuple[Aim, list[dict[str, str]]]]:
    aims = [Aim(None, rules, objective) for rules in RULE_SETS for objective in GOALS]
    return [(aim, rows_of(table)) for aim in aims if (table := folder / f"{aim.name}.csv").exists()]


def check(folder: Path) -> Iterator[str]:
    """Have the checker follow every proof, and confirm that each table says just what they show."""
    unlisted = set(folder.glob("*.toml"))
    if not unlisted:
        yield f"{folder} holds no scheme"
    for aim, rows in tables(folder):
        proved = []
        for path in sorted(folder.glob(f"{aim.name}-*.toml")):
            unlisted.remove(path)
            scheme = read_scheme(path)
            pieces = piece_set(letter for section in scheme.queue for part in section.parts for letter in part.items)
            if path.stem != f"{Aim(None, scheme.rules, scheme.objective).name}-{pieces}":
                yield f"{path.name}: it is not what its name says"
            elif not (judgement := check_proof(scheme, path.with_suffix(".proof.json.gz"))).proves:
                yield f"{path.name}: {judgement.fault}"
            else:
                proved.append(pieces)
        shown = standings(aim, proved)
        print(f"{aim.name}: {len(proved)} proofs accepted, which cover {sum(bool(row.by) for row in shown)} sets")
        if [(row["pieces"], row["status"], row["by"]) for row in rows] != [row[:3] for row in shown]:
            yield f"{aim.name}.csv: it does not say what the proofs show"
    yield from (f"{path.name}: it is in no table" for path in sorted(unlisted))


def blind(folder: Path, pattern: str, timeout: float) -> Iterator[str]:
    """Have the blind search decide the games of a YES and a NO instance, and record how each went."""
    record = folder / OPINIONS
    rows = {(row["scheme"], row["instance"]): row for row in rows_of(record)} if record.exists() else {}
    for path in sorted(folder.glob(f"{pattern}.toml")):
        target = next(each for each in INSTANCES if each % read_scheme(path).target_multiple == 0)
        for answer, numbers in INSTANCES[target].items():
            result = compare(Instance(numbers), Options(reduction=path, timeout=timeout, settle=False))
            row = {"scheme": path.name, "instance": answer, "numbers": f"T = {target}: {' '.join(map(str, numbers))}"}
            row |= {"search": result.tetris.answer, "certified": "yes" if result.tetris.certified else "no"}
            rows[path.name, answer] = row | {"verdict": result.verdict}
            print(f"{path.name}, {answer.upper()}: {result.verdict} {result.reason or ''}", flush=True)
            if result.verdict == "mismatch":
                yield f"{path.name}: a mismatch on {numbers}"
        headings = ["scheme", "instance", "numbers", "search", "certified", "verdict"]
        add = csv_writer(sheet := io.StringIO(), headings)
        for (name, _), row in sorted(rows.items()):
            if (folder / name).exists():
                add(row[heading] for heading in headings)
        write_text(record, [sheet.getvalue()])


def draw(folder: Path, path: Path) -> None:
    """The tables as one picture, with a cell for each set, and the sets of each size on lines of their own."""
    from matplotlib.patches import Patch, Rectangle

    found = tables(folder)
    with plot(path, (10, 2.25 * len(found) + 0.3)) as figure:
        for (aim, rows), axes in zip(found, figure.subplots(len(found), squeeze=False)[:, 0], strict=True):
            x, y, size = 0.0, 0.0, 1
            for row in rows:
                if size != len(row["pieces"]) < 7 or x == PER_LINE:
                    x, y = 0, y + (1 if size == len(row["pieces"]) else 1.15)
                size, (ground, ink) = len(row["pieces"]), COLOURS[row["status"]]
                width = 1 + 0.25 * max(0, size - 5)
                axes.add_patch(Rectangle((x, y), width - 0.06, 0.9, color=ground, linewidth=0))
                axes.text(x + width / 2 - 0.03, y + 0.44, row["pieces"], color=ink, size=8, ha="center", va="center")
                if "arXiv" in row["published"]:
                    axes.add_patch(Rectangle((x, y + 0.76), width - 0.06, 0.14, color=ORANGE, linewidth=0))
                x += width
            covered = sum(row["status"] != "not found" for row in rows)
            axes.set_title(f"{aim.goal.capitalize()} under {aim.rules}: {covered} of 127 sets proved NP-hard here")
            axes.set(xlim=(0, PER_LINE), ylim=(y + 1, 0))
            axes.set_axis_off()
        keys = {BLUE: "proved", SKY: "follows from a subset", GRID: "not found, which does not mean easy"}
        handles = [Patch(color=colour, label=label) for colour, label in (keys | {ORANGE: "published"}).items()]
        figure.legend(handles=handles, loc="outside lower center", ncols=4)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["check", "blind", "draw"])
    parser.add_argument("--folder", type=Path, default=ROOT / "theorems")
    parser.add_argument("--only", default="*", metavar="PATTERN", help="for blind: the schemes, such as 'srs-*'")
    parser.add_argument("--timeout", type=float, default=600, help="for blind: seconds for each instance")
    parser.add_argument("--picture", type=Path, default=ROOT / "docs/images/theorems.png", help="for draw")
    asked = parser.parse_args()
    if asked.job == "draw":
        draw(asked.folder, asked.picture)
        return 0
    faults = list(check(asked.folder) if asked.job == "check" else blind(asked.folder, asked.only, asked.timeout))
    for fault in faults:
        print(fault, file=sys.stderr)
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
