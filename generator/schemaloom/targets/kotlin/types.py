"""How each IR type is spelled, decoded and defaulted."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property

from ...ir import ids
from ...ir import types as ir
from ...ir.checks import Check
from ...ir.values import Value
from .. import naming
from ..backend.scope import Scope
from ..backend.symbols import Module, Symbol
from ..backend.view import Spelling
from ..package import Binding
from .escapes import constant_name, identifier, kdoc, type_name
from .names import as_file, dotted, type_names
from .properties import Properties, SharedProperties
from .syntax import DEPRECATED, KotlinSyntax

_MATH, _TIME = Module("java.math"), Module("java.time")
_MOST_MEMBERS = 3000
"""An enum builds all its members in one method."""
_LONGEST_IN_PLACE = 120
"""A longer check gets a name, and a method of its own."""
_SCALARS: dict[ir.Type, tuple[Symbol | str, str]] = {
    ir.Json(): ("Any?", "JSON"),
    ir.Null(): ("Nothing?", "NULL"),
    ir.Boolean(): ("Boolean", "BOOLEAN"),
    ir.Number(): ("Double", "DOUBLE"),
    ir.Number(decimal=True): (_MATH["BigDecimal"], "DECIMAL"),
    ir.String("date-time"): (_TIME["OffsetDateTime"], "DATE_TIME"),
    ir.String("date"): (_TIME["LocalDate"], "DATE"),
    ir.String("uuid"): (Module("java.util")["UUID"], "UUID"),
    **dict.fromkeys([ir.String(), ir.String("duration")], ("String", "STRING")),
    **{ir.Integer(wide): ("Long", "LONG") for wide in (False, True)},
    **{ir.Integer(wide, True): (_MATH["BigInteger"], "UNSIGNED") for wide in (False, True)},
}
_OF_KIND: dict[str, ir.Type] = {
    "string": ir.String(),
    "boolean": ir.Boolean(),
    "integer": ir.Integer(),
}


def _holdable(definition: ir.Definition) -> ir.Definition:
    body = definition.body
    if not isinstance(body, ir.Enum) or len(body.values) <= _MOST_MEMBERS:
        return definition
    checks = definition.checks if body.open else (Check("among", body.values), *definition.checks)
    return replace(definition, body=_OF_KIND[body.values[0].kind], checks=checks)


class Types(Spelling):
    """`hidden` holds the names that mean something else where the code will stand."""

    syntax: KotlinSyntax

    def __init__(
        self, binding: Binding, scope: Scope, package: str, overrides: Mapping[str, str]
    ) -> None:
        super().__init__(binding, scope)
        self.overrides, self._package = overrides, dotted(package)
        self.definitions = {d.id: _holdable(d) for d in binding.definitions}
        self.names = type_names(binding, [*self.definitions.values()], overrides)
        self._properties: dict[str, Properties] = {}
        self._taken = set(self.names.values())
        self._members: dict[str, dict[Value, str]] = {}
        self._unions: dict[str, set[str]] = {}
        for definition in binding.definitions:
            for branch in definition.body.branches if isinstance(definition.body, ir.Union) else ():
                if member := self.nominal(branch.type):
                    self._unions.setdefault(member.id, set()).add(definition.id)
        self._deprecated = {d.id for d in binding.definitions if self._warns(d)}
        self.check_symbols: set[Symbol] = set()
        """What the checks that have a file of their own import."""

    def codecs(self, name: str) -> str:
        return f"{self.syntax.rt('Codecs')}.{name}"

    def type_name(self, definition: str) -> str:
        return self.name(definition)

    def properties(self, owner: str) -> Properties:
        if owner not in self._properties:
            self._properties[owner] = Properties(self, self.definitions[owner])
        return self._properties[owner]

    @cached_property
    def shared(self) -> SharedProperties:
        return SharedProperties(self)

    def field_name(self, owner: str, key: str) -> str:
        return identifier(self.properties(owner).names[ids.field_id(owner, key)])

    def member_name(self, owner: str, value: Value) -> str:
        return self.members(self.binding.schema.definitions[owner])[value]

    def preface(self, item: ir.Definition | ir.Field, depth: int = 0, *, doc: bool = True) -> str:
        """The lines above a declaration."""
        lines = [kdoc(item.doc, depth) if doc else ""]
        if item.deprecated:
            lines.append(f'@{self.syntax.use(DEPRECATED)}("The schema marks it as deprecated.")')
        return "".join(f"{self.syntax.layout.at(depth, line)}\n" for line in lines if line)

    def _warns(self, definition: ir.Definition) -> bool:
        parts = [] if isinstance(definition.body, ir.Nominal) else ir.walk(definition.body)
        named = (self.definitions[part.id] for part in parts if isinstance(part, ir.Ref))
        return definition.deprecated or any(map(self._warns, named))

    def assign(
        self, claims: Iterable[naming.Claim], reserved: Collection[str] = ()
    ) -> dict[str, str]:
        return naming.assign(claims, reserved, self.binding.first_version)

    def free_file_name(self, text: str) -> str:
        """A name for a file that holds no type."""
        claim = naming.Claim(text, text, type_name)
        return naming.assign([claim], self._taken, fold=as_file)[text]

    def core(self, shape: ir.Shape) -> ir.Shape:
        """The type behind aliases and checks. A record, enum, tuple or union stays a reference."""
        while isinstance(shape, ir.Checked | ir.Ref):
            inner = (
                shape.inner if isinstance(shape, ir.Checked) else self.definitions[shape.id].body
            )
            if isinstance(inner, ir.Nominal):
                break
            shape = inner
        return shape

    def nominal(self, shape: ir.Shape) -> ir.Definition | None:
        core = self.core(shape)
        return self.definitions[core.id] if isinstance(core, ir.Ref) else None

    def unions_of(self, member: str) -> list[str]:
        return sorted(map(self.name, self._unions.get(member, ())))

    def members(self, definition: ir.Definition) -> dict[Value, str]:
        """The name of each value of an enum."""
        if definition.id not in self._members:
            assert isinstance(definition.body, ir.Enum)
            claims = naming.member_claims(definition.id, definition.body, constant_name)
            names = self.assign(claims.values())
            self._members[definition.id] = {value: names[c.id] for value, c in claims.items()}
        return self._members[definition.id]

    def name(self, subject: str, hidden: Collection[str] = ()) -> str:
        if subject.removesuffix(" codec") in self._deprecated or subject in self._deprecated:
            self.syntax.use(DEPRECATED)
        name = identifier(self.names[subject])
        return f"{self._package}.{name}" if name in hidden else name

    def qualifiers(self, hidden: Collection[str]) -> list[str]:
        """The word that starts the name of a hidden type, and which a property must not hide."""
        return [] if self._taken.isdisjoint(hidden) else [self._package.split(".")[0].strip("`")]

    def type(self, shape: ir.Shape, hidden: Collection[str] = ()) -> str:
        match shape:
            case ir.Ref(name):
                return self.name(name, hidden)
            case ir.Const(value):
                return self.type(_OF_KIND[value.kind])
            case ir.ListOf(item):
                return f"List<{self.type(item, hidden)}>"
            case ir.MapOf(inner):
                return f"Map<String, {self.type(inner, hidden)}>"
            case ir.Nullable(inner):
                return self.type(inner, hidden).removesuffix("?") + "?"
            case ir.Checked(inner, _):
                return self.type(inner, hidden).removesuffix("?")
        assert not isinstance(shape, ir.Nominal)
        return self.syntax.use(_SCALARS[shape][0])

    def codec(self, shape: ir.Shape, place: str, hidden: Collection[str] = ()) -> str:
        """`place` names the function that holds a long check."""
        match shape:
            case ir.Ref(name):
                is_alias = not isinstance(self.definitions[name].body, ir.Nominal)
                return self.name(f"{name} codec" if is_alias else name, hidden)
            case ir.Const(value):
                return f"{self.codecs('constant')}({self.syntax.typed(value)})"
            case ir.ListOf(inner) | ir.MapOf(inner) | ir.Nullable(inner):
                function = {ir.ListOf: "list", ir.MapOf: "map"}.get(type(shape), "nullable")
                return f"{self.codecs(function)}({self.codec(inner, place, hidden)})"
            case ir.Checked(inner, checks):
                check = self.check(place, *checks)
                return f"{self.codecs('checked')}({self._not_null(inner, place, hidden)}, {check})"
        assert not isinstance(shape, ir.Nominal)
        return self.codecs(_SCALARS[shape][1])

    def _not_null(self, shape: ir.Shape, place: str, hidden: Collection[str]) -> str:
        return self.codecs("NOT_NULL") if shape == ir.Json() else self.codec(shape, place, hidden)

    def check(self, place: str, *checks: Check) -> str:
        with self.syntax.apart() as symbols:
            code = self.checks.inline(*checks)
        if len(code) <= _LONGEST_IN_PLACE:
            self.syntax.used |= symbols
            return code
        self.check_symbols |= symbols
        return self.scope.hoist(place, code, "check")

    def value(self, shape: ir.Type, value: Value, place: str, hidden: Collection[str]) -> str:
        """A value of the type that is not null, as a literal where there is one."""
        data = value.data
        core = self.core(shape.inner if isinstance(shape, ir.Nullable) else shape)
        match core:
            case ir.Boolean() | ir.Const() | ir.String(None | "duration"):
                return self.syntax.typed(value)
            case ir.Integer(_, False) if isinstance(data, int) and abs(data) < 2**63:
                return self.syntax.typed(value)
            case ir.Number(False) if abs(data) <= 2**53:
                return self.syntax.number(float(data))
            case ir.ListOf() | ir.MapOf() if not data:
                return "emptyList()" if data == [] else "emptyMap()"
            case ir.Ref(name) if isinstance(self.definitions[name].body, ir.Enum):
                if member := self.members(self.definitions[name]).get(value):
                    return f"{self.name(name, hidden)}.{member}"
        return f"{self._not_null(core, place, hidden)}.fromTree({self.syntax.literal(data)})"
