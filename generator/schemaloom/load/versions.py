"""The order of a protocol's versions, as far as their names tell it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

_NUMBERED = re.compile(r"([^\d]*)(\d+(?:[._-]\d+)*)(.*)")
_DATE = re.compile(r"\d{4}[._-]\d\d|(19|20)\d{6}")
_YEAR_LAST = re.compile(r"\d\d[._-]\d\d[._-]\d{4}")
_NUMERIC_PRERELEASE = re.compile(r"(\d+(?:\.\d+)+)(-\d.*)")
_NEWEST = ("draft", "next", "latest", "current", "dev", "main", "master", "head", "unreleased")
"""Whole names that stand for what is not released yet."""

_UNRANKED, _RELEASE, _UNKNOWN = 0, 8, 10
_STAGES = {
    **dict.fromkeys(("draft", "next", "nightly", "canary", "experimental", "ea"), _UNRANKED),
    "dev": 1,
    **dict.fromkeys(("a", "alpha"), 2),
    **dict.fromkeys(("b", "beta"), 3),
    **dict.fromkeys(("m", "milestone"), 4),
    **dict.fromkeys(("pre", "prerelease", "preview"), 5),
    **dict.fromkeys(("c", "cr", "rc"), 6),
    "snapshot": 7,
    **dict.fromkeys(("post", "patch", "hotfix", "sp"), 9),
}
"""What a word after the numbers says. Those below `_RELEASE` lead up to the release."""


@dataclass(frozen=True, order=True)
class _Version:
    is_newest: bool
    series: str
    """What comes before the numbers. Only names of one series can be compared."""
    numbers: tuple[int, ...]
    stages: tuple[tuple[int, str, tuple[int, ...]], ...]
    """Each word that follows, with its rank and its numbers, and last the end of the name."""


def in_order(versions: Iterable[str], listed: Sequence[str] = ()) -> list[str]:
    """Oldest first: those that are listed, and then the others by their names."""
    present = set(versions)
    rest = sorted(present.difference(listed), key=lambda name: (_parse(name), name))
    return [*(name for name in listed if name in present), *rest]


def unsure_pair(ordered: Sequence[str], listed: Sequence[str] = ()) -> tuple[str, str] | None:
    """Two neighbours whose order is a guess, if there are any."""
    pairs = (pair for pair in pairwise(ordered) if pair[1] not in listed)
    return next((pair for pair in pairs if not _precedes(*map(_parse, pair))), None)


def _parse(name: str) -> _Version:
    name = name.lower()
    if not (found := _NUMBERED.fullmatch(name)) or _YEAR_LAST.match(name):
        return _Version(name in _NEWEST, name, (), ())
    prefix, core, rest = found.groups()
    series = prefix.strip("._-").removeprefix("v") + (" date" if _DATE.match(core) else "")
    # Semantic Versioning puts 1.0.0-1 before 1.0.0, and Debian puts it after.
    if not _DATE.match(core) and (split := _NUMERIC_PRERELEASE.fullmatch(core)):
        core, rest = split[1], f"+{split[2]}{rest}"
    stages = []
    for word, digits in re.findall(r"([^\d._+-]+|\+)([\d._-]*)", rest):
        # In 1.0.2a or 2024-05-01b, a letter with no number may as well count revisions.
        is_letter = len(word) == 1 and not _numbers(digits)
        rank = _UNKNOWN if is_letter else _STAGES.get(word, _UNKNOWN)
        stages.append((rank, word if rank in (_UNRANKED, _UNKNOWN) else "", _numbers(digits)))
    return _Version(False, series, _numbers(core), (*stages, (_RELEASE, "", ())))


def _numbers(text: str) -> tuple[int, ...]:
    """With no zeros at the end, since 2.0.0-rc1 leads up to 2.0."""
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    while numbers and not numbers[-1]:
        numbers.pop()
    return tuple(numbers)


def _precedes(old: _Version, new: _Version) -> bool:
    """Whether the names leave no doubt."""
    if old.is_newest or new.is_newest:
        return not old.is_newest
    if old.series != new.series or old >= new:
        return False
    if old.numbers != new.numbers:
        return True
    (rank, word, _), (later_rank, later_word, _) = next(
        pair for pair in zip(old.stages, new.stages, strict=False) if pair[0] != pair[1]
    )
    if (rank, word) == (later_rank, later_word):
        return True
    if later_rank == _UNKNOWN:
        return rank == _UNKNOWN and all(w.isalpha() and len(w) == 1 for w in (word, later_word))
    return rank != _UNRANKED or later_rank >= _RELEASE
