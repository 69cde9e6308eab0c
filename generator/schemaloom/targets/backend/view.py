"""What templates see of a binding, alike in every language. docs/templates.md describes it.

A language adds to it by subclassing. Whatever is spelled is a plain property and never cached,
since spelling a type is what imports it into the file that is being written.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from ...ir import ids
from ...ir import types as ir
from ...ir.types import Shape
from ...ir.values import Value
from .place import Place
from .spelling import Spelling

S = TypeVar("S", bound=Spelling[Any])

_KINDS = {ir.Json: "any", ir.ListOf: "list", ir.MapOf: "map"}


def _kind(shape: Shape) -> str:
    return _KINDS.get(type(shape)) or type(shape).__name__.lower()


@dataclass(frozen=True)
class ValueView:
    """A default, a constant or an enum's member. It prints as a literal of a plain tree."""

    spelling: Spelling[Any]
    ir: Value

    @property
    def data(self) -> Any:
        return self.ir.data

    @property
    def json(self) -> str:
        return self.ir.text

    def __str__(self) -> str:
        return self.spelling.literal(self.ir)


@dataclass(frozen=True)
class TypeView:
    """A type where it is used. It prints as the language spells it."""

    binding: "BindingView[Any]"
    ir: ir.Type

    def __str__(self) -> str:
        return str(self.binding.spelling.type(self.ir))

    @property
    def nullable(self) -> bool:
        return isinstance(self.ir, ir.Json | ir.Null | ir.Nullable)

    @property
    def is_free_form(self) -> bool:
        return isinstance(self.ir, ir.Json)

    @property
    def not_null(self) -> "TypeView":
        return TypeView(self.binding, self.ir.inner) if isinstance(self.ir, ir.Nullable) else self

    @property
    def _body(self) -> Shape:
        return self.binding.ir.schema.resolve(self.not_null.ir)[0]

    @property
    def kind(self) -> str:
        body = self._body
        return body.value.kind if isinstance(body, ir.Const) else _kind(body)

    @property
    def format(self) -> str | None:
        body = self._body
        return body.format if isinstance(body, ir.String) else None

    @property
    def item(self) -> "TypeView | None":
        """That of a list's items, or of a map's values."""
        body = self._body
        is_container = isinstance(body, ir.ListOf | ir.MapOf)
        return TypeView(self.binding, ir.children(body)[0]) if is_container else None

    @property
    def definition(self) -> "DefinitionView[Any] | None":
        shape = self.not_null.ir
        shape = shape.inner if isinstance(shape, ir.Checked) else shape
        return self.binding.by_id.get(shape.id) if isinstance(shape, ir.Ref) else None


class FieldView(Generic[S]):
    def __init__(self, owner: "DefinitionView[S]", field: ir.Field) -> None:
        self.id = ids.field_id(owner.id, field.key)
        self.name: str = owner.spelling.names.fields.get(self.id, "")
        self.presence = "fixed" if field.fixed else "required" if field.required else "optional"
        self.owner, self.ir, self.spelling = owner, field, owner.spelling
        self.key, self.doc, self.deprecated = field.key, field.doc, field.deprecated
        self.required, self.null_is_absent = field.required, field.null_is_absent
        self.type = TypeView(owner.binding, field.type)
        self.default, self.fixed = self._value(field.default), self._value(field.fixed)

    def _value(self, value: Value | None) -> ValueView | None:
        return None if value is None else ValueView(self.spelling, value)


@dataclass(frozen=True)
class MemberView:
    name: str
    value: ValueView
    doc: str


class BranchView:
    def __init__(self, binding: "BindingView[Any]", branch: ir.Branch) -> None:
        self.ir, self.type = branch, TypeView(binding, branch.type)
        self.label, self.tags = branch.label, branch.tags
        self.guard, self.fallback = branch.guard, branch.fallback
        self.constant: ValueView | None = None
        if isinstance(branch.type, ir.Const):
            self.constant = ValueView(binding.spelling, branch.type.value)

    @property
    def kinds(self) -> list[str]:
        """Those of the values that it takes, as the runtime names them."""
        return [*map(self.type.binding.spelling.syntax.kind, self.ir.kinds)]


class DefinitionView(Generic[S]):
    field_view: ClassVar[type[FieldView[Any]]] = FieldView

    def __init__(self, binding: "BindingView[S]", definition: ir.Definition) -> None:
        self.binding, self.ir, self.spelling = binding, definition, binding.spelling
        self.id, self.key, self.nullable = definition.id, definition.key, definition.nullable
        self.doc, self.deprecated = definition.doc, definition.deprecated
        body = definition.body
        self.kind = _kind(body) if isinstance(body, ir.Nominal) else "alias"
        self.tag = body.tag if isinstance(body, ir.Union) else None
        self.is_open = isinstance(body, ir.Enum) and body.open
        self.value_kind = body.values[0].kind if isinstance(body, ir.Enum) else None
        self.required_items = body.required if isinstance(body, ir.Tuple) else 0
        self.is_inline = definition.is_inline

    @property
    def name(self) -> str:
        return self.spelling.type_name(self.id)

    @property
    def type(self) -> TypeView:
        return TypeView(self.binding, ir.Ref(self.id))

    @property
    def target(self) -> TypeView | None:
        """What an alias stands for."""
        body = self.ir.body
        return None if isinstance(body, ir.Nominal) else TypeView(self.binding, body)

    @cached_property
    def fields(self) -> list[Any]:
        """Each is a `field_view`."""
        fields = self.ir.body.fields if isinstance(self.ir.body, ir.Record) else ()
        return [self.field_view(self, field) for field in fields]

    @property
    def table(self) -> list[Any]:
        """The fields in its field table."""
        keys = {row.key for row in self.binding.ir.tables.get(self.id, ())}
        return [field for field in self.fields if field.key in keys]

    @property
    def items(self) -> list[TypeView]:
        body = self.ir.body
        return [TypeView(self.binding, i) for i in body.items] if isinstance(body, ir.Tuple) else []

    @property
    def extra(self) -> TypeView | None:
        """The type of a record's undeclared fields, or of a tuple's further items."""
        match self.ir.body:
            case ir.Record(extra=held) | ir.Tuple(rest=held) if held is not None:
                return TypeView(self.binding, held)
        return None

    @cached_property
    def members(self) -> list[MemberView]:
        body, spelling = self.ir.body, self.spelling
        if not isinstance(body, ir.Enum):
            return []
        return [
            MemberView(spelling.member_name(self.id, v), ValueView(spelling, v), body.doc_of(v))
            for v in body.values
        ]

    @cached_property
    def branches(self) -> list[BranchView]:
        branches = self.ir.body.branches if isinstance(self.ir.body, ir.Union) else ()
        return [BranchView(self.binding, branch) for branch in branches]


class BindingView(Generic[S]):
    def __init__(
        self, place: Place, spelling: S, view: type[DefinitionView[S]] = DefinitionView
    ) -> None:
        binding = place.binding
        self.ir, self.spelling, self.place, self.converts = binding, spelling, place, place.converts
        self.protocol, self.versions = place.bundle.name, place.bundle.versions
        self.version, self.digest = binding.version, binding.digest
        self.definitions = [view(self, definition) for definition in binding.definitions]
        self.by_id = {each.id: each for each in self.definitions}
        self.types = {each.key: each for each in self.definitions if each.key is not None}
        self.message = self.by_id[binding.message] if binding.message else None
        self.groups = {name: self.by_id[union] for name, union in binding.groups.items()}
        self.tables = [self.by_id[record] for record in binding.tables]
        records = (d.body for d in binding.definitions if isinstance(d.body, ir.Record))
        self.null_as_absent = any(f.null_is_absent for record in records for f in record.fields)
