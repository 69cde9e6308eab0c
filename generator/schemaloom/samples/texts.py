"""Guesses at text that matches patterns, spelled from their trees."""

import string
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from random import Random

from ..patterns import search, tree
from ..patterns.charsets import SURROGATES, Property, complement, known_spans
from ..patterns.parser import parse
from ..patterns.references import resolve_references

_READABLE = string.ascii_lowercase + string.digits + string.ascii_uppercase + "_-./:!@#$%&*+ "
_TRIES = 48


def matching(patterns: Sequence[str], least: int, most: int, turn: int) -> Iterator[str]:
    """The first tries are plain. Later ones vary, which is how lookarounds come to be met."""
    trees = [root for pattern in patterns if tree.width(root := _tree(pattern))[0] <= most]
    for attempt in range(turn, turn + _TRIES) if len(trees) == len(patterns) else ():
        chance = Random(attempt) if attempt else None
        length = (1 if attempt % 5 == 4 else 3) + attempt % 4 * 3
        wanted = max(least, min(most, length))
        texts = [_Speller(wanted - tree.width(root)[0], chance).spell(root) for root in trees]
        joined = ["".join(texts), "".join(reversed(texts))] if len(texts) > 1 else []
        for text in (*texts, *joined):
            yield from dict.fromkeys((text.ljust(least, "x"), text.rjust(least, "x")))


@lru_cache(maxsize=1024)
def _tree(pattern: str) -> tree.Node:
    return resolve_references(parse(pattern))


class _Speller:
    def __init__(self, room: float, chance: Random | None) -> None:
        self._room, self._chance = room, chance
        self._groups: dict[int | str | None, str] = {}
        self._letters = 0

    def _pick(self, count: int, usual: int) -> int:
        # Only `random()` is promised to give the same numbers in every Python.
        return int(self._chance.random() * count) if self._chance else usual % count

    def spell(self, node: tree.Node) -> str:
        match node:
            case tree.Char(code):
                return "" if code in SURROGATES else chr(code)
            case tree.Dot() | tree.CharClass():
                options = _READABLE if isinstance(node, tree.Dot) else _members(node)
                self._letters += 1
                return (
                    options[self._pick(len(options), (self._letters - 1) % 10)] if options else ""
                )
            case tree.Sequence(parts):
                return "".join(map(self.spell, parts))
            case tree.Choice(parts):
                return self.spell(parts[self._pick(len(parts), 0)])
            case tree.Group(body, number):
                self._groups[number] = self.spell(body)
                return self._groups[number]
            case tree.Reference(group):
                return self._groups.get(group, "")
            case tree.Look(body, negated=False) if self._pick(2, 0):
                return self.spell(body)
            case tree.Repeat(body, least, most):
                return self._repeat(body, least, most)
        return ""

    def _repeat(self, body: tree.Node, least: int, most: int | None) -> str:
        shortest = tree.width(body)[0]
        parts = [self.spell(body) for _ in range(least if shortest else min(least, 1))]
        while self._room > 0 and (most is None or len(parts) < most) and self._pick(16, 1):
            self._room -= max(shortest, 1)
            parts.append(self.spell(body))
        return "".join(parts)


@lru_cache(maxsize=1024)
def _members(node: tree.CharClass) -> str:
    """Some characters of a class, the most readable first."""
    spans = known_spans(node.members)
    properties = "".join(
        f"\\{'P' if m.negated else 'p'}{{{'Script=' if m.script else ''}{m.name}}}"
        for m in node.members
        if isinstance(m, Property)
    )

    def holds(code: int) -> bool:
        listed = any(span.first <= code <= span.last for span in spans)
        listed = listed or bool(properties) and search(f"[{properties}]", chr(code))
        return listed != node.negated

    if readable := "".join(letter for letter in _READABLE if holds(ord(letter))):
        return readable
    ranges = [range(s.first, s.last + 1) for s in (complement(spans) if node.negated else spans)]
    ranges += [range(0x21, 0x20000)] if properties else []
    codes = (code for span in ranges for code in span if code not in SURROGATES and holds(code))
    return "".join(map(chr, islice(codes, 10)))
