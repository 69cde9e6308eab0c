"""The Go type of each IR type."""

from functools import cached_property

from ...ir.types import (
    Boolean,
    Branch,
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
from ..backend.code import Code
from ..backend.scope import Scope
from ..backend.view import Spelling
from ..package import Binding
from ..unions import common_fields
from .escapes import literal
from .names import ADDITIONAL, Names
from .syntax import JSON, TIME, WIRE

_FORMATS: dict[Type, tuple[Code, str]] = {
    String("date-time"): (TIME["Time"], "AsTime"),
    String("date"): (WIRE["Date"], "AsDate"),
    String("uuid"): (WIRE["UUID"], "AsUUID"),
    Number(decimal=True): (JSON["Number"], "AsDecimal"),
}
_SCALARS: dict[type, tuple[Code, str]] = {
    Json: ("any", "AsJSON"),
    Null: ("struct{}", "AsNull"),
    Boolean: ("bool", "AsBool"),
    Integer: ("int64", "AsInt"),
    Number: ("float64", "AsFloat"),
    String: ("string", "AsString"),
}
_CONSTANTS = {"string": "string", "boolean": "bool", "integer": "int64"}


def constant_type(value: Value) -> str:
    return _CONSTANTS[value.kind]


def is_boxed(definition: Definition) -> bool:
    """Whether it is a struct around a value, since Go gives an interface or pointer no methods."""
    return bool(definition.checks) and isinstance(definition.body, Json | Null | Ref)


def scalar(shape: Type) -> tuple[Code, str]:
    """Its type, and the name of its codec."""
    if isinstance(shape, Integer) and shape.unsigned:
        return "uint64", "AsUint"
    return _FORMATS.get(shape) or _SCALARS[type(shape)]


class Types(Spelling):
    def __init__(self, binding: Binding, scope: Scope, names: Names) -> None:
        super().__init__(binding, scope)
        self._definitions, self.names = binding.schema.definitions, names
        self._fields: dict[str, dict[str, tuple[str, str]]] = {}
        self._unions = {d.id: d.body for d in binding.definitions if isinstance(d.body, Union)}

    def type_name(self, definition: str) -> str:
        return self.names.type(definition)

    def field_names(self, owner: str) -> dict[str, tuple[str, str]]:
        if owner not in self._fields:
            self._fields[owner] = self.names.fields(owner, self.binding.schema.fields(Ref(owner)))
        return self._fields[owner]

    def field_name(self, owner: str, key: str) -> str:
        """Empty for a fixed field, which a struct does not hold."""
        return self.field_names(owner).get(key, ("", ""))[0]

    def member_name(self, owner: str, value: Value) -> str:
        return self.names.member(owner, value)

    def member(self, union: str, branch: Branch) -> str:
        """The type that stands for a branch."""
        own = self.names.own_member(branch.type)
        return self.names.type(own) if own else self.names.wrapper(union, branch.label)

    @cached_property
    def accessors(self) -> dict[str, dict[str, tuple[str, str]]]:
        """A method for each field that all members of a union have, unless one uses its name.

        By the id of the union or a member, then by the method's name: a record and a key.
        """
        found: dict[str, dict[str, tuple[str, str]]] = {}
        for name, union in self._unions.items():
            owners = [own for b in union.branches if (own := self.names.own_member(b.type))]
            if len(owners) < len(union.branches):
                continue
            pairs = (pair for own in owners for pair in self.field_names(own).values())
            taken = {ADDITIONAL}.union(*pairs)
            for member in common_fields(self.binding.schema, union):
                first, *others = {self.field_name(own, member.key) for own in owners}
                if not others and (method := f"Get{first}") not in taken:
                    for holder in (name, *owners):
                        found.setdefault(holder, {})[method] = owners[0], member.key
        return found

    def simplify(self, shape: Type) -> Type:
        """Looks through aliases, and leaves out a Nullable around what already holds null."""
        if isinstance(shape, Nullable):
            inner = self.simplify(shape.inner)
            return inner if isinstance(inner, Json | Null) else Nullable(inner)
        shape = self.names.see_through(shape)
        if isinstance(shape, Ref):
            definition = self._definitions[shape.id]
            if isinstance(definition.body, Json | Null) and not definition.checks:
                return definition.body
        return shape

    def optional(self, held: str) -> str:
        return f"{self.syntax.use(WIRE['Opt'])}[{held}]"

    def is_pointer(self, name: str) -> bool:
        definition = self._definitions[name]
        return isinstance(definition.body, Record | Tuple) or is_boxed(definition)

    def type(self, shape: Type) -> str:
        match shape := self.simplify(shape):
            case Ref(name):
                named = self.type_name(name)
                return f"*{named}" if self.is_pointer(name) else named
            case Nullable(inner):
                return self.optional(self.type(inner))
            case ListOf(inner):
                return f"[]{self.type(inner)}"
            case MapOf(inner):
                return f"map[string]{self.type(inner)}"
            case Checked(inner, _):
                return self.type(inner)
            case Const(value):
                return constant_type(value)
        return self.syntax.line(scalar(shape)[0])

    def value(self, shape: Type, value: Value) -> str | None:
        """A value that is not null, to be passed where the type is expected, if Go can spell it."""
        shape = self.simplify(shape.inner if isinstance(shape, Checked) else shape)
        data = value.data
        if isinstance(shape, Json):
            return self.syntax.line(self.syntax.literal(data, stored=True))
        body = self._definitions[shape.id].body if isinstance(shape, Ref) else shape
        if isinstance(shape, Ref) and isinstance(body, Enum):
            return self.names.member(shape.id, value) if value in body.values else None
        if body in _FORMATS:
            return None
        unsigned = isinstance(body, Integer) and body.unsigned
        # An untyped constant fits the named types around these too.
        if isinstance(body, Boolean | Const | String):
            return literal(data) if value.kind != "integer" else value.text
        if isinstance(body, Integer | Number) and (0 if unsigned else -(2**63)) <= data < 2**63:
            return str(int(data) if isinstance(body, Integer) else data)
        if isinstance(body, ListOf | MapOf) and not data:
            return self.type(shape) + "{}"
        return None
