"""A hop while it is being planned: every pair of types, whether or not it needs converting."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal

from ..ir.checks import Check
from ..ir.types import Place, Type
from .plan import Step
from .sites import Use
from .steps import callees

Outcome = Literal["carried", "decided", "refused"]
"""Always carried; settled by a rule; or refused, for some messages, with no rule."""

NOTHING = "nothing"
"""The node that leaves a value as it is."""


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
    drops: tuple[tuple[str, Use], ...] = ()
    """Each scope of its refusal, with the part of a rule that is used if something drops it."""
    types: tuple[Type | None, Type | None] = (None, None)
    """What the source and the target have here, from which to suggest a rule."""
    undeclared: bool = False
    """It concerns only messages that hold a key which their own version does not declare."""
    follows: bool = False
    """It comes of the changes inside its place, so a rule for any of those will do."""
    is_explained: bool = False
    """It follows from a change that has an effect of its own in the other direction."""


@dataclass
class Entry:
    """A step with its effects. The passes after pairing settle the entries that have more."""

    step: Step | None
    effects: tuple[Effect, ...] = ()
    quiet: bool = False
    """What its callees find is not a change of its own."""
    holds: tuple[str, ...] = ()
    """The ids of the field, items or entries that it converts, which a refusal can drop."""
    cannot_drop: str = ""
    """Why dropping that would leave an invalid message."""
    recheck: Check | None = None
    """A check that both versions share. The step is needed only if another can break that."""
    at_risk: Mapping[int, Check] | None = None
    """The same for an Expect: by index, the expectations that hold while a verdict stays."""
    renamed: Mapping[str, str] = field(default_factory=dict)
    """The renames that those checks already allow for."""
    parts: tuple[tuple[Type, Type | None], ...] = ()
    """For a Merge: the source and target type of each part."""
    exclusive: bool = False
    """For a Choose: no value passes two of its cases."""
    rough: bool = False
    """For a Merge: a part's check may pass a value that is not of its type."""


@dataclass
class Node:
    site: str
    entries: list[Entry] = field(default_factory=list)

    @property
    def steps(self) -> list[Step]:
        return [entry.step for entry in self.entries if entry.step]


def reached(
    nodes: Mapping[str, Node], starts: Iterable[str], follow: Callable[[Entry], bool]
) -> Iterator[str]:
    """The nodes that these call, through the entries to follow, and these themselves."""
    pending = list(dict.fromkeys(starts))
    seen = set(pending)
    for name in pending:
        yield name
        for entry in nodes[name].entries:
            for callee in callees(entry.step) if entry.step and follow(entry) else ():
                if callee not in seen:
                    seen.add(callee)
                    pending.append(callee)


def spread(
    nodes: Mapping[str, Node], holds: Callable[[Entry, set[str]], bool], known: Iterable[str] = ()
) -> set[str]:
    """The known nodes, and those with an entry for which something holds, given those so far."""
    callers: dict[str, list[tuple[str, Entry]]] = {}
    pending = [(name, entry) for name, node in nodes.items() for entry in node.entries]
    for name, entry in pending:
        for callee in callees(entry.step) if entry.step else ():
            callers.setdefault(callee, []).append((name, entry))
    found = set(known)
    while pending:
        name, entry = pending.pop()
        if name not in found and holds(entry, found):
            found.add(name)
            pending += callers.get(name, ())
    return found
