"""A hop while it is being planned: every pair of types, whether or not it needs converting."""

from dataclasses import dataclass, field
from typing import Literal

from ..ir.types import Place, Type
from .plan import Step
from .rules import Use

Outcome = Literal["carried", "decided", "refused"]
"""Always carried; settled by a rule; or refused, for some messages, with no rule."""


@dataclass(frozen=True)
class Effect:
    """What one change does to messages in one direction."""

    id: str
    kind: str
    summary: str
    outcome: Outcome
    detail: str = ""
    place: Place | None = None
    uses: tuple[Use, ...] = ()
    options: tuple[str, ...] = ("drop", "refuse")
    """The operations that could decide it. With none, it needs no decision."""
    subject: str = ""
    """That of the rule which drops or refuses it."""
    type: Type | None = None
    """Of a field or type that only the source has, to suggest renames."""


@dataclass(frozen=True)
class Entry:
    step: Step | None
    effects: tuple[Effect, ...] = ()
    guard: bool = False
    """A check that both versions share, which matters only if the value is altered."""
    quiet: bool = False
    """What its callees find is not a change of its own."""
    cannot_drop: str = ""
    """Why its scope, if any refusal names it, would leave an invalid message."""


@dataclass
class Node:
    site: str
    entries: list[Entry] = field(default_factory=list)
