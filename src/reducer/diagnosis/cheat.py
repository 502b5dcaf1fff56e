"""How a play wins the game of a NO instance, which the proof says cannot be won."""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

from reducer.board.counts import cheapest_rows, rows_needed, spare_cells
from reducer.check import Replay
from reducer.diagnosis.facts import Diagnosis, Fact
from reducer.diagnosis.labels import labelled, name_piece
from reducer.diagnosis.ledger import BlockPiece, Ledger, amount, keep_ledger
from reducer.diagnosis.regions import leak_words, span
from reducer.system.text import counted, series
from reducer.tetris import Cell, Game


def find_cheat(game: Game, replay: Replay) -> Diagnosis:
    """What a winning replay does that no such proof intends.

    A fault of the board comes before what it let the play do: with spare cells, a leak or an early clear, a block
    will often be split too, but to mend the split would not help.
    """
    game = labelled(game)
    ledger = keep_ledger(game, replay)
    lock = sorted([*_early(game, replay, ledger), *_leak(game, ledger)], key=lambda fact: fact.piece or 0)
    play = _won_early(replay, ledger), _splits(ledger), _overfull(ledger), _outside(game, ledger)
    facts = (*_spare(game, replay, ledger), *lock, *itertools.chain(*play))
    why = "each block keeps to a bucket" if ledger.blocks else "the queue shows no block for each number"
    otherwise = f"No single piece stands out: {why}. Certificate maps would tell what is intended."
    return Diagnosis(facts, otherwise, ledger if ledger.blocks else None)


def _spans(rows: Iterable[int]) -> str:
    runs = [[y for _, y in run] for _, run in itertools.groupby(enumerate(sorted(rows)), lambda at: at[1] - at[0])]
    return "y = " + series((span(run[0], run[-1] + 1) for run in runs), 4)


def _spare(game: Game, replay: Replay, ledger: Ledger) -> Iterator[Fact]:
    rows, spare = rows_needed(game), spare_cells(game)
    if rows is None or spare is None or spare <= 0:
        return
    text = (
        f"The game has {counted(spare, 'spare cell')}: the queue brings {4 * len(game.pieces):,},"
        f" and {counted(rows, 'row')} need only {cheapest_rows(game, rows).cells:,}."
    )
    if ledger.given_up:
        text += f" The play gives up {counted(len(ledger.given_up), 'row')} ({_spans(ledger.given_up)})."
    yield Fact("spare-cells", text, _first_waste(game, replay), {"spare_cells": spare, "given_up": ledger.given_up})


def _first_waste(game: Game, replay: Replay) -> int | None:
    """The first piece that shuts in a cell which stays empty to the end; else the first that is never cleared."""
    standing, filled, placed = list(range(game.height)), set[Cell](), []
    for cells, gone in zip(replay.cells, replay.cleared, strict=True):
        placed.append([((x, standing[y]), (x, standing[y - 1]) if y else None) for x, y in cells])
        filled.update(cell for cell, _ in placed[-1])
        for y in reversed(gone):
            standing.append(standing[-1] + 1)
            del standing[y]
    left = set(standing)

    def stays_empty(x: int, y: int) -> bool:
        return y in left and (x, y) not in filled and not (y < len(game.board) and game.board[y] >> x & 1)

    covering = (n for n, cells in enumerate(placed, 1) if any(under and stays_empty(*under) for _, under in cells))
    remaining = (n for n, cells in enumerate(placed, 1) if any(y in left for (_, y), _ in cells))
    return next(itertools.chain(covering, remaining), None)


def _early(game: Game, replay: Replay, ledger: Ledger) -> Iterator[Fact]:
    if early := ledger.early:
        piece = min(early.values())
        first = name_piece(game, replay.pieces[piece - 1], piece)
        text = (
            f"Rows clear early: {len(early):,} of the board's {counted(len(game.board), 'row')} ({_spans(early)})"
            f" went before the blocks were all placed, the first at {first}. No lock holds them until then."
        )
        yield Fact("early-clear", text, piece, {"rows": sorted(early)})


def _leak(game: Game, ledger: Ledger) -> Iterator[Fact]:
    """The region that is no bucket and takes most pieces of blocks. If all put as many there, that may be meant."""
    taken = []
    for region in ledger.layout.regions[len(ledger.layout.buckets) :]:
        by_block = [[entry for entry in entries if entry.region is region] for entries in ledger.entries]
        if len(set(map(len, by_block))) > 1:
            taken.append((region, list(itertools.chain(*by_block))))
    if taken:
        region, strays = max(taken, key=lambda pair: len(pair[1]))
        first, share = min(strays, key=lambda entry: entry.piece), ledger.layout.share_of(region)
        what, how = leak_words(game, share)
        text = f"{what}: {region.title} ({region.place}) is no bucket, but takes"
        text += f" {counted(len(strays), 'piece')} of the blocks, first {name_piece(game, first.index, first.piece)}."
        text += f" {how}"
        yield Fact("leak", text, first.piece, {"region": region.name, "pieces": len(strays), "meant_for": share.names})


def _won_early(replay: Replay, ledger: Ledger) -> Iterator[Fact]:
    pairs = zip(ledger.blocks, ledger.entries, strict=True)
    if left := sum(len(entries) < block.end - block.start for block, entries in pairs):
        text = f"The game is won at piece {len(replay.cells)}, with {counted(left, 'block')} still to be finished."
        yield Fact("won-early", text, len(replay.cells) or None, {"blocks": left})


def _in_buckets(entries: Iterable[BlockPiece]) -> list[tuple[int, str]]:
    return sorted((entry.piece, entry.region.name) for entry in entries if entry.region and entry.region.bucket)


def _splits(ledger: Ledger) -> Iterator[Fact]:
    """The block with most pieces away from its main bucket, since a stray piece or two seldom changes the sums."""
    moved = [sum(row[:-1]) - max(row[:-1], default=0) for row in ledger.rows]
    if not any(moved):
        return
    worst = moved.index(max(moved))
    placed, row = _in_buckets(ledger.entries[worst]), ledger.rows[worst][:-1]
    used = {bucket.name: pieces for bucket, pieces in zip(ledger.layout.buckets, row, strict=True) if pieces}
    piece = next(piece for piece, name in placed if name != placed[0][1])
    text = (
        f"Block {worst + 1} of {len(moved)}, for the number {ledger.numbers[worst]}, is split:"
        f" {series(used.values())} of its pieces go into buckets {series(used)}. It changes bucket at piece {piece}."
    )
    if others := [place for place, pieces in enumerate(moved, 1) if pieces and place != worst + 1]:
        text += f" Also split: block{'s' * (len(others) > 1)} {series(others)}."
    yield Fact("split", text, piece, {"block": worst + 1, "pieces": row})


def _overfull(ledger: Ledger) -> Iterator[Fact]:
    """Whole blocks that take a bucket past T, or that lie in more than s buckets."""
    loads: dict[str, list[int]] = {}
    found: dict[str, Fact] = {}
    for number, entries in zip(ledger.numbers, ledger.entries, strict=True):
        placed = _in_buckets(entries)
        if len({name for _, name in placed}) != 1:
            continue
        piece, name = placed[0]
        loads.setdefault(name, []).append(number)
        if (total := sum(loads[name])) > ledger.target:
            text = f"Bucket {name} holds too much: {' + '.join(map(str, loads[name]))} = {total},"
            text += f" more than T = {amount(ledger.target)}. The last of these blocks enters it at piece {piece}."
            found.setdefault("overfull", Fact("overfull", text, piece, {"bucket": name, "total": total}))
        if len(loads) > len(ledger.blocks) // 3:
            text = f"From piece {piece} on, the blocks lie in {len(loads)} buckets, more than s."
            found.setdefault("extra", Fact("extra-bucket", text, piece, {"buckets": len(loads)}))
    yield from found.values()


def _outside(game: Game, ledger: Ledger) -> Iterator[Fact]:
    """Pieces in no region. As many as every block leaves there may be meant to lie above the buckets."""
    outside = [[entry for entry in entries if not entry.region] for entries in ledger.entries]
    usual = Counter(map(len, outside)).most_common(1)[0][0] if outside else 0
    if unusual := [entries for entries in outside if len(entries) > usual]:
        first, count = unusual[0][0], sum(map(len, outside))
        text = f"The blocks leave {counted(count, 'piece')} outside, above the rows of the board;"
        text += f" the first out of the ordinary is {name_piece(game, first.index, first.piece)}."
        yield Fact("outside", text, first.piece, {"pieces": count})
