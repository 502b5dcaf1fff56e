"""yes-became-no: two-pieces2024 with a limit that leaves no room for the paving. It returns a plain dict."""


def reduce(numbers, target):
    s = len(numbers) // 3
    return {
        "rules": "hard-drop",
        "width": 2 * s + 4,
        "height": 4 * target + 8,
        "rows": ["#.##" + ".#" * s] + ["##.#" + ".#" * s] * (4 * target - 1),
        "pieces": "".join("O" * (s + 1) + "I" * number + "O" for number in numbers),
        "objective": "pieces",
        "k": len(numbers) * (s + 2) + sum(numbers),
        "limit": 4 * target + 1,  # broken: an O is two rows high
    }
