"""What Python's templates add to the view of a binding, its types and their fields."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from ...ir import types as ir
from .. import naming
from ..backend.view import BindingView, DefinitionView, FieldView
from . import defaults, names
from .syntax import MODEL
from .types import Types


class Attribute(FieldView[Types]):
    @property
    def annotation(self) -> str:
        types, shape = self.spelling, self.ir.type
        reads_as_none = not (self.required or self.default or self.type.nullable)
        hint = types.of(ir.Nullable(shape) if reads_as_none else shape)
        plain = types.annotation(hint.given(alias=self.key) if self.name != self.key else hint)
        line = f"{self.name}: {plain}{self.initializer}"
        if hint.is_annotated or types.syntax.layout.fits(line, 1):
            return plain
        # Only `Annotated` gives a long field a place to split that black keeps.
        return types.annotation(hint.given(alias=self.key))

    @cached_property
    def initializer(self) -> str:
        """Empty, or ` = ` and what the field has if it is not given."""
        types, shape, default = self.spelling, self.ir.type, self.ir.default
        if self.required:
            return f" = rt.required({self.fixed})" if self.fixed else ""
        if default is None:
            return " = rt.NULLABLE" if self.type.nullable else " = rt.OPTIONAL"
        # The runtime takes a Literal with a plain default for a tag.
        is_constant = isinstance(shape.inner if isinstance(shape, ir.Checked) else shape, ir.Const)
        is_literal = defaults.is_literal(types.binding.schema, shape, default.data)
        if is_literal and (self.fixed or not is_constant):
            return f" = {self.default}"
        if enum := defaults.enum_of(types.binding.schema, shape, default):
            return f" = {types.type_name(enum)}.{types.member_name(enum, default)}"
        return f" = rt.default({self.default})"


class Model(DefinitionView[Types]):
    field_view = Attribute

    @property
    def extra_annotation(self) -> str:
        """That of the undeclared fields, unless they are free-form or forbidden."""
        extra = self.extra
        return self.spelling.spelled(extra.ir) if extra and not extra.is_free_form else ""

    @property
    def check(self) -> str:
        return self.spelling.check(self.ir.checks) if self.ir.checks else ""

    @property
    def annotation(self) -> str:
        """That of a whole message of it."""
        return self.spelling.spelled(self.ir.type)

    @property
    def aliased(self) -> str:
        """What an alias, a tuple or a union stands for."""
        types = self.spelling
        hint = types.checked(self.ir.body, self.ir.checks)
        return types.annotation(hint if hint.is_exact else hint.marked(types.use(MODEL["EXACT"])))


class PythonBinding(BindingView[Types]):
    @property
    def aliases(self) -> Iterator[DefinitionView[Types]]:
        plain = {m.id: m.ir for m in self.definitions if m.kind not in ("enum", "record")}
        self.spelling.undefined = set(plain)
        for name in _parts_first(plain):
            yield self.by_id[name]
            self.spelling.undefined.remove(name)

    @cached_property
    def tags(self) -> dict[str, str]:
        """The value of each tag, by the name of its constant."""
        fields = (field for model in self.definitions for field in model.fields)
        tags = [f for f in fields if f.ir.tag and f.ir.tag.kind == "string"]
        called = self._constants({f.id: f"{f.owner.name} {f.key}" for f in tags})
        return {called[field.id]: field.ir.tag.data for field in tags}

    @cached_property
    def table_names(self) -> dict[str, str]:
        return self._constants({model.id: f"{model.name} fields" for model in self.tables})

    def _constants(self, texts: dict[str, str]) -> dict[str, str]:
        claims = (naming.Claim(key, text, names.constant) for key, text in texts.items())
        return naming.assign(claims, first_version=self.ir.first_version)


def _parts_first(definitions: Mapping[str, ir.Definition]) -> Iterator[str]:
    """Each after those that it names, so that only a cycle needs a name in quotes."""
    waiting = dict(definitions)
    pending = [(name, False) for name in reversed(waiting)]
    while pending:
        name, ready = pending.pop()
        if ready:
            yield name
        elif definition := waiting.pop(name, None):
            parts = [part.id for part in ir.walk(definition.body) if isinstance(part, ir.Ref)]
            pending += [(name, True), *((part, False) for part in reversed(parts))]
