"""Periods of heap games, proved by the theorem of Guy and Smith."""

from array import array


def prove_period(values: "array[int]", most_taken: int) -> tuple[int, int] | None:
    """The least period and its preperiod, if `values`, from heap 0 on, are enough to prove them.

    Guy and Smith: if a move takes at most t counters, and G(n + p) = G(n) for n0 <= n < 2 n0 + p + t with n0 >= 1,
    then G(n + p) = G(n) for every n >= n0. That reads 2 (n0 + p) + t values, so n0 + p can be at most `middle`, and
    the largest n0 asks the least. So p is proved just when the values from `middle` on also stand p heaps earlier,
    without reaching heap 0. One substring search in the reversed values finds the least such p.
    """
    middle = (len(values) - most_taken) // 2
    if middle < 2:
        return None
    size = values.itemsize
    backwards = values[:0:-1].tobytes()
    tail = backwards[: (len(values) - middle) * size]
    found = backwards.find(tail, 1)
    while found > 0 and found % size:  # a match that starts inside a value is none
        found = backwards.find(tail, found + 1)
    if found < 0:
        return None
    period = found // size
    preperiod = middle - period
    while preperiod > 0 and values[preperiod - 1] == values[preperiod - 1 + period]:
        preperiod -= 1
    return period, preperiod
