"""Guesses at numbers and strings that pass some checks. The solver verifies each one."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from hashlib import sha256
from typing import Any, NamedTuple
from zlib import crc32

from ..ir.checks import Check
from .texts import matching

LONGEST = 10_000
"""Characters in a derived string, and values in a derived sample."""

Facts = Mapping[str, Sequence[Check]]
"""Checks that must all pass, by their `op`."""


class Seed(NamedTuple):
    """All that a value depends on besides its checks. Another `turn` asks for another value."""

    name: str
    turn: int = 0

    @property
    def number(self) -> int:
        return crc32(self.name.encode()) % 89 + 2 + self.turn


def arguments(facts: Facts, *ops: str) -> list[Any]:
    return [check.args[0] for op in ops for check in facts.get(op, ())]


def size_range(facts: Facts, measure: str) -> tuple[int, int]:
    least = max(arguments(facts, f"min_{measure}"), default=0)
    return int(least), int(min([LONGEST, *arguments(facts, f"max_{measure}")]))


def numbers(facts: Facts, seed: Seed, *, whole: bool) -> Iterator[int | float]:
    def exact(*ops: str) -> list[Fraction]:
        return [Fraction(repr(number)) for number in arguments(facts, *ops)]

    low = max(exact("minimum", "exclusive_minimum"), default=None)
    high = min(exact("maximum", "exclusive_maximum"), default=None)
    steps = [Fraction(1, 4)]
    divisors = exact("multiple_of")
    if whole:
        divisors.append(Fraction(1))
    if divisors:
        above = math.lcm(*(divisor.numerator for divisor in divisors))
        steps = [Fraction(above, math.gcd(*(divisor.denominator for divisor in divisors)))]
    elif low is not None and high is not None:
        steps += [(high - low) / 8 or abs(low) or Fraction(1)]
    for step in steps:
        count = seed.number if whole else 2 * seed.number + 1
        first = None if low is None else math.ceil(low / step)
        last = None if high is None else math.floor(high / step)
        if first is not None and last is not None and not first <= count <= last:
            count = first + count % max(last - first + 1, 1)
        elif first is not None and count < first:
            count += first
        elif last is not None and count > last:
            count = last - count
        for offset in (0, 1, -1, 2, -2, 3, -3):
            number = (count + offset) * step
            if abs(number) < 2**1023:
                yield int(number) if number.denominator == 1 else float(number)


def usual_text(format: str | None, seed: Seed) -> str:
    if format is None:
        return f"some {seed.name[:40]}" + (f" {seed.turn + 1}" if seed.turn else "")
    return next(_formatted(format, seed))


def strings(facts: Facts, seed: Seed) -> Iterator[str]:
    least, most = size_range(facts, "length")
    if least > most:
        return
    formatted = [text for name in arguments(facts, "has_format") for text in _formatted(name, seed)]
    yield from formatted
    for turn in range(seed.turn, seed.turn + 3):
        text = usual_text(None, Seed(seed.name, turn))
        yield text.ljust(least, "x") if len(text) <= most else _short(least, most, turn)
    if patterns := [regex.source for regex in arguments(facts, "pattern")]:
        for text in matching(patterns, least, most, seed.turn):
            yield text
            for usual in formatted[:1] if text else ():
                yield from (text + usual[len(text) :], usual[: -len(text)] + text)
    yield from (filler * least for filler in " 0A")
    yield from (filler * max(least, 1) for filler in "!0Aa")


def _short(least: int, most: int, turn: int) -> str:
    size = max(least, min(most, 3))
    return "".join(chr(ord("a") + (at + turn // 26**at) % 26) for at in range(min(size, 26))).ljust(
        size, "x"
    )


def _formatted(name: str, seed: Seed) -> Iterator[str]:
    n = seed.number
    date = f"{2024 + n // 336}-{n // 28 % 12 + 1:02}-{n % 28 + 1:02}"
    if name == "date":
        yield date
    elif name == "duration":
        yield f"PT{n}M"
    elif name == "date-time":
        clock = f"{date}T{n % 24:02}:{n % 60:02}:30"
        endings = ("Z", ".25+05:30", ".123456Z", ".125Z", "-08:00")
        yield from (clock + ending for ending in (endings[n % 3], *endings))
    else:
        h = sha256(f"{seed.name} {seed.turn}".encode()).hexdigest()
        yield f"{h[:8]}-{h[8:12]}-4{h[12:15]}-8{h[15:18]}-{h[18:30]}"
