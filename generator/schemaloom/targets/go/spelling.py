"""The Go type and the codec of each IR type."""

from dataclasses import dataclass

from ...ir.types import (
    Boolean,
    Checked,
    Const,
    Definition,
    Enum,
    Integer,
    Json,
    ListOf,
    MapOf,
    Null,
    Nullable,
    Number,
    Record,
    Ref,
    String,
    Tuple,
    Type,
    Union,
)
from ...ir.values import Value
from ..package import Binding
from .checks import Checks
from .escapes import literal
from .names import Helpers, Names


@dataclass(frozen=True)
class Spelled:
    type: str
    codec: str


_FORMATS: dict[Type, Spelled] = {
    String("date-time"): Spelled("time.Time", "wire.AsTime"),
    String("date"): Spelled("wire.Date", "wire.AsDate"),
    String("uuid"): Spelled("wire.UUID", "wire.AsUUID"),
}
_SCALARS: dict[Type, Spelled] = {
    Json(): Spelled("any", "wire.AsJSON"),
    Null(): Spelled("struct{}", "wire.AsNull"),
    Boolean(): Spelled("bool", "wire.AsBool"),
    Number(): Spelled("float64", "wire.AsFloat"),
    **_FORMATS,
}
_STRING = Spelled("string", "wire.AsString")
_CONSTANTS = {"string": "string", "boolean": "bool", "integer": "int64"}


def constant_type(value: Value) -> str:
    return _CONSTANTS[value.kind]


def is_boxed(definition: Definition) -> bool:
    """Whether it is a struct around a value, since Go gives an interface or pointer no methods."""
    return bool(definition.checks) and isinstance(definition.body, Json | Null | Ref)


class Speller:
    def __init__(self, binding: Binding, names: Names, helpers: Helpers, checks: Checks) -> None:
        self._definitions, self._names, self._checks = binding.schema.definitions, names, checks
        self._union_codecs = {
            d.id: helpers.take("as", d.name)
            for d in binding.definitions
            if isinstance(d.body, Union)
        }

    def simplify(self, shape: Type) -> Type:
        """Looks through aliases, and leaves out a Nullable around what already holds null."""
        if isinstance(shape, Nullable):
            inner = self.simplify(shape.inner)
            return inner if isinstance(inner, Json | Null) else Nullable(inner)
        shape = self._names.see_through(shape)
        if isinstance(shape, Ref):
            definition = self._definitions[shape.id]
            if isinstance(definition.body, Json | Null) and not definition.checks:
                return definition.body
        return shape

    def spell(self, shape: Type, place: str) -> Spelled:
        """`place` is what the variables of its checks are named after."""
        match shape := self.simplify(shape):
            case Ref(name):
                return self._reference(self._definitions[name])
            case Nullable(inner):
                part = self.spell(inner, place)
                return Spelled(f"wire.Opt[{part.type}]", f"wire.OrNull({part.codec})")
            case ListOf(inner):
                part = self.spell(inner, f"{place} item")
                return Spelled(f"[]{part.type}", f"wire.AsList({part.codec})")
            case MapOf(inner):
                part = self.spell(inner, f"{place} entry")
                return Spelled(f"map[string]{part.type}", f"wire.AsMap({part.codec})")
            case Checked(inner, checks):
                part, check = self.spell(inner, place), self._checks.hold(checks, place)
                return Spelled(part.type, f"wire.Checked({part.codec}, {check})")
            case Const(value):
                text = literal(value.data, typed=True)
                return Spelled(constant_type(value), f"wire.AsConst({text})")
            case Integer(_, True):
                return Spelled("uint64", "wire.AsUint")
            case Integer():
                return Spelled("int64", "wire.AsInt")
        return _SCALARS.get(shape, _STRING)

    def _reference(self, definition: Definition) -> Spelled:
        name = self._names.type(definition.id)
        if isinstance(definition.body, Union):
            return Spelled(name, self._union_codecs[definition.id])
        if isinstance(definition.body, Record | Tuple) or is_boxed(definition):
            return Spelled(f"*{name}", f"wire.AsModel[{name}]")
        return Spelled(name, f"wire.AsValue[{name}]")

    def value(self, shape: Type, spelled: Spelled, value: Value) -> str | None:
        """A value that is not null, to be passed where the type is expected, if Go can spell it."""
        shape = self.simplify(shape.inner if isinstance(shape, Checked) else shape)
        data = value.data
        if isinstance(shape, Ref) and isinstance(self._definitions[shape.id].body, Enum):
            return self._names.member(shape.id, value)
        if spelled.type == "any":
            return literal(data, typed=True)
        body = self._definitions[shape.id].body if isinstance(shape, Ref) else shape
        unsigned = isinstance(body, Integer) and body.unsigned
        # An untyped constant fits the named types around these too.
        if isinstance(body, Boolean | Const | String) and body not in _FORMATS:
            return literal(data) if value.kind != "integer" else value.text
        if isinstance(body, Integer | Number) and (0 if unsigned else -(2**63)) <= data < 2**63:
            return str(int(data) if isinstance(body, Integer) else data)
        if isinstance(body, ListOf | MapOf) and not data:
            return spelled.type + "{}"
        return None
