"""Random small games that have wells, or just miss having them."""

from dataclasses import replace

from reducer.board.moves import bits, frame
from reducer.tetris import RULES, Game


def carve(rng, width, height, letters, count):
    """Dig up to `count` pieces out of a block, each from where it could be put back. Returns the rows and a queue."""
    block = frame(RULES[rng.choice(["instantaneous", "srs"])], 4, height + 4)
    filled, pieces = block.rows(0, height), ""
    for _ in range(count):
        letter = rng.choice(letters)
        diggable = block.fits(letter, filled & block.pack([(1 << width) - 1] * height))
        places = [form.mask << i for form, fit in zip(block.forms[letter], diggable, strict=True) for i in bits(fit)]
        near = block.everything ^ filled
        places = [piece for piece in places if piece & (near << 1 | near << block.stride | near >> block.stride)]
        rng.shuffle(places)
        if rng.random() < 0.6:
            places.sort(key=lambda piece: min(y for _, y in block.cells(piece)))
        if piece := next((piece for piece in places if piece in block.placements(letter, filled ^ piece)), 0):
            filled, pieces = filled ^ piece, letter + pieces
    rows = block.unpack(filled)[:height]
    return ["".join("#" if row >> x & 1 else "." for x in range(width)) for row in rows], pieces


def interleave(rng, queues):
    turns = [index for index, queue in enumerate(queues) for _ in queue]
    if rng.random() < 0.7:
        rng.shuffle(turns)
    letters = list(map(iter, queues))
    return "".join(next(letters[index]) for index in turns)


def well_game(rng, height=4, pieces=4, wells=None, scattered=False):
    """Wells beside a shaft that only the I's of the ending can fill; a third are then spoilt a little."""
    sealed = rng.random() < 0.5  # behind a lock that takes a T, so that the prefix may hold an I
    letters = rng.sample("IJLOSZ" if sealed else "JLOSZT", rng.randint(2, 4))
    count = wells or rng.randint(1, 3)
    wells = [carve(rng, rng.randint(2, 4), height, letters, -(-pieces // count)) for _ in range(count)]
    if count > 1 and rng.random() < 0.4:
        wells[1] = wells[0]
    prefix = list(interleave(rng, [queue for _, queue in wells]))
    if scattered:
        rng.shuffle(prefix)
    elif prefix and rng.random() < 0.5:
        a, b = rng.randrange(len(prefix)), rng.randrange(len(prefix))
        prefix[a], prefix[b] = rng.choice([prefix[b], rng.choice(letters)]), prefix[a]
    shaft = (height + 3) // 4 * 4
    lock = ["##."] * shaft + ["#.#", "..."] if sealed else ["#."] * shaft
    columns = [["#" * len(rows[0])] * (len(lock) - height) + rows for rows, _ in wells]
    rows = ["#".join(parts) for parts in zip(*columns, lock, strict=True)]
    queue, k = "".join(prefix) + "T" * sealed + "I" * (shaft // 4), len(rows)
    spoil = rng.randrange(12)
    if spoil < 3:  # a roomy row outside the k rows, through which the wells meet
        roomy = ["."] * len(rows[0])
        roomy[rng.randrange(len(roomy))] = "#"
        rows.insert(rng.choice([len(rows), rng.randrange(len(rows))]), "".join(roomy))
    elif spoil == 3:
        queue += rng.choice(letters)
    elif spoil == 4:
        queue = queue[-1] + queue[:-1]
    if rng.random() < 0.5:
        rows, queue = [row[::-1] for row in rows], queue.translate(str.maketrans("JLSZ", "LJZS"))
    return Game(
        width=len(rows[0]),
        height=len(rows) + rng.choice([0, 1, 2, 3, 4, 4, 4, 5, 6, 6]),
        rows=tuple(reversed(rows)),
        pieces=queue,
        k=k,
        rules=rng.choice(list(RULES)),
    )


def survival_game(rng, **sizes):
    """The wells of `well_game` under a limit, with a row that cannot clear in time, or one that just can."""
    game = well_game(rng, **sizes)
    prefix = game.pieces.rstrip("I") if rng.random() < 0.7 else game.pieces
    objective = rng.choice(["pieces", "pieces", "rows"])
    return replace(
        game,
        pieces=prefix,
        objective=objective,
        k=max(len(prefix) - rng.choice([0, 0, 0, 1]), 1) if objective == "pieces" else 1,
        limit=len(game.rows) + rng.choice([0, 0, 0, 0, 1]),
        loss=rng.choice(["after-clear", "before-clear"]),
        entry=rng.choice(["centre", "anywhere"]),
    )


def mirrored(game):
    swap = str.maketrans("JLSZ", "LJZS")
    return replace(game, rows=[row[::-1] for row in game.rows], pieces=game.pieces.translate(swap))
