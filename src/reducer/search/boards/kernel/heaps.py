"""Binary heaps of pairs, a key and a value, each in a stretch of an array."""

from reducer.search.boards.kernel.memory import Words


def push(heap: Words, start: int, end: int, key: int, value: int) -> None:
    """Add to the heap in `heap[start:end]`, which then ends two words later."""
    at = end
    while at > start:
        parent = start + (at - start - 2 >> 2 << 1)
        if heap[parent] <= key:
            break
        heap[at], heap[at + 1] = heap[parent], heap[parent + 1]
        at = parent
    heap[at], heap[at + 1] = key, value


def drop_least(heap: Words, start: int, end: int) -> None:
    """Remove the pair at `start`, which has the least key. The heap then ends two words sooner."""
    end -= 2
    key, value, at, child = heap[end], heap[end + 1], start, start + 2
    while child < end:
        if child + 2 < end and heap[child + 2] < heap[child]:
            child += 2
        if key <= heap[child]:
            break
        heap[at], heap[at + 1] = heap[child], heap[child + 1]
        at, child = child, 2 * child - start + 2
    heap[at], heap[at + 1] = key, value
