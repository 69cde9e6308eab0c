"""What Go's templates add to the view of a field."""

from functools import cached_property
from typing import TYPE_CHECKING

from ...ir import types as ir
from ...ir.values import NULL
from ..backend.view import FieldView
from .codecs import Codec
from .escapes import doc_comment, string
from .syntax import WIRE
from .types import Types

if TYPE_CHECKING:
    from .models import Model

DEPRECATED = "Deprecated: the schema says so."
_LONGEST_SHOWN_DEFAULT = 40


class Field(FieldView[Types]):
    owner: "Model"

    @cached_property
    def _shape(self) -> ir.Type:
        return self.spelling.simplify(self.ir.type)

    @property
    def _inner(self) -> ir.Type:
        """The type without the null that an Opt holds."""
        return self._shape.inner if isinstance(self._shape, ir.Nullable) else self._shape

    @property
    def takes_null(self) -> bool:
        return isinstance(self._shape, ir.Nullable | ir.Json | ir.Null)

    @property
    def is_opt(self) -> bool:
        return isinstance(self._shape, ir.Nullable) or not self.required

    @property
    def value_type(self) -> str:
        return self.spelling.type(self._inner)

    @property
    def held(self) -> str:
        """The type of the struct field."""
        return self.spelling.optional(self.value_type) if self.is_opt else self.value_type

    @property
    def codec(self) -> Codec:
        return self.owner.codecs.functions(self._inner, f"{self.owner.ir.name} {self.key}")

    @property
    def comment(self) -> list[str]:
        """A comment above every field also keeps gofmt from aligning one with its neighbours."""
        facts = ["required" if self.required else "optional"]
        if self.takes_null:
            facts.append("nullable")
        if self.default and len(self.default.json) <= _LONGEST_SHOWN_DEFAULT:
            facts.append(f"default {self.default.json}")
        summary = f"{self.name} is {string(self.key)}: {', '.join(facts)}.\n{self.doc.strip()}"
        return doc_comment(summary, DEPRECATED if self.deprecated else "")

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
        return self.held if self.takes_null else self.value_type

    @property
    def effective(self) -> str:
        types, default = self.spelling, self.ir.default
        assert default
        if (value := types.value(self._inner, default)) is None:
            function = types.syntax.use(WIRE["IfUnsetDecode" if self.takes_null else "OrDecode"])
            return f"{function}(m.{self.name}, {string(default.text)}, {self.codec.read})"
        if self.takes_null:
            some = types.syntax.use(WIRE["Some"])
            return f"m.{self.name}.IfUnset({some}[{self.value_type}]({value}))"
        return f"m.{self.name}.Or({value})"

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
