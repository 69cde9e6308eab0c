"""The names in one Go package."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial

from ...base.findings import CommandError
from ...ir import ids
from ...ir.types import Definition, Enum, Field, Record, Ref, Tuple, Type, Union
from ...ir.values import Value
from ..naming import Claim, assign, definition_claim, member_claims
from ..package import Binding
from .escapes import INITIALISMS, exported, word

ADDITIONAL = "AdditionalProperties"
_MEMBERS = (
    *(ADDITIONAL, "ReadWire", "WriteWire", "SchemaKey"),
    *("MarshalJSON", "UnmarshalJSON", "MarshalMsgpack", "UnmarshalMsgpack"),
)
_PACKAGE_LEVEL = (
    *("SchemaVersion", "SchemaDigest", "KnownVersions", "Converter", "Convert", "OldestVersion"),
    *("ToVersion", "FromVersion", "MessageFromVersion", "TestVectors", "TestHookExamples"),
)
_UNION_FUNCTIONS = ("Decode", "Unmarshal", "Unpack", "Encode", "Marshal")


class Names:
    """Exported names. `suffix` lets several bindings share a package, as they do in a replay."""

    def __init__(
        self,
        binding: Binding,
        overrides: Mapping[str, str],
        initialisms: Collection[str],
        reserved: Collection[str] = (),
        suffix: str = "",
    ) -> None:
        self._binding = binding
        self._initialisms = INITIALISMS.union(initialisms)
        self._overrides = {key: name[0].upper() + name[1:] for key, name in overrides.items()}
        taken = (*_PACKAGE_LEVEL, *reserved)
        claims = [
            definition_claim(d, lambda text: exported(text, self._initialisms) + suffix)
            for d in binding.definitions
        ]
        types = self._assign(claims, taken)
        derived = [c for d in binding.definitions for c in self._derived(d, types[d.id])]
        self._names = self._assign([*claims, *derived], taken)

    def _assign(self, claims: list[Claim], reserved: Collection[str]) -> dict[str, str]:
        names = assign(claims, reserved, self._binding.first_version, self._overrides)
        for subject in self._overrides.keys() & names.keys():
            if not (name := names[subject])[0].isupper():
                raise CommandError(f"the Go name {name!r} for {subject} must start with a capital")
        return names

    def _after(self, stem: str) -> Callable[[str], str]:
        return lambda text: stem + word(text, self._initialisms)

    def _derived(self, definition: Definition, name: str) -> Iterator[Claim]:
        owner = definition.id

        def claim(role: str, subject: str, text: str) -> Claim:
            own_id = f"{role} {subject}"
            return Claim(own_id, text, self._after(name), 3, (f"{text} {role}",), subject)

        if owner in self._binding.tables:
            yield claim("table", owner, "fields")
        match definition.body:
            case Record(fields, _):
                for member in fields:
                    if member.tag is not None and member.tag.kind == "string":
                        yield claim("tag", ids.field_id(owner, member.key), member.key)
            case Enum() as enum:
                for plain in member_claims(owner, enum, str).values():
                    yield claim("value", plain.id, plain.text)
            case Union(branches, _):
                for branch in branches:
                    if self.own_member(branch.type) is None:
                        yield claim(
                            "branch",
                            ids.aspect_id(owner, branch.label),
                            branch.name or branch.label,
                        )
                for verb in _UNION_FUNCTIONS:
                    spell = partial(_before, name)
                    yield Claim(f"{verb} {owner}", verb, spell, 3, subject=owner)

    def see_through(self, shape: Type) -> Type:
        """The type behind the definitions that are only another name for it."""
        while isinstance(shape, Ref):
            definition = self._binding.schema.definitions[shape.id]
            if definition.checks or not isinstance(definition.body, Ref):
                break
            shape = definition.body
        return shape

    def own_member(self, shape: Type) -> str | None:
        """The record or tuple of a branch, if it needs no wrapper to be in the union."""
        shape = self.see_through(shape)
        definitions = self._binding.schema.definitions
        if isinstance(shape, Ref) and isinstance(definitions[shape.id].body, Record | Tuple):
            return shape.id
        return None

    def type(self, owner: str) -> str:
        return self._names[owner]

    def table(self, owner: str) -> str:
        return self._names[f"table {owner}"]

    def tag(self, owner: str, key: str) -> str:
        return self._names[f"tag {ids.field_id(owner, key)}"]

    def member(self, owner: str, value: Value) -> str:
        return self._names[f"value {ids.aspect_id(owner, str(value.data))}"]

    def wrapper(self, owner: str, label: str) -> str:
        return self._names[f"branch {ids.aspect_id(owner, label)}"]

    def function(self, verb: str, owner: str) -> str:
        return self._names[f"{verb} {owner}"]

    def fields(self, owner: str, fields: Collection[Field]) -> dict[str, tuple[str, str]]:
        """By key, the name of each struct field and of the method for its effective value."""
        spell = partial(exported, initialisms=self._initialisms)
        subjects = {f.key: ids.field_id(owner, f.key) for f in fields if f.fixed is None}
        claims = [Claim(own, key, spell, 0, (f"{key} field",)) for key, own in subjects.items()]
        names = self._assign(claims, _MEMBERS)
        getters = [
            Claim(f"getter {own}", "or default", self._after(names[own]), 1, subject=own)
            for member in fields
            if member.default is not None and (own := subjects.get(member.key))
        ]
        if getters:
            names = self._assign(claims + getters, _MEMBERS)
        return {key: (names[own], names.get(f"getter {own}", "")) for key, own in subjects.items()}


def _before(stem: str, text: str) -> str:
    return word(text) + stem
