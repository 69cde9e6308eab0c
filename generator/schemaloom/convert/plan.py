"""What a converter does, as data. Every language prints this; `run.py` defines its meaning.

A function takes one value and runs its steps in order, each on the result of the one before.
A step about objects or arrays passes any other value through. Nothing is changed in place, and
a value that no step alters is returned as it is.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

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
class Part:
    check: Check
    function: str | None
    holds: tuple[tuple[str, ...], ...] = ()
    """Paths of keys at which the merged value must equal this part's own result, or be absent as
    it is. The empty path is the whole value."""


@dataclass(frozen=True)
class Merge:
    """Convert the same input as every part whose check passes, in order, and merge the results.

    With no such part, apply `otherwise`. Of two results, the one that differs from the input
    wins. If both differ and are not equal, objects are merged key by key and arrays of the
    input's length item by item; anything else is refused at the step's own pointer, as is a
    result that breaks a part's `holds`. A loss that an earlier part reported is not repeated.
    """

    parts: tuple[Part, ...]
    otherwise: str | None
    refusal: Refusal


@dataclass(frozen=True)
class Expectation:
    """If the result passes `after`, the input must have passed `before`."""

    after: Check
    before: Check
    last: bool = False
    """If the result passes `after`, the expectations that follow are not looked at."""


@dataclass(frozen=True)
class Expect:
    """Apply the function, and refuse at the value's pointer unless the expectations hold."""

    function: str | None
    expectations: tuple[Expectation, ...]
    refusal: Refusal


@dataclass(frozen=True)
class IfFrom:
    """Apply the function only if this conversion began at that version or passed through it."""

    version: str
    function: str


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
    spelling: str | None = None
    """A function whose result is compared with `quiet` instead. It never refuses or loses."""


@dataclass(frozen=True)
class Undeclared:
    """As LeaveOut, but a field that holds one of `quiet` stays."""

    key: str
    quiet: tuple[Value, ...]
    refusal: Refusal | None
    spelling: str | None = None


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
    keys: Check = ALWAYS
    """Only the keys that pass this."""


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
    starts: tuple[Value, ...] = ()
    """For each object on the way to `target`, what it starts as if it is absent. Else empty."""


@dataclass(frozen=True)
class Move:
    """Take the value at every route's source, apply the function to what is left, then put each
    value at its target, making the objects on the way. If a target is taken, or lies under a
    non-object, refuse at the source's pointer."""

    routes: tuple[Route, ...]
    refusal: Refusal
    function: str | None = None


@dataclass(frozen=True)
class Wrap:
    """Put any value in a list."""


@dataclass(frozen=True)
class Unwrap:
    """The first item of a list that has one. Each other item is reported as "dropped"."""


@dataclass(frozen=True)
class Respell:
    """Write a UUID in lower case, or a date-time in UTC with `Z` and no trailing zeros. Any other
    value, and a date-time outside the years 1 to 9999 or in a leap second, stays as it is."""

    format: Literal["date-time", "uuid"]


@dataclass(frozen=True)
class Cast:
    """Give the same thing in another form, or refuse. `scalars.py` says what each form takes."""

    to: Literal["string", "integer", "date-time", "epoch"]
    refusal: Refusal
    per_second: int = 1
    """What an epoch counts in: 1 or 1000."""


@dataclass(frozen=True)
class Scale:
    """Multiply a number by `times` and divide it by `over`, in decimal, or refuse."""

    times: int
    over: int
    refusal: Refusal


@dataclass(frozen=True)
class ToEntries:
    """An object as a list of objects, in code point order of its keys.

    Each key goes under `key`, and its value under `value`. With no `value`, the key joins the
    value's own object; if that is no object or has `key` already, refuse at its pointer.
    """

    key: str
    value: str | None
    refusal: Refusal


@dataclass(frozen=True)
class FromEntries:
    """The reverse. Refuse, at its pointer, an item that is no object, has no string at `key`,
    repeats a key, or has a `value` that is absent or beside other fields."""

    key: str
    value: str | None
    refusal: Refusal


@dataclass(frozen=True)
class Hook:
    """Give hand-written code the fields among `takes`, and put those that it returns instead.

    It may report losses, each at one of `takes` or `gives`, or refuse with a reason of its own.
    If it is missing or fails, or returns a key outside `gives` or an object that does not pass
    `check`, refuse with `refusal`. All refusals are at the object's pointer.
    """

    name: str
    takes: tuple[str, ...]
    gives: tuple[str, ...]
    check: Check
    refusal: Refusal


Step = (
    Refuse | Require | Replace | Choose | FirstOf | Merge | Expect | IfFrom
    | SkipNull | LeaveOut | Undeclared | Fill | Need | OnField | OnOthers | Move | Hook
    | OnItem | OnItems
    | Wrap | Unwrap | Respell | Cast | Scale | ToEntries | FromEntries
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
    splits: Mapping[str, tuple[tuple[Check, str], ...]] = field(default_factory=dict)
    """For a type that became several: its key is that of the first check which the converted
    message passes. `renames` has the first of those keys."""
    hooks: Mapping[str, tuple[tuple[Value, Value], ...]] = field(default_factory=dict)
    """Each hook's examples: the fields that it takes in this direction, and those it gives."""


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
    """The root, `#`, is among them only where it is a real type."""


def delegate(function: str) -> Choose:
    """The step that applies a function to any value."""
    return Choose(None, (), (Case(ALWAYS, function),))
