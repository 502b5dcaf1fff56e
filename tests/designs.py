"""Schemes that the prover was not written for, made from the published ones by changing their text."""

import math
import re
from pathlib import Path

from reducer import schemes
from reducer.schemes import parse_scheme
from reducer.tetris import RULES

EXAMPLES = Path(__file__).parents[1] / "examples"
DHL, JOURNAL, TEMPRANO = (
    Path(schemes.__file__).with_name(f"{name}.toml").read_text() for name in ("dhl2002", "journal2004", "temprano2015")
)
JLS = (EXAMPLES / "schemes" / "jls.toml").read_text()
STOPPED = (EXAMPLES / "schemes" / "survival.toml").read_text()
TWO_PIECES = (EXAMPLES / "schemes" / "two-pieces.toml").read_text()
PADDED = (EXAMPLES / "broken" / "padded.toml").read_text()


def changed(text, *pairs, top=""):
    """Each of `pairs` is some text and, after it, what replaces it."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return f"{top}\n{text}"


def mirrored(text):
    head, *gadgets = text[: text.index("[[queue]]")].split("[[gadget]]")
    board = "".join("[[gadget]]" + re.sub(r"[#.]+", lambda row: row[0][::-1], each) for each in gadgets[::-1])
    turn = str.maketrans("JLSZ", "LJZS")
    queue = re.sub(r'"[IJLOSTZ]+"', lambda word: word[0].translate(turn), text[text.index("[[queue]]") :])
    return head + board + queue


def gadget(rows, copies=1):
    return f'[[gadget]]\ncopies = "{copies}"\nrows = {rows}\n'


def with_gadget(text, rows, copies=1):
    return text.replace("[[queue]]", gadget(rows, copies) + "[[queue]]", 1)


def with_section(text, before, pieces, copies=1):
    section = f'[[queue]]\nname = "{before}"'
    return changed(text, section, f'[[queue]]\nname = "padding"\ncopies = {copies}\npieces = {pieces}\n{section}')


def temprano(filler, units, multiple=1):
    """With `filler` fillers in a block, and buckets of so many `units`."""
    return changed(
        TEMPRANO,
        *('"a"', f'"{filler}"', '"T + 4"', f'"{units} + 1"'),
        *("4*T + 12", f"4*({units})", "4*T + 16", f"4*({units}) + 4"),
        top=f"target_multiple = {multiple}",
    )


def padded(units, copies):
    """padded.toml with so many blocks of padding, each of so many `units`."""
    spare = 4 * units * copies
    return changed(
        PADDED,
        *("2408", str(spare), "2424", str(spare + 16), "606", str(units * copies + 4)),
        *("300", str(units - 1), "copies = 2", f"copies = {copies}"),
    )


BUCKET = '[["#...", "4*T + 12"], "#..# #.## #.## ####"]'

RIGHT = {
    "jls": JLS,
    "two pieces": TWO_PIECES,
    "mirrored jls": mirrored(JLS),
    "mirrored temprano": mirrored(TEMPRANO),
    "mirrored journal": mirrored(JOURNAL),
    "twice the fillers": temprano("2*a", "2*T + 3"),
    "fifty times the fillers": temprano("50*a", "50*T + 3"),
    "a filler fewer": temprano("a - 1", "T"),
    "fillers that grow with s": temprano("3*a + s + 20", "3*T + 3*s + 63"),
    "fillers that grow with T": temprano("a + T/2", "5*T/2 + 3", 2),
    "fillers that fall with a": temprano("T - a", "2*T + 3"),
    "journal with twice the fillers": changed(
        JOURNAL,
        '"a"',
        '"2*a"',
        "T + 3",
        "2*T + 3",
        "5*T + 16",
        "10*T + 16",
        "5*T/4",
        "5*T/2",
        "multiple = 4",
        "multiple = 2",
    ),
    "two shafts and a wall": changed(
        with_gadget(with_gadget(TEMPRANO, '[["##", "4*T + 16"]]', "s + T"), '[["#.", "4*T + 16"]]'), "T + 4", "2*T + 8"
    ),
    "buckets on both sides": with_gadget(changed(TEMPRANO, 'copies = "s"', 'copies = "s - 1"'), BUCKET),
    "a floor that grows": changed(
        TEMPRANO, '####"]', '####", ["####", "4*s + 4*T"]]', "4*T + 16", "8*T + 4*s + 16", '"T + 4"', '"2*T + s + 4"'
    ),
    "closers as copies": changed(
        JLS, 'pieces = [["JLL", "s"], ', 'copies = "s"\npieces = ["JLL"]\n[[queue]]\npieces = ['
    ),
    "padding that fills a bucket": with_section(
        changed(TEMPRANO, '"s"', '"s + 1"'), "bucket closers", '["J", ["TTL", "T + 2"], "LZ"]'
    ),
    "tetrises": changed(TEMPRANO, top='objective = "tetrises"'),
    "an empty board within a limit": changed(
        JOURNAL, top='objective = "empty"\nlimit = "5*T + 18"\nloss = "before-clear"\nentry = "anywhere"'
    ),
}

SURVIVAL = """format = "reducer-scheme/1"
rules = "hard-drop"
objective = "pieces"
headroom = 8
limit = "4*T + 2"
[[gadget]]
rows = ["#.##", ["##.#", "4*T - 1"]]
[[gadget]]
copies = "s"
rows = [[".#", "4*T"]]
[[queue]]
each_number = true
pieces = [["O", "s + 1"], ["I", "a"], "O"]
"""

WRONG = {
    "padded": PADDED,
    "deep_bucket": changed(SURVIVAL, "4*T", "4*(T + 1)"),
    "low_ceiling": changed(SURVIVAL, "4*T + 2", "4*T + 1"),
    "low_goal": changed(TEMPRANO, top='k = "4*T"'),
    "split_block": changed(
        TEMPRANO,
        *(', "#..# #.## #.## ####"', "", "4*T + 12", "4*T", "4*T + 16", "4*T", '"T + 4"', '"T"'),
        *('["J", ["TTL", "a"], "LZ"]', '[["TTL", "a"]]', '[["J", "s"]]', "[]"),
    ),
    "tall_bucket": changed(DHL, '"T + 3"', '"T + 4"', "6*T + 20", "6*T + 26"),
    "two_closers": changed(TEMPRANO, '["J", "s"]', '["J", 2]'),
    "wrong_filler": changed(DHL, "JZJJO", "JSJJO"),
    "wrong_key": changed(DHL, '["L"]', '["J"]'),
    "padded a little": padded(31, 2),
    "padded further": padded(1001, 2),
    "padded three times": padded(200, 3),
    "a goal that outgrows the board": changed(TEMPRANO, top='k = "4*T + 14 + s"'),
    "a limit that the board outgrows": changed(TEMPRANO, top="limit = 2000"),
    "blocks that forget their number": temprano("5", "18"),
    "no headroom to stand an I": changed(TEMPRANO, "headroom = 5", "headroom = 1"),
}


def scheme(text):
    return parse_scheme(text, "mine.toml")


def _drops(profile, letters):
    """Each piece that can fall onto columns of these heights and leave no hole, with the heights after it."""
    for letter in letters:
        for shape in RULES["hard-drop"].pieces[letter].shapes:
            columns = [sorted(y for x, y in shape if x == at) for at in sorted({x for x, _ in shape})]
            for left in range(len(profile) - len(columns) + 1):
                if len({profile[left + x] - ys[0] for x, ys in enumerate(columns)}) == 1:
                    added = [0] * left + [len(ys) for ys in columns] + [0] * len(profile)
                    yield letter, tuple(map(int.__add__, profile, added))


def _words(profile, goal, letters, longest):
    """The words that take the profile to the goal, some rows higher, with the number of those rows."""
    found, front = set(), {("", profile)}
    for _ in range(longest):
        front = {(word + letter, after) for word, now in front for letter, after in _drops(now, letters)}
        found |= {(word, min(now)) for word, now in front if tuple(y - min(now) for y in now) == goal}
    return sorted(found)


def invented(rng):
    """A random scheme whose blocks do fill its buckets. Whether they can be placed in other ways too is open."""
    while True:
        width, letters = rng.choice([2, 3, 3, 3, 4]), rng.sample("JLOSTZ", rng.choice([3, 4]))
        floor, working = ([rng.randrange(4) for _ in range(width)] for _ in range(2))
        floor, working = (tuple(y - min(profile) for y in profile) for profile in (floor, working))
        ways = [(floor, working), (working, working), (working, floor), (floor, (0,) * width)]
        if all(words := [_words(start, goal, letters, 4) for start, goal in ways]):
            break
    (opener, first), (filler, each), (ender, last), (closer, top) = map(rng.choice, words)
    rows = 3 * (first + last) + top
    base, multiple = 4 - rows % 4, 4 // math.gcd(each, 4)
    steps = " ".join("#" + "".join("#."[y >= height] for height in floor) for y in reversed(range(max(floor))))
    return f"""format = "reducer-scheme/1"
rules = "{rng.choice(["hard-drop", "hard-drop", "instantaneous", "srs"])}"
headroom = 5
target_multiple = {multiple}
[[gadget]]
name = "bucket"
copies = "s"
rows = [["#{"." * width}", "{each}*T + {rows - max(floor)}"], "{steps}", ["#{"#" * width}", {base}]]
[[gadget]]
name = "shaft"
rows = [["#.#", "{each}*T + {rows + base}"]]
[[queue]]
each_number = true
pieces = ["{opener}", ["{filler}", "a"], "{ender}"]
[[queue]]
name = "ending"
pieces = [["{closer}", "s"], ["I", "({each}*T + {rows + base})/4"]]
"""


def altered(rng, text):
    """The scheme with one or two random changes, most of which keep the count of cells."""

    def spot(pattern):
        return rng.choice(list(re.finditer(pattern, text)))

    def put(match, new):
        return text[: match.start()] + new + text[match.end() :]

    def shuffled(match):
        return put(match, "".join(rng.sample(match[0], len(match[0]))))

    def longer():
        """More fillers in each block, and a board to hold them."""
        more = 4 * rng.randrange(1, 3)
        grown = re.sub(r'"[^"]*T[^"]*\+[^"]*"', lambda count: count[0].replace("T", f"(T + {3 * more})"), text)
        return grown.replace('"a"', f'"a + {more}"')

    word = r'(?<=")[IJLOSTZ]+(?=")'
    changes = [
        lambda: put(spot(r'[IJLOSTZ](?=[IJLOSTZ]*")'), rng.choice("IJLOSTZ")),
        lambda: shuffled(spot(word)),
        lambda: shuffled(spot(r"[#.]{3,}")),
        lambda: put(spot(r"instantaneous|hard-drop|srs"), rng.choice(["instantaneous", "hard-drop", "srs", "20g"])),
        lambda: put(spot(r"(?<=headroom = ).*"), rng.choice(["2", "3", "4", '"s + 2"', '"T"'])),
        lambda: put(spot(r"(?<=\+ )\d+"), str(rng.randrange(30))),
        lambda: mirrored(text),
        lambda: mirrored(text)[: mirrored(text).index("[[queue]]")] + text[text.index("[[queue]]") :],
        longer,
    ]
    for _ in range(rng.choice([1, 1, 2])):
        text = rng.choice(changes)()
    return text
