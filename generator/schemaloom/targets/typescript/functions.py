"""The view of a function that reads or converts a value."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..layout import Doc
from .code import clause


@dataclass(frozen=True)
class Arm:
    labels: Sequence[str]
    statements: Sequence[str]


@dataclass(frozen=True)
class Function:
    """Statements, then the `switch` and its arms if there is one, then the last statement."""

    signature: str
    statements: Sequence[str]
    last: str
    switch: str = ""
    arms: Sequence[Arm] = ()
    constants: Sequence[str] = ()
    """Declared just above the function, and used only by it."""


def switch(subject: Doc) -> str:
    return clause("switch", subject, 1)
