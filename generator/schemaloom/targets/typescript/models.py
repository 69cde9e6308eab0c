"""What TypeScript's templates add to the view of a type and its fields."""

from ...ir import types as ir
from ..backend.view import DefinitionView, FieldView
from . import escapes
from .names import reader_name
from .syntax import CODEC
from .types import Types, union


class Property(FieldView[Types]):
    @property
    def quoted_name(self) -> str:
        """Its name, in quotes if it is no identifier."""
        return escapes.key(self.key)

    @property
    def held(self) -> str:
        """The type of the property."""
        use = self.spelling.syntax.use
        if self.id in self.spelling.unknown_tags:
            return use(CODEC["UnknownTag"])
        if self.presence == "optional" and self.key in escapes.INHERITED:
            return union([str(self.type), use(CODEC["Inherited"])])
        return str(self.type)


class Model(DefinitionView[Types]):
    field_view = Property

    @property
    def is_named(self) -> bool:
        return not self.spelling.in_place(self.id)

    @property
    def reader(self) -> str:
        return reader_name(self.name)

    @property
    def tags(self) -> dict[str, object]:
        return {field.key: field.fixed.data for field in self.fields if field.fixed}

    @property
    def defaults(self) -> dict[str, object]:
        return {f.key: f.default.data for f in self.fields if f.default and not f.fixed}

    @property
    def aliased(self) -> str:
        return self.spelling.type(self.ir.body, in_alias=True)

    @property
    def index_type(self) -> str:
        """That of its index signature. One turns off the compiler's check for misspelled keys, so
        a record that is open only by default gets none."""
        record = self.ir.body
        assert isinstance(record, ir.Record)
        if record.fields and not record.invites_extra:
            return ""
        if not self.extra:
            return "never"
        held = [str(self.extra)]
        for field in self.fields:
            held += [field.held, "undefined"] if field.presence == "optional" else [field.held]
        return union(held)
