"""What Go's templates add to the view of a binding, its types and their fields."""

import re
from functools import cached_property

from ...ir import types as ir
from ...ir.values import NULL
from ..backend.place import Place
from ..backend.view import BindingView, BranchView, DefinitionView, FieldView
from .codecs import Codec, Codecs
from .escapes import string
from .types import Types, constant_type, is_boxed

_NEEDS_NO_ESCAPE = re.compile(r"[ !#-\[\]-~]*")


class Field(FieldView[Types]):
    def __init__(self, owner: "Model", field: ir.Field) -> None:
        super().__init__(owner, field)
        shape, self._codecs = self.spelling.simplify(field.type), owner.binding.codecs
        self._inner = shape.inner if isinstance(shape, ir.Nullable) else shape
        """The type without the null that an Opt holds."""
        self.takes_null = isinstance(shape, ir.Nullable | ir.Json | ir.Null)
        self.is_opt = isinstance(shape, ir.Nullable) or not self.required
        self.tag_name = self.spelling.names.types.get(f"tag {self.id}", "")
        has_getter = self.presence == "optional" and field.default not in (None, NULL)
        self.getter = self.spelling.names.fields[f"getter {self.id}"] if has_getter else ""

    @property
    def value_type(self) -> str:
        return self.spelling.type(self._inner)

    @property
    def held(self) -> str:
        """The type of the struct field."""
        return self.spelling.optional(self.value_type) if self.is_opt else self.value_type

    @property
    def codec(self) -> Codec:
        return self._codecs.functions(self._inner, f"{self.owner.ir.name} {self.key}")

    @property
    def typed_default(self) -> str | None:
        return self.spelling.value(self._inner, self.ir.default) if self.ir.default else None


class Wrapper:
    """The type that makes a branch a member of its union."""

    kind, key = "wrapper", None

    def __init__(self, union: "Model", branch: BranchView) -> None:
        self._codecs, self.name = union.binding.codecs, union.member(branch)
        self.target, self.constant = branch.type, branch.constant

    @property
    def value_codec(self) -> Codec:
        return self._codecs.functions(self.target.ir, f"{self.name} value")


class Model(DefinitionView[Types]):
    field_view = Field
    binding: "GoBinding"

    @property
    def is_boxed(self) -> bool:
        return is_boxed(self.ir)

    @property
    def is_alias(self) -> bool:
        """Whether it is only another name for a type, and so can have no methods."""
        return isinstance(self.ir.body, ir.Json | ir.Null | ir.Ref) and not self.ir.checks

    @property
    def underlying(self) -> str:
        """That of a type that is no struct."""
        body = self.ir.body
        if isinstance(body, ir.Enum):
            return constant_type(body.values[0])
        return str(self.target).removeprefix("*")

    def named(self, role: str) -> str:
        """The name of its `table`, or of a union's function such as `Decode`."""
        return self.spelling.names.types[f"{role} {self.id}"]

    @property
    def accessors(self) -> dict[str, Field]:
        """The methods that a union declares for its members' fields, and that a record has."""
        by_id, shared = self.binding.by_id, self.spelling.accessors.get(self.id, {})
        return {
            method: next(field for field in by_id[owner].fields if field.key == key)
            for method, (owner, key) in shared.items()
        }

    @property
    def key_lists(self) -> dict[str, list[str]]:
        """A record's keys, as its table lists them."""
        fields = self.fields
        last = max((at for at, field in enumerate(fields) if field.required), default=0)
        start = max((at + 1 for at in range(last) if not fields[at].required), default=0)
        return {
            "First": [string(field.key) for field in fields[:start]],
            "Required": [string(field.key) for field in fields if field.required],
            "Optional": [string(field.key) for field in fields[start:] if not field.required],
        }

    @property
    def has_escaped_key(self) -> bool:
        return not all(_NEEDS_NO_ESCAPE.fullmatch(field.key) for field in self.fields)

    @cached_property
    def required_numbers(self) -> dict[str, int]:
        """By key. The oldest come first, so that a new version's field renumbers no other."""
        required = [field for field in self.fields if field.required]
        required.sort(key=lambda field: self.binding.ir.first_version(field.id))
        return {field.key: number for number, field in enumerate(required)}

    @cached_property
    def check(self) -> str:
        """The variable that holds the checks on a whole record, tuple or enum, if it has any."""
        return self.spelling.checks.hoisted(self.ir.name, *self.ir.checks) if self.ir.checks else ""

    @property
    def value_codec(self) -> Codec:
        """That of what an alias or an open enum stands for, with the definition's own checks."""
        body, checks = self.ir.body, self.ir.checks
        if isinstance(body, ir.Enum):
            body = ir.String() if self.underlying == "string" else ir.Integer()
        assert not isinstance(body, ir.Nominal)
        return self.part_codec(ir.Checked(body, checks) if checks else body, "value")

    def part_codec(self, shape: ir.Type, part: str) -> Codec:
        return self.binding.codecs.functions(shape, f"{self.ir.name} {part}")

    @cached_property
    def wrappers(self) -> list[Wrapper]:
        own_member = self.spelling.names.own_member
        return [Wrapper(self, each) for each in self.branches if not own_member(each.ir.type)]

    @property
    def with_methods(self) -> "list[Model | Wrapper]":
        """The types that read and write themselves: this one, or a union's wrappers."""
        return [*self.wrappers] if self.kind == "union" or self.is_alias else [self]

    def member(self, branch: BranchView) -> str:
        return self.spelling.names.of_branch(self.id, branch.ir)

    @cached_property
    def member_names(self) -> list[str]:
        return list(dict.fromkeys(map(self.member, self.branches)))

    @property
    def is_keyed(self) -> bool:
        """Whether every member of a union knows its key in the schema."""
        owners = [self.spelling.names.own_member(branch.ir.type) for branch in self.branches]
        keyed = (own and self.binding.by_id[own].key is not None for own in owners)
        return self.binding.converts and bool(owners) and all(keyed)


class GoBinding(BindingView[Types]):
    def __init__(self, place: Place, types: Types) -> None:
        super().__init__(place, types, Model)
        self.codecs, self.suffix = Codecs(types), types.scope.suffix
