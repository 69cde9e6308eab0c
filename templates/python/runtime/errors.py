"""The errors of decoders and converters. None of them quotes a message's values."""

from collections.abc import Iterable
from typing import Literal, Self


def segment(step: str | int) -> str:
    """One step of a JSON pointer."""
    return "/" + str(step).replace("~", "~0").replace("/", "~1")


class DecodeError(ValueError):
    """A value that breaks the schema ("invalid"), or that no type holds ("range")."""

    def __init__(
        self, kind: Literal["invalid", "range"], reason: str, *steps: str | int
    ) -> None:
        super().__init__(kind, reason)
        self.kind, self.reason, self.steps = kind, reason, steps

    @property
    def path(self) -> str:
        """A JSON pointer to the value."""
        return "".join(map(segment, self.steps))

    def under(self, step: str | int) -> Self:
        self.steps = (step, *self.steps)
        return self

    def __str__(self) -> str:
        return f"{self.path or 'the message'}: {self.reason}"


class RefusedError(ValueError):
    """The step from `source` to `target` cannot carry the value at `path`."""

    def __init__(self, path: str, source: str, target: str, reason: str) -> None:
        super().__init__(path, source, target, reason)
        self.path, self.source, self.target, self.reason = path, source, target, reason

    def __str__(self) -> str:
        place = self.path or "the message"
        return f"{place} cannot go from {self.source} to {self.target}: {self.reason}"


class UnknownError(ValueError):
    """A name that the protocol does not have. `known` lists those that it has."""

    def __init__(self, what: str, known: Iterable[str]) -> None:
        self.what, self.known = what, tuple(known)
        super().__init__(what, self.known)

    def __str__(self) -> str:
        return f"unknown {self.what}; the known ones are: {', '.join(self.known)}"


class UnknownVersionError(UnknownError):
    """A version that this copy was not generated with."""


class UnknownTypeError(UnknownError):
    """A type's key, or a message's tag, that the version does not have."""
