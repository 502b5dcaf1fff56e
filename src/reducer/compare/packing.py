"""Long plays in a fortieth of their memory, so that a result can hold one and travel between processes."""

import zlib
from collections.abc import Iterator, Sequence
from typing import cast, overload

import msgspec

from reducer.tetris import Placement, Play

LONG = 20_000
"""A play of more entries is packed. Unpacked, an entry takes about 500 bytes."""

_CHUNK = 2000
_DECODER = msgspec.msgpack.Decoder(Play)


class PackedPlay(Sequence[Placement]):
    """Reads like the tuple that it was made from. A slice is a tuple, and only what is asked for is unpacked."""

    def __init__(self, play: Play) -> None:
        self._length = len(play)
        chunks = (play[start : start + _CHUNK] for start in range(0, len(play), _CHUNK))
        self._chunks = [zlib.compress(msgspec.msgpack.encode(chunk), 1) for chunk in chunks]
        self._open: tuple[int, Play] = -1, ()

    def __len__(self) -> int:
        return self._length

    def __iter__(self) -> Iterator[Placement]:
        for number in range(len(self._chunks)):
            yield from self._chunk(number)

    @overload
    def __getitem__(self, index: int) -> Placement: ...
    @overload
    def __getitem__(self, index: slice) -> Play: ...
    def __getitem__(self, index: int | slice) -> Placement | Play:
        if isinstance(index, slice):
            return tuple([self._chunk(each // _CHUNK)[each % _CHUNK] for each in range(self._length)[index]])
        number, place = divmod(range(self._length)[index], _CHUNK)
        return self._chunk(number)[place]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PackedPlay | tuple):
            return NotImplemented
        return len(self) == len(other) and all(ours == theirs for ours, theirs in zip(self, other, strict=True))

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"<a packed play of {self._length:,} entries>"

    def _chunk(self, number: int) -> Play:
        if (held := self._open)[0] != number:
            held = self._open = number, _DECODER.decode(zlib.decompress(self._chunks[number]))
        return held[1]


def packed(play: Play) -> Play:
    return cast(Play, PackedPlay(play)) if len(play) > LONG else play
