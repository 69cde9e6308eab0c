"""The Go type of each IR type."""

from functools import cached_property

from ...ir import types as ir
from ...ir.values import Value
from ..backend.spelling import CodeSpelling
from ..backend.symbols import Symbol
from .names import GoNames
from .syntax import JSON, TIME, WIRE, GoSyntax

_FORMATS: dict[ir.Type, tuple[Symbol | str, str]] = {
    ir.String("date-time"): (TIME["Time"], "AsTime"),
    ir.String("date"): (WIRE["Date"], "AsDate"),
    ir.String("uuid"): (WIRE["UUID"], "AsUUID"),
    ir.Number(decimal=True): (JSON["Number"], "AsDecimal"),
}
_SCALARS: dict[type, tuple[Symbol | str, str]] = {
    ir.Json: ("any", "AsJSON"),
    ir.Null: ("struct{}", "AsNull"),
    ir.Boolean: ("bool", "AsBool"),
    ir.Integer: ("int64", "AsInt"),
    ir.Number: ("float64", "AsFloat"),
    ir.String: ("string", "AsString"),
}
_CONSTANTS = {"string": "string", "boolean": "bool", "integer": "int64"}


def constant_type(value: Value) -> str:
    return _CONSTANTS[value.kind]


def is_boxed(definition: ir.Definition) -> bool:
    """Whether it is a struct around a value, since Go gives an interface or pointer no methods."""
    return bool(definition.checks) and isinstance(definition.body, ir.Json | ir.Null | ir.Ref)


def scalar(shape: ir.Type) -> tuple[Symbol | str, str]:
    """Its type, and the name of its codec."""
    if isinstance(shape, ir.Integer) and shape.unsigned:
        return "uint64", "AsUint"
    return _FORMATS.get(shape) or _SCALARS[type(shape)]


class Types(CodeSpelling[GoNames]):
    syntax: GoSyntax

    @cached_property
    def accessors(self) -> dict[str, dict[str, tuple[str, str]]]:
        """A method for each field that all members of a union have, unless one uses its name.

        By the id of the union or a member, then by the method's name: a record and a key.
        """
        names, found = self.names, dict[str, dict[str, tuple[str, str]]]()
        for union in self.binding.definitions:
            branches = union.body.branches if isinstance(union.body, ir.Union) else ()
            members = [names.own_member(branch.type) for branch in branches]
            for name, field in names.shared_fields(members).items():
                owners = list(filter(None, members))
                if all(f"Get{name}" not in names.in_struct[owner] for owner in owners):
                    for holder in (union.id, *owners):
                        found.setdefault(holder, {})[f"Get{name}"] = owners[0], field.key
        return found

    def simplify(self, shape: ir.Type) -> ir.Type:
        """Looks through aliases, and leaves out a Nullable around what already holds null."""
        if isinstance(shape, ir.Nullable):
            inner = self.simplify(shape.inner)
            return inner if isinstance(inner, ir.Json | ir.Null) else ir.Nullable(inner)
        shape = self.names.see_through(shape)
        if isinstance(shape, ir.Ref):
            definition = self.definitions[shape.id]
            if isinstance(definition.body, ir.Json | ir.Null) and not definition.checks:
                return definition.body
        return shape

    def optional(self, held: str) -> str:
        return f"{self.syntax.wire('Opt')}[{held}]"

    def is_pointer(self, name: str) -> bool:
        definition = self.definitions[name]
        return isinstance(definition.body, ir.Record | ir.Tuple) or is_boxed(definition)

    def type(self, shape: ir.Type) -> str:
        match shape := self.simplify(shape):
            case ir.Ref(name):
                named = self.type_name(name)
                return f"*{named}" if self.is_pointer(name) else named
            case ir.Nullable(inner):
                return self.optional(self.type(inner))
            case ir.ListOf(inner):
                return f"[]{self.type(inner)}"
            case ir.MapOf(inner):
                return f"map[string]{self.type(inner)}"
            case ir.Checked(inner, _):
                return self.type(inner)
            case ir.Const(value):
                return constant_type(value)
        return self.syntax.use(scalar(shape)[0])

    def value(self, shape: ir.Type, value: Value) -> str | None:
        """A value that is not null, to be passed where the type is expected, if Go can spell it."""
        shape = self.simplify(shape.inner if isinstance(shape, ir.Checked) else shape)
        data = value.data
        if isinstance(shape, ir.Json):
            return self.syntax.literal(data, stored=True)
        body = self.definitions[shape.id].body if isinstance(shape, ir.Ref) else shape
        if isinstance(shape, ir.Ref) and isinstance(body, ir.Enum):
            return self.member_name(shape.id, value) if value in body.values else None
        if body in _FORMATS:
            return None
        # An untyped constant fits the named types around these too.
        if isinstance(body, ir.Boolean | ir.Const | ir.String):
            return value.text if value.kind == "integer" else self.syntax.literal(data)
        least = 0 if isinstance(body, ir.Integer) and body.unsigned else -(2**63)
        if isinstance(body, ir.Integer | ir.Number) and least <= data < 2**63:
            return str(int(data) if isinstance(body, ir.Integer) else data)
        if isinstance(body, ir.ListOf | ir.MapOf) and not data:
            return self.type(shape) + "{}"
        return None
