"""What Kotlin's templates add to the view of a type and its fields."""

from functools import cached_property

from ...ir import types as ir
from ..backend.view import DefinitionView, FieldView
from ..naming import Claim, assign
from .escapes import function_name, identifier, string
from .names import fields_of, rest_name
from .types import Types

_MOST_SLOTS = 240
"""A JVM method has 255. `copy` also needs its receiver, and a mask for every 32 parameters."""


class Property(FieldView[Types]):
    """A record's field or a tuple's leading item, or the `rest` of either."""

    owner: "Model"
    wither = ""

    def __init__(self, owner: "Model", field: ir.Field, *, is_rest: bool = False) -> None:
        super().__init__(owner, field)
        names = self.spelling.names
        self.method = "maybe" if self.type.nullable else "optional"
        if field.required:
            self.method = "required"
        if is_rest:
            self.id, self.method = "", "rest"
            self.name = rest_name(owner.ir.body)
        self.name = identifier(self.name)
        self.constant = names.constants[owner.id].get(self.id, "")
        """The name of the companion's constant for its tag."""
        self.default_name = names.fields.get(f"{self.id} default", "")
        self.keyword = "override val" if self.id in self.spelling.overriding else "val"

    @property
    def preface(self) -> str:
        return self.spelling.preface(self.ir, 1)

    @property
    def deprecation(self) -> str:
        return self.spelling.preface(self.ir, 1, doc=False)

    @property
    def held_type(self) -> str:
        """That of the property, which also says whether the field is set."""
        if self.method == "maybe":
            return f"{self.spelling.syntax.rt('Maybe')}<{self.type}>"
        return f"{self.type}?" if self.method == "optional" else str(self.type)

    @property
    def unset(self) -> str:
        if self.method == "rest":
            return "emptyList()" if self.owner.kind == "tuple" else "emptyMap()"
        if self.method == "maybe":
            return self.spelling.syntax.rt("Absent")
        return "null" if self.method == "optional" else ""

    def held(self, value: str) -> str:
        """What the property holds when the field is set to `value`."""
        return f"{self.spelling.syntax.rt('Present')}({value})" if self.method == "maybe" else value

    @property
    def codec(self) -> str:
        shape = ir.children(self.ir.type)[0] if self.method == "rest" else self.ir.type
        return self.owner.codec_of(ir.Nullable(shape) if self.null_is_absent else shape, self.key)

    @property
    def typed_default(self) -> str:
        assert self.ir.default
        place = f"{self.owner.ir.name} {self.key}"
        return self.spelling.value(self.ir.type, self.ir.default, place, self.owner.hidden)


class Model(DefinitionView[Types]):
    field_view = Property

    @property
    def template(self) -> str:
        if self.id in self.spelling.aliases:
            return "alias"
        if self.kind in ("record", "tuple"):
            # A Long or a Double takes two of a JVM method's parameters.
            cores = (self.spelling.core(f.ir.type) for f in self.properties if f.required)
            doubles = sum(isinstance(core, ir.Integer | ir.Number | ir.Const) for core in cores)
            return "wide" if len(self.properties) + doubles > _MOST_SLOTS else "record"
        return "open_enum" if self.is_open else self.kind

    @property
    def preface(self) -> str:
        return self.spelling.preface(self.ir)

    @property
    def type_key(self) -> str:
        binding = self.binding.ir
        is_made_up = self.id in (binding.message, *binding.groups.values())
        return "null" if is_made_up else string(self.id if self.key is None else self.key)

    @property
    def codec_name(self) -> str:
        return self.spelling.codec(ir.Ref(self.id), "")

    @property
    def unions(self) -> list[str]:
        return sorted(map(self.spelling.type_name, self.spelling.unions.get(self.id, ())))

    @property
    def supertypes(self) -> list[str]:
        rt = self.spelling.syntax.rt
        if self.kind in ("record", "tuple"):
            return [f"{rt(f'{self.kind.title()}Model')}(Codec)", *self.unions]
        return self.unions or [rt("WireModel")]

    @cached_property
    def hidden(self) -> set[str]:
        """The names that mean something else inside it."""
        if self.kind in ("record", "tuple"):
            return {*self.spelling.names.constants[self.id].values(), "FIELDS"}
        return {*self.wrappers.values(), *(member.name for member in self.members)}

    def type_of(self, shape: ir.Type) -> str:
        """As it is spelled inside this one."""
        return self.spelling.type(shape, self.hidden)

    def codec_of(self, shape: ir.Type, part: str) -> str:
        return self.spelling.codec(shape, f"{self.ir.name} {part}", self.hidden)

    @cached_property
    def properties(self) -> list[Property]:
        """Those of the constructor."""
        body = self.ir.body
        assert isinstance(body, ir.Record | ir.Tuple)
        found = [field for field in self.fields if not field.fixed]
        if isinstance(body, ir.Tuple):
            found = [Property(self, item) for item in fields_of(body)]
        if self.extra:
            whole = ir.ListOf(self.extra.ir) if self.kind == "tuple" else ir.MapOf(self.extra.ir)
            found.append(Property(self, ir.Field("others", whole), is_rest=True))
        claims = (Claim(field.id, f"with {field.name}", function_name) for field in found)
        withers = assign(claims, first_version=self.binding.ir.first_version)
        for field in found:
            field.wither = withers[field.id]
        return found

    @cached_property
    def wrappers(self) -> dict[str, str]:
        """By label, a class for each branch that cannot implement the union's interface."""
        plain = [each.ir for each in self.branches if not self.spelling.nominal(each.ir.type)]
        return self.spelling.names.wrappers(self.id, plain) if plain else {}

    @property
    def shared(self) -> dict[str, str]:
        """The type of each property of a union's interface."""
        fields = self.spelling.shared[self.id]
        return {identifier(name): self.type_of(field.type) for name, field in fields.items()}
