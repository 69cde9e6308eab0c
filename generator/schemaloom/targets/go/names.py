"""The names in one Go package."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial

from ...base.findings import CommandError
from ...ir import ids
from ...ir import types as ir
from ..backend.names import Names
from ..naming import Claim, Spell, definition_claim, member_claims
from ..package import Binding
from .escapes import INITIALISMS, exported, word

_MEMBERS = """
    AdditionalProperties MarshalJSON MarshalMsgpack ReadWire SchemaKey UnmarshalJSON
    UnmarshalMsgpack WriteWire
""".split()
_PACKAGE_LEVEL = """
    Convert Converter FromVersion KnownVersions MessageFromVersion OldestVersion SchemaDigest
    SchemaVersion TestHookExamples TestVectors ToVersion
""".split()


class GoNames(Names):
    """All that is named after a type is in `types` too, under a word and an id: `table Order`.
    So are getters in `fields`."""

    def __init__(
        self,
        binding: Binding,
        overrides: Mapping[str, str],
        initialisms: Collection[str] = (),
        reserved: Collection[str] = (),
        suffix: str = "",
    ) -> None:
        """A `suffix` lets several bindings share a package, as they do in a replay."""
        capitalized = {id: name[0].upper() + name[1:] for id, name in overrides.items()}
        super().__init__(binding, capitalized)
        self._initialisms = INITIALISMS.union(initialisms)
        spell = partial(exported, initialisms=self._initialisms)
        claims = (definition_claim(d, lambda t: spell(t) + suffix) for d in binding.definitions)
        self.types = self.assign(claims, (*_PACKAGE_LEVEL, *reserved), self._after_types)
        values = (id for id in self.types if id.startswith("value "))
        self.members = {id.removeprefix("value "): self.types[id] for id in values}
        self.in_struct: dict[str, set[str]] = {}
        for each in binding.definitions:
            if isinstance(each.body, ir.Record):
                self._name_fields(each.id, each.body, spell)
        for subject, name in self.overrides.items():
            if not name[0].isupper() and (subject in self.types or subject in self.fields):
                raise CommandError(f"the Go name {name!r} for {subject} must start with a capital")

    def _after(self, stem: str) -> Spell:
        return lambda text: stem + word(text, self._initialisms)

    def _after_types(self, names: dict[str, str]) -> Iterator[Claim]:
        for definition in self.binding.definitions:
            owner, name = definition.id, names[definition.id]
            for role, subject, text in self._parts(definition):
                fallbacks = (f"{text} {role}",)
                yield Claim(f"{role} {subject}", text, self._after(name), 3, fallbacks, subject)
            if isinstance(definition.body, ir.Union):
                for verb in ("Decode", "Unmarshal", "Unpack", "Encode", "Marshal"):
                    yield Claim(f"{verb} {owner}", verb, partial(_before, name), 3, subject=owner)

    def _parts(self, definition: ir.Definition) -> Iterator[tuple[str, str, str]]:
        """The role, the id and the text of each name that starts with that of the type."""
        owner = definition.id
        if owner in self.binding.tables:
            yield "table", owner, "fields"
        match definition.body:
            case ir.Record(fields, _):
                tags = (f for f in fields if f.tag and f.tag.kind == "string")
                yield from (("tag", ids.field_id(owner, f.key), f.key) for f in tags)
            case ir.Enum() as enum:
                yield from (("value", c.id, c.text) for c in member_claims(owner, enum, str))
            case ir.Union(branches, _):
                for branch in (b for b in branches if self.own_member(b.type) is None):
                    yield "branch", ids.aspect_id(owner, branch.label), branch.name or branch.label

    def _name_fields(self, owner: str, record: ir.Record, spell: Spell) -> None:
        """A struct does not hold a fixed field."""
        fields = {ids.field_id(owner, f.key): f for f in record.fields if f.fixed is None}

        def getters(names: dict[str, str]) -> Iterator[Claim]:
            for id in (id for id, field in fields.items() if field.default):
                yield Claim(f"getter {id}", "or default", self._after(names[id]), 1, subject=id)

        claims = (Claim(id, f.key, spell, 0, (f"{f.key} field",)) for id, f in fields.items())
        names = self.assign(claims, _MEMBERS, getters)
        self.fields |= names
        self.in_struct[owner] = set(names.values())

    def see_through(self, shape: ir.Type) -> ir.Type:
        """The type behind the definitions that are only another name for it."""
        while isinstance(shape, ir.Ref):
            definition = self.binding.schema.definitions[shape.id]
            if definition.checks or not isinstance(definition.body, ir.Ref):
                break
            shape = definition.body
        return shape

    def own_member(self, shape: ir.Type) -> str | None:
        """The record or tuple of a branch, if it needs no wrapper to be in the union."""
        if not isinstance(shape := self.see_through(shape), ir.Ref):
            return None
        body = self.binding.schema.definitions[shape.id].body
        return shape.id if isinstance(body, ir.Record | ir.Tuple) else None

    def of_branch(self, union: str, branch: ir.Branch) -> str:
        """The type that stands for it."""
        wrapper = f"branch {ids.aspect_id(union, branch.label)}"
        return self.types[self.own_member(branch.type) or wrapper]


def _before(stem: str, text: str) -> str:
    return word(text) + stem
