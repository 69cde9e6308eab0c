"""What `models.ts` and `tables.ts` add to the view: declarations, codecs and field tables."""

from ...ir import types as ir
from ..backend.view import DefinitionView, FieldView
from ..layout import Doc
from . import escapes
from .code import array, call, declaration, literal, members, pure
from .names import reader_name
from .syntax import CODEC, DECODERS
from .types import JSON, Spelled, Types, union

_UNDEFINED = Spelled("undefined")


class Property(FieldView[Types]):
    @property
    def comment(self) -> str:
        tags = [f"@default {self.default.json}"] if self.default and not self.fixed else []
        if self.deprecated:
            tags.append("@deprecated")
        return escapes.doc_comment(self.doc, tags, 1)

    @property
    def spelled(self) -> Spelled:
        use = self.spelling.syntax.use
        if self.id in self.spelling.unknown_tags:
            return Spelled(use(CODEC["UnknownTag"]))
        spelled = self.spelling.spell(self.ir.type)
        if self.presence == "optional" and self.key in escapes.INHERITED:
            return union([spelled, Spelled(use(CODEC["Inherited"]))])
        return spelled

    @property
    def quoted_name(self) -> str:
        """Its name, in quotes if it is no identifier."""
        return escapes.key(self.key)

    @property
    def annotation(self) -> str:
        """Its type as it follows the colon: after a space, or on lines of its own."""
        head = self.quoted_name + ("?:" if self.presence == "optional" else ":")
        return self.spelled.after(f"{head} ", ";", 1)[len(head) : -1]

    @property
    def row(self) -> Doc:
        with self.spelling.syntax.quoting():
            spelled = str(self.type).replace(JSON.line, "Json")
        row = {"key": self.key, "name": self.key, "type": spelled, "required": self.required}
        default = {"default": self.default.data} if self.default else {}
        return literal(row | default)


class Model(DefinitionView[Types]):
    field_view = Property

    @property
    def is_named(self) -> bool:
        return not self.spelling.in_place(self.id)

    @property
    def comment(self) -> str:
        """An enum's members are described here, since editors show no comment inside a union."""
        is_described = isinstance(self.ir.body, ir.Enum) and any(self.ir.body.docs)
        described = [each for each in self.members if each.doc] if is_described else []
        listed = "\n".join(f"- `{each.value.json}`: {each.doc}" for each in described)
        text = "\n\n".join(filter(None, [self.doc, listed]))
        return escapes.doc_comment(text, ["@deprecated"] if self.deprecated else [])

    @property
    def alias(self) -> str:
        return self.spelling.spell(self.ir.body, in_alias=True).as_alias(self.name)

    @property
    def index_signature(self) -> str:
        """It turns off the compiler's check for misspelled keys, so a record that is open only by
        default gets none."""
        record = self.ir.body
        assert isinstance(record, ir.Record)
        if record.fields and not record.invites_extra:
            return ""
        if record.extra is None:
            return union([]).as_index(1)
        held = [self.spelling.spell(record.extra)]
        for field in self.fields:
            held += [field.spelled, _UNDEFINED] if field.presence == "optional" else [field.spelled]
        return union(held).as_index(1)

    @property
    def codec(self) -> str:
        if self.kind != "record" and self.key is None and not self.id.startswith("@"):
            return ""
        return declaration(f"export const {self.name}", pure(self._codec()))

    def _codec(self) -> Doc:
        use = self.spelling.syntax.use
        key = escapes.string(self.id if self.key is None else self.key)
        reader = use(DECODERS[reader_name(self.name)])
        if self.kind == "record":
            fields = self.fields
            tags = [(f.key, literal(f.fixed.data)) for f in fields if f.fixed]
            defaults = [
                (f.key, literal(f.default.data)) for f in fields if f.default and not f.fixed
            ]
            parts: list[tuple[str, Doc]] = [("key", key), ("read", reader)]
            parts += [("tags", members(tags))] if tags else []
            parts += [("defaults", members(defaults))] if defaults else []
            function = "nullableRecord" if self.nullable and self.key is not None else "record"
            return call(use(CODEC[function]), members(parts, broken=True))
        if self.key is None:
            return call(use(CODEC["messages"]), reader)
        function = "nullableCodec" if self.nullable else "codec"
        return call(use(CODEC[function]), key, reader)

    @property
    def table_declaration(self) -> str:
        rows = array([field.row for field in self.table], broken=True)
        return declaration(f"export const {self.name}: readonly FieldRow[]", rows)
