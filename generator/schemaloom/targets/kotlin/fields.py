"""What Kotlin's templates see of a field, beyond the view that all languages share."""

from ...ir import types as ir
from ..backend.view import DefinitionView, FieldView
from .types import Types


class Property(FieldView[Types]):
    """A record's field, or a tuple's leading item."""

    wither = ""

    def __init__(self, owner: DefinitionView[Types], field: ir.Field) -> None:
        super().__init__(owner, field)
        self._names = self.spelling.properties(owner.id)
        self._place = f"{owner.ir.name} {field.key}"
        self.constant = self._names.constants.get(self.id, "")
        """The name of the companion's constant for its tag."""
        self.default_name = self._names.names.get(f"{self.id} default", "")
        if field.required:
            self.method = "required"
        else:
            self.method = "maybe" if self.type.nullable else "optional"

    @property
    def preface(self) -> str:
        return self.spelling.preface(self.ir, 1)

    @property
    def deprecation(self) -> str:
        return self.spelling.preface(self.ir, 1, doc=False) if self.deprecated else ""

    @property
    def keyword(self) -> str:
        return "override val" if self.id in self.spelling.shared.overriding else "val"

    @property
    def held_type(self) -> str:
        """That of the property, which also says whether the field is set."""
        if self.method == "maybe":
            return f"{self.spelling.syntax.rt('Maybe')}<{self.type}>"
        return f"{self.type}?" if self.method == "optional" else str(self.type)

    @property
    def unset(self) -> str:
        if self.method == "maybe":
            return self.spelling.syntax.rt("Absent")
        return "null" if self.method == "optional" else ""

    @property
    def slots(self) -> int:
        """How many of a JVM method's parameters it takes."""
        core = self.spelling.core(self.ir.type)
        return 2 if self.required and isinstance(core, ir.Integer | ir.Number | ir.Const) else 1

    @property
    def codec(self) -> str:
        shape = ir.Nullable(self.ir.type) if self.ir.null_is_absent else self.ir.type
        return self.spelling.codec(shape, self._place, self._names.hidden)

    @property
    def typed_default(self) -> str:
        assert self.ir.default
        return self.spelling.value(self.ir.type, self.ir.default, self._place, self._names.hidden)

    def held(self, value: str) -> str:
        """What the property holds when the field is set to `value`."""
        return f"{self.spelling.syntax.rt('Present')}({value})" if self.method == "maybe" else value


class Rest(Property):
    """The property for a record's undeclared fields, or a tuple's further items."""

    def __init__(self, owner: DefinitionView[Types], each: ir.Type) -> None:
        self._each, self._is_list = each, owner.kind == "tuple"
        whole = ir.ListOf(each) if self._is_list else ir.MapOf(each)
        super().__init__(owner, ir.Field("others", whole))
        self.method = "rest"

    @property
    def id(self) -> str:
        return ""

    @property
    def name(self) -> str:
        return self._names.rest

    @property
    def unset(self) -> str:
        return "emptyList()" if self._is_list else "emptyMap()"

    @property
    def codec(self) -> str:
        return self.spelling.codec(self._each, self._place, self._names.hidden)
