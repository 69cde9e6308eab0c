"""What Schemaloom tells a user: one type that feeds every output format."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Literal


@dataclass(frozen=True, order=True)
class Location:
    """A place in a file, counted from 1. The path is relative to the project, with `/`."""

    path: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


@dataclass(frozen=True, order=True)
class Finding:
    location: Location
    rule: str
    message: str
    fix: str = ""
    severity: Literal["error", "warning"] = "error"

    def __str__(self) -> str:
        head = f"{self.location}: {self.severity}[{self.rule}] {self.message}"
        return "\n  ".join([head, *self.fix.splitlines()])


class InputError(Exception):
    """A user's files have faults that stop the work. Holds all that were found."""

    def __init__(self, *findings: Finding) -> None:
        self.findings = tuple(sorted(set(findings)))
        super().__init__("\n".join(map(str, self.findings)))


class CommandError(Exception):
    """The command could not run, for a reason that has no place in a file."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known word, or nothing."""
    nearest = get_close_matches(word, sorted(known), n=1)
    return f"Did you mean {nearest[0]!r}?" if nearest else ""
