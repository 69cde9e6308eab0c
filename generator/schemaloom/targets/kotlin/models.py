"""What Kotlin's templates see of a definition, beyond the view that all languages share."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from ...ir import ids
from ...ir import types as ir
from .. import naming
from ..backend.view import DefinitionView
from .escapes import function_name, identifier, string, type_name
from .fields import Property, Rest
from .names import RESERVED
from .types import Types

_MOST_SLOTS = 240
"""A JVM method has 255. `copy` also needs its receiver, and a mask for every 32 parameters."""


@dataclass(frozen=True)
class Choice:
    """A union's branch. One that cannot implement the union's interface has a `wrapper` class."""

    spelling: Types
    ir: ir.Branch
    place: str
    wrapper: str
    hidden: Collection[str]

    @property
    def type(self) -> str:
        return self.spelling.type(self.ir.type, self.hidden)

    @property
    def codec(self) -> str:
        return self.spelling.codec(self.ir.type, self.place, self.hidden)

    @property
    def constant(self) -> str:
        return (
            self.spelling.syntax.typed(self.ir.type.value)
            if isinstance(self.ir.type, ir.Const)
            else ""
        )

    @property
    def guard(self) -> str:
        return self.spelling.check(self.place, self.ir.guard) if self.ir.guard else ""


class Model(DefinitionView[Types]):
    field_view = Property

    @property
    def _held(self) -> ir.Definition:
        """As Kotlin holds it, which is an alias for a huge enum."""
        return self.spelling.definitions[self.id]

    @property
    def template(self) -> str:
        match self._held.body:
            case ir.Record() | ir.Tuple():
                slots = sum(field.slots for field in self.properties)
                return "wide" if slots > _MOST_SLOTS else "record"
            case ir.Enum(open=is_open):
                return "open_enum" if is_open else "enum"
            case ir.Union():
                return "union"
        return "alias"

    @property
    def preface(self) -> str:
        return self.spelling.preface(self.ir)

    @property
    def type_key(self) -> str:
        binding = self.spelling.binding
        if self.id in (binding.message, *binding.groups.values()):
            return "null"
        return string(self.id if self.key is None else self.key)

    @property
    def codec_name(self) -> str:
        return self.spelling.codec(ir.Ref(self.id), "")

    @property
    def unions(self) -> list[str]:
        return self.spelling.unions_of(self.id)

    @property
    def supertypes(self) -> list[str]:
        if self.kind in ("record", "tuple"):
            return [f"{self.spelling.syntax.rt(f'{self.kind.title()}Model')}(Codec)", *self.unions]
        return self.unions or [self.spelling.syntax.rt("WireModel")]

    @property
    def check(self) -> str:
        return self.spelling.checks.inline(*self.ir.checks)

    # A record or a tuple

    @cached_property
    def constants(self) -> list[Property]:
        return [field for field in self.fields if field.fixed]

    @cached_property
    def properties(self) -> list[Property]:
        """Those of the constructor."""
        record = self.spelling.properties(self.id).record
        fields = self.fields or [Property(self, item) for item in record.fields]
        found = [field for field in fields if field not in self.constants]
        if record.extra:
            found.append(Rest(self, record.extra))
        claims = (naming.Claim(f.id, f"with {f.name}", function_name) for f in found)
        withers = self.spelling.assign(claims)
        for field in found:
            field.wither = withers[field.id]
        return found

    # An enum

    @property
    def value_type(self) -> str:
        return self.spelling.type(ir.Const(next(iter(self.spelling.members(self.ir)))))

    @property
    def inner_name(self) -> str:
        """Its name where one of its members could hide that."""
        return self.spelling.name(self.id, self.spelling.members(self.ir).values())

    # A union

    @cached_property
    def choices(self) -> list[Choice]:
        spelling, branches = self.spelling, [branch.ir for branch in self.branches]
        claims = {
            b.label: _wrapper_claim(self.id, b) for b in branches if not spelling.nominal(b.type)
        }
        reserved = {*RESERVED, self.name}
        names = naming.assign(
            claims.values(), reserved, spelling.binding.first_version, fold=str.lower
        )
        wrappers = {label: names[claim.id] for label, claim in claims.items()}
        hidden = set(wrappers.values())
        return [
            Choice(spelling, b, f"{self.ir.name} {b.label}", wrappers.get(b.label, ""), hidden)
            for b in branches
        ]

    @property
    def shared(self) -> list[tuple[str, str]]:
        """The name and the type of each property of its interface."""
        hidden = {choice.wrapper for choice in self.choices}
        declared = self.spelling.shared.declared[self.id]
        return [(identifier(n), self.spelling.type(held, hidden)) for n, held in declared.items()]

    # An alias

    @property
    def _target(self) -> ir.Type:
        body, checks = self._held.body, self._held.checks
        assert not isinstance(body, ir.Nominal)
        return ir.Checked(body, checks) if checks else body

    @property
    def alias_type(self) -> str:
        return self.spelling.type(self._target)

    @property
    def alias_codec(self) -> str:
        return self.spelling.codec(self._target, self.ir.name)


def _wrapper_claim(owner: str, branch: ir.Branch) -> naming.Claim:
    subject = ids.aspect_id(owner, branch.label)
    if isinstance(branch.type, ir.Const):
        text = str(branch.type.value.data)
        return naming.Claim(subject, text, type_name, fallbacks=(f"{text} constant",))
    label = type_name((branch.name or branch.label).removeprefix("value "))
    return naming.Claim(subject, f"{label} value", type_name)
