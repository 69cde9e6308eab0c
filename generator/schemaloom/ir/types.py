"""Types and definitions.

Records, enums, tuples and unions are always definitions, reached through a `Ref`. Everything
else is spelled where it is used. A place accepts null exactly when its type is `Json`, `Null` or a
`Nullable`. Every cycle passes through a record, a tuple or a union, never through aliases alone.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Protocol

from ..base.findings import Location
from .checks import Check
from .values import Kind, Value


class Place(Protocol):
    """Where something was written. Lines and columns are counted only when asked for."""

    def locate(self) -> Location: ...


@dataclass(frozen=True)
class Json:
    """Free-form JSON."""


@dataclass(frozen=True)
class Null:
    """Null and nothing else."""


@dataclass(frozen=True)
class Boolean:
    pass


@dataclass(frozen=True)
class Integer:
    """An int64, or a uint64 if `unsigned`. Unless `wide`, TypeScript holds it up to 2^53 only."""

    wide: bool = False
    unsigned: bool = False


@dataclass(frozen=True)
class Number:
    """An IEEE double or, if `decimal`, a number that keeps its value or is out of range."""

    decimal: bool = False


@dataclass(frozen=True)
class String:
    """`format` is "date-time", "date", "uuid", "duration" (text that is not checked) or None."""

    format: str | None = None


@dataclass(frozen=True)
class Const:
    """One string, boolean, or integer within 2^53."""

    value: Value


@dataclass(frozen=True)
class ListOf:
    item: "Type"


@dataclass(frozen=True)
class MapOf:
    value: "Type"


@dataclass(frozen=True)
class Nullable:
    inner: "Type"


@dataclass(frozen=True)
class Checked:
    """`inner`, whose plain tree must also pass `checks`. Never around a Nullable or a Checked."""

    inner: "Type"
    checks: tuple[Check, ...]


@dataclass(frozen=True)
class Ref:
    """A definition's body and checks. Where null is allowed too, a Nullable surrounds the Ref."""

    id: str


Type = (
    Json | Null | Boolean | Integer | Number | String | Const
    | ListOf | MapOf | Nullable | Checked | Ref
)  # fmt: skip


@dataclass(frozen=True)
class Field:
    key: str
    type: Type
    required: bool = False
    default: Value | None = None
    """Valid for the type. None is "no default", which differs from a null default."""
    null_is_absent: bool = False
    """Null is accepted and read as absent. Only on optional fields whose type forbids null."""
    may_be_tag: bool = False
    """It is spelled with `const`, or the protocol names it. An `enum` of one is just a choice."""
    inherited_from: tuple[str, ...] = field(default=(), compare=False)
    """Those of its record's `bases` that have this field just as it is here."""
    omittable: bool = field(default=False, compare=False)
    """A tag that is written only where it was set, since adding it could break a check."""
    doc: str = field(default="", compare=False)
    deprecated: bool = field(default=False, compare=False)
    place: Place | None = field(default=None, compare=False, repr=False)

    @property
    def fixed(self) -> Value | None:
        """The value that is always written."""
        return None if self.omittable else self.tag

    @property
    def tag(self) -> Value | None:
        """The value that marks its record: a required constant, or one that is the default."""
        if not isinstance(self.type, Const):
            return None
        is_tag = self.may_be_tag and self.default == self.type.value
        return self.type.value if self.required or is_tag else None


@dataclass(frozen=True)
class Record:
    """Fields come in a stable order: fixed ones, required ones, then the rest by key."""

    fields: tuple[Field, ...]
    extra: Type | None
    """The type of undeclared fields, or None when the record is closed."""
    invites_extra: bool = field(default=False, compare=False)
    """The schema says outright that there may be undeclared fields."""


@dataclass(frozen=True)
class Enum:
    """Two or more values, or one if it is open: all strings, or all integers within 2^53."""

    values: tuple[Value, ...]
    open: bool = False
    """It also takes any other string, or any other value of a plain `Integer`."""
    labels: tuple[str, ...] = field(default=(), compare=False)
    """Empty, or what each value's name in code is made from. With "", it is the value."""
    docs: tuple[str, ...] = field(default=(), compare=False)
    """Empty, or the description of each value."""

    def doc_of(self, value: Value) -> str:
        return self.docs[self.values.index(value)] if self.docs else ""


@dataclass(frozen=True)
class Tuple:
    """An array whose first `required` items must be there. With no `rest`, it ends at `items`."""

    items: tuple[Type, ...]
    required: int
    rest: Type | None


@dataclass(frozen=True)
class Branch:
    type: Type
    label: str = ""
    """Unique in its union: a tag, a definition's key, or a kind such as "string"."""
    tags: tuple[str, ...] = ()
    kinds: tuple[Kind, ...] = ()
    guard: Check | None = None
    fallback: bool = False
    """A record that takes the tags which no other branch has. It comes last."""
    name: str = field(default="", compare=False)
    """What its name in code is made from, if not its label, which may end in a checksum."""


@dataclass(frozen=True)
class Union:
    """A decoder picks one branch and never backtracks.

    1. If there is a `tag` and the value is an object that has that key, the branch is the one
       whose `tags` hold its value, or else the fallback. With neither, it is an error at the
       tag's pointer.
    2. Otherwise it is the first branch whose `kinds` hold the value's kind and whose `guard`,
       if any, passes. No such branch is an error at the tag's pointer for an object of a tagged
       union, and else at the value's own.

    A union with one branch gives a name to a list or map that contains itself.
    """

    branches: tuple[Branch, ...]
    tag: str | None = None

    @property
    def fallback(self) -> Branch | None:
        return next((branch for branch in self.branches if branch.fallback), None)


Nominal = Record | Enum | Tuple | Union
Shape = Type | Nominal


@dataclass(frozen=True)
class Definition:
    id: str
    """Stable across versions, and the subject of rules: `Order`, `Order.items[]`, `#`."""
    body: Shape
    """A plain type here makes an alias. It is never a Nullable or a Checked."""
    checks: tuple[Check, ...] = ()
    nullable: bool = False
    key: str | None = None
    """How users name it: its key in `$defs`, or `#` for the root. None for an inline type."""
    bases: tuple[str, ...] = ()
    """The definitions that it includes and adds to, nearest first. Only converters see these."""
    name: str = field(default="", compare=False)
    """What its name in code is made from, such as "Order items item"."""
    other_names: tuple[str, ...] = field(default=(), compare=False)
    """Where `name` is a title or another file's key: longer ones, to use if that is taken."""
    doc: str = field(default="", compare=False)
    deprecated: bool = field(default=False, compare=False)
    place: Place | None = field(default=None, compare=False, repr=False)

    @property
    def is_inline(self) -> bool:
        """It has no key, and is no union of messages."""
        return self.key is None and not self.id.startswith("@")

    @property
    def type(self) -> Type:
        """The type of a whole message of this definition."""
        return Nullable(Ref(self.id)) if self.nullable else Ref(self.id)


def in_field_order(fields: Iterable[Field]) -> tuple[Field, ...]:
    """As a record holds them. Fixed and required ones keep the order that they come in."""

    def rank(member: Field) -> tuple[int, str]:
        if member.fixed is not None:
            return 0, ""
        return (1, "") if member.required else (2, member.key)

    return tuple(sorted(fields, key=rank))


def children(shape: Shape) -> tuple[Type, ...]:
    """The types directly inside a shape."""
    match shape:
        case ListOf(inner) | MapOf(inner) | Nullable(inner) | Checked(inner, _):
            return (inner,)
        case Record(fields, extra):
            return (*(member.type for member in fields), *filter(None, [extra]))
        case Tuple(items, _, rest):
            return (*items, *filter(None, [rest]))
        case Union(branches, _):
            return tuple(branch.type for branch in branches)
    return ()


def walk(shape: Shape) -> list[Shape]:
    """A shape and all that is spelled inside it, without following references."""
    found = [shape]
    for part in found:
        found.extend(children(part))
    return found


def checks_in(definition: Definition) -> list[Check]:
    """Every check that decoding this definition runs itself, guards included."""
    found = list(definition.checks)
    for part in walk(definition.body):
        if isinstance(part, Checked):
            found.extend(part.checks)
        elif isinstance(part, Union):
            found.extend(branch.guard for branch in part.branches if branch.guard)
    return found
