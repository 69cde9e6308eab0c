"""What a converter does, as data. Every language prints this; `run.py` defines its meaning.

A function takes one value and runs its steps in order, each on the result of the one before.
A step about objects or arrays passes any other value through. Nothing is changed in place, and
a value that no step alters is returned as it is.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from ..ir.checks import ALWAYS, Check
from ..ir.values import Value


@dataclass(frozen=True)
class Refusal:
    reason: str
    scopes: tuple[str, ...] = ()
    """The nearest enclosing step with one of these as its `scope` drops its value instead."""


@dataclass(frozen=True)
class Refuse:
    refusal: Refusal


@dataclass(frozen=True)
class Require:
    """Refuse the value, at its own pointer, unless it passes."""

    check: Check
    refusal: Refusal


@dataclass(frozen=True)
class Replace:
    """If the value is the first of a pair, return a copy of the second at once, without the
    steps that follow; if `lossy`, report a "replaced" loss."""

    pairs: tuple[tuple[Value, Value], ...]
    lossy: bool


@dataclass(frozen=True)
class Case:
    check: Check
    function: str | None
    """None leaves the value as it is."""


@dataclass(frozen=True)
class Choose:
    """Apply at most one function.

    If `tag` is set and the value is an object with that key, `by_tag` decides alone. Otherwise
    the first case whose check passes does. With no match, the value stays as it is.
    """

    tag: str | None
    by_tag: tuple[tuple[str, str], ...]
    cases: tuple[Case, ...]


@dataclass(frozen=True)
class FirstOf:
    """The result of the first function that does not refuse. Failed tries report no losses."""

    functions: tuple[str, ...]
    refusal: Refusal


@dataclass(frozen=True)
class SkipNull:
    """Remove the field if it is null."""

    key: str


@dataclass(frozen=True)
class LeaveOut:
    """Remove the field: silently if it holds one of `quiet`. For any other value, refuse at the
    field's pointer or, with no `refusal`, report a "dropped" loss there."""

    key: str
    quiet: tuple[Value, ...]
    refusal: Refusal | None


@dataclass(frozen=True)
class Fill:
    """Write a fresh copy of the value if the field is absent; if `lossy`, report it as "filled"."""

    key: str
    value: Value
    lossy: bool


@dataclass(frozen=True)
class Need:
    """Refuse, at the field's pointer, if the field is absent."""

    key: str
    refusal: Refusal


@dataclass(frozen=True)
class OnField:
    """Convert the field if it is there. A refusal that names `scope` removes the field instead:
    one "dropped" loss at its pointer takes the place of those reported inside it."""

    key: str
    function: str
    scope: str | None = None


@dataclass(frozen=True)
class OnOthers:
    """As OnField, for each key that is not `known`, in order of code points."""

    known: tuple[str, ...]
    function: str
    scope: str | None = None


@dataclass(frozen=True)
class OnItem:
    index: int
    function: str


@dataclass(frozen=True)
class OnItems:
    """As OnField, for each item from `start` on. Pointers count the items of the input."""

    start: int
    function: str
    scope: str | None = None


@dataclass(frozen=True)
class Route:
    source: tuple[str, ...]
    target: tuple[str, ...]
    keep: int = 0
    """An object on the way to `source` that the move empties is removed, past this many keys."""


@dataclass(frozen=True)
class Move:
    """Take the value at every route's source, then put each at its target, making the objects on
    the way. If a target is taken, or lies under a non-object, refuse at the source's pointer."""

    routes: tuple[Route, ...]
    refusal: Refusal


Step = (
    Refuse | Require | Replace | Choose | FirstOf
    | SkipNull | LeaveOut | Fill | Need | OnField | OnOthers | Move
    | OnItem | OnItems
)  # fmt: skip


@dataclass(frozen=True)
class Function:
    id: str
    """Unique in its hop: the place that it converts, such as `Order.items[]`."""
    name: str
    """What its name in code is made from."""
    steps: tuple[Step, ...]
    """At least one. A Refuse comes only last."""


@dataclass(frozen=True)
class Hop:
    """One step between adjacent versions, in one direction."""

    source: str
    target: str
    upgrade: bool
    functions: tuple[Function, ...]
    entries: Mapping[str, str]
    """The function for a whole message, by its type's key. Other types pass unchanged."""
    renames: Mapping[str, str]
    """The key that a type has in the target, where that differs."""
    validators: Mapping[str, Check]
    """What `matches` refers to in this hop's checks."""


@dataclass(frozen=True)
class Lifetime:
    """A type that exists, with this tag, from version `first` to version `last`."""

    key: str
    first: str
    last: str | None
    """None while it is in the newest version."""
    tag: tuple[str, str] | None
    """The field and value that mark it as a message."""


@dataclass(frozen=True)
class Converter:
    versions: tuple[str, ...]
    """Oldest first."""
    ups: tuple[Hop, ...]
    downs: tuple[Hop, ...]
    """`ups[i]` and `downs[i]` join `versions[i]` and `versions[i + 1]`."""
    types: tuple[Lifetime, ...]


def delegate(function: str) -> Choose:
    """The step that applies a function to any value."""
    return Choose(None, (), (Case(ALWAYS, function),))


def callees(step: Step) -> tuple[str, ...]:
    match step:
        case OnField() | OnOthers() | OnItem() | OnItems():
            return (step.function,)
        case FirstOf():
            return step.functions
        case Choose():
            by_case = (case.function for case in step.cases if case.function)
            return (*(function for _, function in step.by_tag), *by_case)
    return ()


def checks_of(step: Step) -> tuple[Check, ...]:
    if isinstance(step, Choose):
        return tuple(case.check for case in step.cases)
    return (step.check,) if isinstance(step, Require) else ()
