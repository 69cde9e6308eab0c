"""How each IR type is spelled, decoded and defaulted."""

from collections.abc import Collection

from ...ir import ids
from ...ir import types as ir
from ...ir.checks import Check
from ...ir.values import Value
from ..backend.place import Place
from ..backend.scope import Scope
from ..backend.spelling import CodeSpelling
from ..backend.symbols import Module, Symbol
from .escapes import identifier, kdoc
from .names import KotlinNames, dotted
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


def _target(definition: ir.Definition) -> ir.Type | None:
    """What it stands for, if Kotlin holds it as an alias, as it does a huge enum."""
    body, checks = definition.body, definition.checks
    if isinstance(body, ir.Enum) and len(body.values) > _MOST_MEMBERS:
        checks = checks if body.open else (Check("among", body.values), *checks)
        body = _OF_KIND[body.values[0].kind]
    if isinstance(body, ir.Nominal):
        return None
    return ir.Checked(body, checks) if checks else body


class Types(CodeSpelling[KotlinNames]):
    """`hidden` holds the names that mean something else where the code will stand."""

    syntax: KotlinSyntax

    def __init__(self, place: Place, scope: Scope, package: str) -> None:
        definitions = place.binding.definitions
        self.aliases = {each.id: target for each in definitions if (target := _target(each))}
        super().__init__(KotlinNames(place, self.aliases, package), scope)
        self.unions: dict[str, set[str]] = {}
        """Those that each definition is a member of."""
        self.shared: dict[str, dict[str, ir.Field]] = {}
        """By a union's id, the properties of its interface."""
        self.overriding: set[str] = set()
        """The ids of the fields behind those."""
        for each in definitions:
            if isinstance(each.body, ir.Union):
                members = [self.nominal(branch.type) for branch in each.body.branches]
                shared = self.shared[each.id] = self.names.shared_fields(members)
                for member in filter(None, members):
                    self.unions.setdefault(member, set()).add(each.id)
                    self.overriding.update(ids.field_id(member, f.key) for f in shared.values())
        self._deprecated = {each.id for each in definitions if self._warns(each.id)}
        self.check_symbols: set[Symbol] = set()
        """What the checks that have a file of their own import."""

    def codecs(self, name: str) -> str:
        return f"{self.syntax.rt('Codecs')}.{name}"

    def preface(self, item: ir.Definition | ir.Field, depth: int = 0, *, doc: bool = True) -> str:
        """The lines above a declaration."""
        lines = [kdoc(item.doc, depth) if doc else ""]
        if item.deprecated:
            lines.append(f'@{self.syntax.use(DEPRECATED)}("The schema marks it as deprecated.")')
        return "".join(f"{self.syntax.layout.at(depth, line)}\n" for line in lines if line)

    def _warns(self, name: str) -> bool:
        parts = ir.walk(self.aliases[name]) if name in self.aliases else []
        named = (part.id for part in parts if isinstance(part, ir.Ref))
        return self.definitions[name].deprecated or any(map(self._warns, named))

    def core(self, shape: ir.Type) -> ir.Type:
        """The type behind aliases and checks. A record, enum, tuple or union stays a reference."""
        if isinstance(shape, ir.Ref) and shape.id in self.aliases:
            return self.core(self.aliases[shape.id])
        return self.core(shape.inner) if isinstance(shape, ir.Checked) else shape

    def nominal(self, shape: ir.Type) -> str | None:
        return core.id if isinstance(core := self.core(shape), ir.Ref) else None

    def type_name(self, definition: str, hidden: Collection[str] = (), role: str = "") -> str:
        if definition in self._deprecated:
            self.syntax.use(DEPRECATED)
        name = identifier(self.names.types[definition + role])
        return f"{dotted(self.names.package)}.{name}" if name in hidden else name

    def type(self, shape: ir.Type, hidden: Collection[str] = ()) -> str:
        match shape:
            case ir.Ref(name):
                return self.type_name(name, hidden)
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
        return self.syntax.use(_SCALARS[shape][0])

    def codec(self, shape: ir.Type, place: str, hidden: Collection[str] = ()) -> str:
        """`place` names the function that holds a long check."""
        match shape:
            case ir.Ref(name):
                return self.type_name(name, hidden, " codec" if name in self.aliases else "")
            case ir.Const(value):
                return f"{self.codecs('constant')}({self.syntax.typed(value)})"
            case ir.ListOf(inner) | ir.MapOf(inner) | ir.Nullable(inner):
                function = {ir.ListOf: "list", ir.MapOf: "map"}.get(type(shape), "nullable")
                return f"{self.codecs(function)}({self.codec(inner, place, hidden)})"
            case ir.Checked(inner, checks):
                check = self.check(place, *checks)
                return f"{self.codecs('checked')}({self._not_null(inner, place, hidden)}, {check})"
        return self.codecs(_SCALARS[shape][1])

    def _not_null(self, shape: ir.Type, place: str, hidden: Collection[str]) -> str:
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
            case ir.Ref(name) if isinstance(enum := self.definitions[name].body, ir.Enum):
                if value in enum.values:
                    return f"{self.type_name(name, hidden)}.{self.member_name(name, value)}"
        return f"{self._not_null(core, place, hidden)}.fromTree({self.syntax.literal(data)})"
