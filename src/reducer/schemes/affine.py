"""Counts that are affine in s, T and the number a, and the text that they are written in."""

import ast
import re
from dataclasses import dataclass
from fractions import Fraction

from reducer.errors import InputError

_LONGEST = 200
_TEXT = re.compile(r"(?!.*[0-9.][A-Za-z])[-+*/%^(), .0-9A-Za-z]+")  # no letter after a digit, as in 4T or 1e9
_VARIABLES = ("s", "T", "a")
_SIGNS = str.maketrans("\N{MINUS SIGN}\N{EN DASH}\N{MULTIPLICATION SIGN}\N{MIDDLE DOT}", "--**")

Rational = int | Fraction


@dataclass(frozen=True)
class Affine:
    """`one` plus so many times each of s, T and a."""

    one: Rational = 0
    s: Rational = 0
    T: Rational = 0
    a: Rational = 0

    @property
    def terms(self) -> tuple[Rational, Rational, Rational, Rational]:
        return self.one, self.s, self.T, self.a

    @property
    def constant(self) -> bool:
        return not (self.s or self.T or self.a)

    def __add__(self, other: "Affine") -> "Affine":
        return Affine(*(x + y for x, y in zip(self.terms, other.terms, strict=True)))

    def __sub__(self, other: "Affine") -> "Affine":
        return self + other * -1

    def __mul__(self, factor: Rational) -> "Affine":
        return Affine(*(term * factor for term in self.terms))

    def __call__(self, s: Rational = 0, target: Rational = 0, number: Rational = 0) -> Rational:
        return self.one + self.s * s + self.T * target + self.a * number

    def __str__(self) -> str:
        text = ""
        for name, term in (("a", self.a), ("s", self.s), ("T", self.T), ("", self.one)):
            if term:
                top = name if name and abs(term.numerator) == 1 else f"{abs(term.numerator)}*{name}".rstrip("*")
                text += f" {'-' if term < 0 else '+'} {top}" + (f"/{term.denominator}" if term.denominator > 1 else "")
        return text.removeprefix(" + ").replace(" - ", "-", text.startswith(" - ")) or "0"


def parse_affine(text: str) -> Affine:
    """Such as "3*T/2 + 5". The text is parsed and never run. Raises InputError."""
    if len(text) > _LONGEST:
        raise InputError(f"is longer than the limit of {_LONGEST} characters")
    text = " ".join(text.translate(_SIGNS).split())
    try:
        if _TEXT.fullmatch(text):
            return _value(ast.parse(text, mode="eval").body, text)
    except SyntaxError:
        pass
    raise InputError("cannot be read; write it with numbers, s, T, + - * / and brackets, as in 4*(T + 3)")


def _value(node: ast.expr, text: str) -> Affine:
    match node:
        case ast.Constant(value=int() | float()) if not isinstance(node.value, bool):
            return Affine(Fraction(text[node.col_offset : node.end_col_offset]))
        case ast.Name(id=name):
            if name not in _VARIABLES:
                raise InputError(f"uses {name}; a count may use s, T and, under each_number, a")
            return Affine(**{name: 1})
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return _value(operand, text) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult() | ast.Div() as sign, right=right):
            return _combined(_value(left, text), sign, _value(right, text))
    raise InputError("is not affine; only + - * / and brackets may be used")


def _combined(left: Affine, sign: ast.operator, right: Affine) -> Affine:
    if isinstance(sign, ast.Add | ast.Sub):
        return left + right if isinstance(sign, ast.Add) else left - right
    if isinstance(sign, ast.Mult) and (left.constant or right.constant):
        return right * left.one if left.constant else left * right.one
    if isinstance(sign, ast.Mult):
        raise InputError(f"is not affine: it multiplies {left} by {right}")
    if not right.constant:
        raise InputError(f"is not affine: it divides by {right}")
    if not right.one:
        raise InputError("divides by zero")
    return left * (1 / Fraction(right.one))
