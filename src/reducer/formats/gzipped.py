"""A proof that may come in gzip."""

import gzip
import io
import zlib

from reducer.errors import InputError, TooLarge

GZIP = b"\x1f\x8b"


def unpacked(data: bytes, most: int, name: str) -> bytes:
    """Raises InputError, with `name` as its place, and TooLarge past `most` bytes."""
    try:
        text = gzip.GzipFile(fileobj=io.BytesIO(data)).read(most + 1) if data.startswith(GZIP) else data
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{name}: the proof is cut short or damaged") from None
    if len(text) > most:
        raise TooLarge(f"{name}: the proof unpacks to more than the limit of {most >> 20} MB")
    return text
