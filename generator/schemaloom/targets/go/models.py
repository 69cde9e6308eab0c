"""What `models.go` and `protocol.go` add to the view."""

from dataclasses import dataclass
from functools import cached_property

from ...ir import types as ir
from ...ir.values import NULL
from ..backend.view import BranchView, DefinitionView, FieldView
from . import codecs
from .escapes import doc_comment, string
from .names import ADDITIONAL
from .syntax import WIRE
from .types import Types, constant_type, is_boxed

_DEPRECATED = "Deprecated: the schema says so."
_SUM_TYPE = "//sumtype:decl"
"""With this, go-check-sumtype reports a type switch that leaves out a member."""
_ONE_LINE_FUNCTION = 90
"""gofmt breaks the braces of a function whose first line is much longer than this."""


@dataclass(frozen=True)
class Slot:
    """A struct field that is no field of a record."""

    name: str
    type: str
    note: str


@dataclass(frozen=True)
class Functions:
    tree: str
    json: str


class Field(FieldView[Types]):
    @cached_property
    def _parts(self) -> tuple[ir.Type, bool, bool]:
        shape = self.spelling.simplify(self.ir.type)
        inner = shape.inner if isinstance(shape, ir.Nullable) else shape
        nullable = isinstance(shape, ir.Nullable | ir.Json | ir.Null)
        return inner, nullable, inner is not shape or not self.required

    @property
    def value_type(self) -> str:
        return self.spelling.type(self._parts[0])

    @property
    def held(self) -> str:
        """The type of the struct field."""
        return self.spelling.optional(self.value_type) if self._parts[2] else self.value_type

    @property
    def comment(self) -> list[str]:
        """A comment above every field also keeps gofmt from aligning one with its neighbours."""
        facts = ["required" if self.required else "optional"]
        if self._parts[1]:
            facts.append("nullable")
        if self.default and len(self.default.json) <= 40:
            facts.append(f"default {self.default.json}")
        summary = f"{self.doc.strip()}\n{string(self.key)}: {', '.join(facts)}."
        return doc_comment(summary, _DEPRECATED if self.deprecated else "")

    @property
    def tag_name(self) -> str:
        """The name of its constant, if it has one."""
        is_text = self.ir.tag is not None and self.ir.tag.kind == "string"
        return self.spelling.names.tag(self.owner.id, self.key) if is_text else ""

    @property
    def tag_comment(self) -> list[str]:
        return doc_comment(
            f"{self.tag_name} is the {string(self.key)} of every [{self.owner.name}]."
        )

    @property
    def getter(self) -> str:
        """The name of the method for its effective value, if it has one."""
        if self.presence != "optional" or self.ir.default in (None, NULL):
            return ""
        return self.spelling.field_names(self.owner.id)[self.key][1]

    @property
    def effective_type(self) -> str:
        return self.held if self._parts[1] else self.value_type

    @property
    def effective(self) -> str:
        (shape, nullable, _), types, default = self._parts, self.spelling, self.ir.default
        assert default
        if (value := types.value(shape, default)) is None:
            function = types.syntax.use(WIRE["IfUnsetDecode" if nullable else "OrDecode"])
            return f"{function}(m.{self.name}, {string(default.text)}, {self._codec()})"
        if nullable:
            some = types.syntax.use(WIRE["Some"])
            return f"m.{self.name}.IfUnset({some}[{self.value_type}]({value}))"
        return f"m.{self.name}.Or({value})"

    def _codec(self) -> str:
        return self.spelling.codec(self._parts[0], f"{self.owner.ir.name} {self.key}")

    @property
    def visit(self) -> str:
        use, key = self.spelling.syntax.use, string(self.key)
        if self.fixed:
            implied = "ImpliedOrNull" if self.ir.null_is_absent else "Implied"
            function = use(WIRE["Fixed" if self.required else implied])
            return f"{function}(c, {key}, {self.tag_name or self.fixed})"
        _, nullable, wrapped = self._parts
        function = "Required" if self.required else "Optional"
        if self.ir.null_is_absent:
            function = "NullAsAbsent"
        elif wrapped and nullable:
            function += "OrNull"
        visit = f"{use(WIRE[function])}(c, {key}, &m.{self.name}, {self._codec()})"
        return (
            f"{visit}.Default({string(self.default.json)})" if self.default and wrapped else visit
        )

    @property
    def row(self) -> str:
        syntax = self.spelling.syntax
        with syntax.quoting():
            native = self.value_type
        cells = [
            f"Key: {string(self.key)}",
            f"Name: {string(self.name)}",
            f"Type: {string(native)}",
        ]
        if self.ir.default == NULL:
            cells.append(f"Default: {syntax.use(WIRE['Null'])}[any]()")
        elif self.default:
            value = syntax.literal(self.default.data, stored=True)
            cells.append(f"Default: {syntax.use(WIRE['Some'])}[any]({value})")
        if self.required:
            cells.append("Required: true")
        return "{" + ", ".join(cells) + "}"


class Wrapper:
    """The type that makes a branch a member of its union."""

    def __init__(self, union: "Model", branch: BranchView) -> None:
        self._types, self._shape = union.spelling, branch.ir.type
        self.name = self._types.names.wrapper(union.id, branch.label)
        what = f"the {self._shape.value.text}" if isinstance(self._shape, ir.Const) else "a member"
        self.comment = doc_comment(f"{self.name} is {what} of [{union.name}].")
        self.schema_key = ""

    @property
    def type(self) -> str:
        return "" if isinstance(self._shape, ir.Const) else self._types.type(self._shape)

    @property
    def transcoder(self) -> codecs.Transcoder:
        return codecs.wrapper(self._types, self.name, self._shape)


class Model(DefinitionView[Types]):
    field_view = Field

    @property
    def comment(self) -> list[str]:
        paragraphs = self.doc, _DEPRECATED if self.deprecated else ""
        if not (members := self._members):
            return doc_comment(*paragraphs)
        listing = (f"//   - [*{member}]" for member in members)
        return [*doc_comment(*paragraphs, f"{self.name} is one of:"), *listing, "//", _SUM_TYPE]

    @property
    def slots(self) -> list[Slot]:
        types, body, found = self.spelling, self.ir.body, []
        if isinstance(body, ir.Tuple):
            for at, item in enumerate(self.items):
                if at < body.required:
                    found.append(Slot(f"Item{at}", str(item), f"Item {at}: required."))
                else:
                    found.append(
                        Slot(f"Item{at}", types.optional(str(item)), f"Item {at}: optional.")
                    )
            if self.extra:
                found.append(Slot("Rest", f"[]{self.extra}", "Any further items."))
        elif self.extra:
            note = "The fields that the schema does not declare."
            found.append(Slot(ADDITIONAL, f"map[string]{self.extra}", note))
        elif is_boxed(self.ir):
            found.append(Slot("Value", str(self.target), ""))
        return found

    @property
    def underlying(self) -> str:
        """That of a type with no struct fields."""
        body = self.ir.body
        if isinstance(body, ir.Enum):
            return constant_type(body.values[0])
        if isinstance(body, ir.Json | ir.Null | ir.Ref):
            return "= " + str(self.target).removeprefix("*")
        return str(self.target or "struct{}")

    @property
    def schema_key(self) -> str:
        return string(self.key) if self.key is not None and self.binding.converts else ""

    @property
    def table_name(self) -> str:
        return self.spelling.names.table(self.id)

    @property
    def accessors(self) -> dict[str, Field]:
        """The methods that a union declares for its members' fields, and that a record has."""
        by_id, shared = self.binding.by_id, self.spelling.accessors.get(self.id, {})
        return {
            method: next(field for field in by_id[owner].fields if field.key == key)
            for method, (owner, key) in shared.items()
        }

    @property
    def codec(self) -> str:
        return self.spelling.codec(ir.Ref(self.id), "")

    @property
    def message_codec(self) -> str:
        """That of a whole message, which may be null."""
        return self.spelling.codec(self.ir.type, "")

    @property
    def member_codec(self) -> str:
        use = self.spelling.syntax.use
        return f"{use(WIRE['NilAsNull'])}({self.codec})" if self.nullable else self.codec

    @property
    def transcoder(self) -> codecs.Transcoder:
        return codecs.transcoder(self)

    @cached_property
    def wrappers(self) -> list[Wrapper]:
        own_member = self.spelling.names.own_member
        return [Wrapper(self, each) for each in self.branches if not own_member(each.ir.type)]

    @property
    def _members(self) -> list[str]:
        return list(dict.fromkeys(self.spelling.member(self.id, b.ir) for b in self.branches))

    @property
    def markers(self) -> list[str]:
        heads = (f"func (*{member}) is{self.name}()" for member in self._members)
        return [h + (" {}" if len(h.encode()) <= _ONE_LINE_FUNCTION else " {\n}") for h in heads]

    @property
    def is_keyed(self) -> bool:
        """Whether every member of a union knows its key in the schema."""
        owners = [self.spelling.names.own_member(branch.ir.type) for branch in self.branches]
        keyed = (own and self.binding.by_id[own].key is not None for own in owners)
        return self.binding.converts and bool(owners) and all(keyed)

    @property
    def decoders(self) -> Functions | None:
        """A union has functions of its own, since encoding/json cannot fill an interface."""
        named = self.key is not None or self.id.startswith("@")
        return self._functions("Decode", "Unmarshal") if named else None

    @property
    def encoders(self) -> Functions | None:
        return self._functions("Encode", "Marshal") if self.decoders and self.ir.checks else None

    def _functions(self, *verbs: str) -> Functions:
        return Functions(*(self.spelling.names.function(verb, self.id) for verb in verbs))
