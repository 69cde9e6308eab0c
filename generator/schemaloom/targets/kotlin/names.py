"""What packages, types, fields and members are called."""

from collections.abc import Collection, Iterator, Sequence

from ...base.findings import Finding, InputError, Location
from ...ir import ids
from ...ir import types as ir
from ..backend.names import Names
from ..backend.place import WINDOWS_DEVICES, Place
from ..naming import Claim, assign, definition_claim
from . import escapes
from .escapes import constant_name, function_name, package_name, property_name, type_name

DEFAULT_PACKAGE = "protocols"
_RESERVED = frozenset(WINDOWS_DEVICES).union(
    """
    Absent AliasCodec Any BigDecimal BigInteger Boolean BranchTable CheckTable Codec CodecCatalog
    Codecs ConversionSuite Converter DefinitionCodec Deprecated Double EnumCodec FieldInfo
    FieldReader FieldTable Int JacksonCreator JsonKind JsonTree JvmField JvmStatic List LocalDate
    Long Map Maybe Nothing OffsetDateTime OpenEnumCodec Pair Present PropertyValues RecordCodec
    RecordModel Set String Suppress TextPattern TreeCheck TupleCodec TupleModel TypeCatalog UUID
    UnionCodec Unit Validators VectorSuite VectorsTest Versions WireModel WrapperModel
    """.split()
)
"""The names of Kotlin, the JDK and the runtime that can stand beside a schema's."""
_MOST_FIELDS = 3000
"""A class has 65,535 constants, and a field takes up to about twenty."""
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def dotted(name: str) -> str:
    return ".".join(map(escapes.identifier, name.split(".")))


def _as_file(name: str) -> str:
    """Names that differ by case share a file on some systems, and `Order.kt` makes `OrderKt`."""
    return name.removesuffix("Kt").lower()


def protocol_names(protocols: Sequence[str]) -> dict[str, str]:
    claims = (Claim(name, name, package_name, 0, (f"{name} protocol",)) for name in protocols)
    return assign(claims, {"runtime", *escapes.KEYWORDS, *escapes.JAVA_KEYWORDS, *WINDOWS_DEVICES})


def version_names(versions: Sequence[str]) -> dict[str, str]:
    """`2026-10-30` is v20261030, and `1.10` is v1p10."""
    texts = {each: "v " + each.removeprefix("v").replace(".", "p") for each in versions}
    claims = (Claim(each, text, package_name) for each, text in texts.items())
    return assign(claims, ("val", "var", "void", "volatile"), versions.index)


def fields_of(body: ir.Record | ir.Tuple) -> Sequence[ir.Field]:
    """A tuple's leading items are properties too."""
    if isinstance(body, ir.Record):
        return body.fields
    keys = [*_ORDINALS, *(f"item {at + 1}" for at in range(len(_ORDINALS), len(body.items)))]
    return [ir.Field(keys[at], item, at < body.required) for at, item in enumerate(body.items)]


def rest_name(body: ir.Shape) -> str:
    return "extraItems" if isinstance(body, ir.Tuple) else "extraFields"


class KotlinNames(Names):
    """An alias's codec is under its id and ` codec`, and a getter under one and ` default`."""

    def __init__(self, place: Place, aliases: Collection[str], package: str) -> None:
        binding, overrides = place.binding, place.bundle.names
        super().__init__(binding, overrides)
        self.package = package
        claims = [definition_claim(each, type_name) for each in binding.definitions]
        for alias in (each for each in binding.definitions if each.id in aliases):
            text = f"{overrides.get(alias.id) or type_name(alias.name)} codec"
            claims.append(Claim(f"{alias.id} codec", text, type_name, 3, subject=alias.id))
        self.types = self.assign(claims, _RESERVED, fold=_as_file)
        self._type_names = set(self.types.values())
        self.name_members(constant_name)
        self.constants: dict[str, dict[str, str]] = {}
        """By a record's id, the name of the constant for each tag."""
        for each in binding.definitions:
            if isinstance(each.body, ir.Record | ir.Tuple):
                self._name_fields(each, each.body)

    def _name_fields(self, owner: ir.Definition, body: ir.Record | ir.Tuple) -> None:
        fields = {ids.field_id(owner.id, field.key): field for field in fields_of(body)}
        if len(fields) > _MOST_FIELDS:
            where = owner.place.locate() if owner.place else Location("schema")
            message = f"{owner.id} has more than {_MOST_FIELDS} fields: no JVM class holds them"
            fix = "Split it, or make it a map."
            raise InputError(Finding(where, "limit-exceeded", message, fix))
        is_record = isinstance(body, ir.Record)
        tags = [Claim(id, f.key, constant_name) for id, f in fields.items() if f.tag and is_record]
        constants = self.constants[owner.id] = assign(tags, ["FIELDS"], self.binding.first_version)
        reserved = ["class", "byName", "Codec", rest_name(body)]
        if not self._type_names.isdisjoint([*constants.values(), "FIELDS"]):
            # A type that a constant hides is named with its package, which no property may hide.
            reserved.append(self.package.partition(".")[0])

        def claim(id: str, field: ir.Field) -> Claim:
            spell = function_name if field.fixed and is_record else property_name
            return Claim(id, field.key, spell, 0, (f"{field.key} value",))

        def getters(names: dict[str, str]) -> Iterator[Claim]:
            """A null default needs none, since `orNull()` gives the same."""
            for id, f in fields.items():
                if f.default and f.default.data is not None and not (f.required or f.fixed):
                    text = f"{names[id]} or default"
                    yield Claim(f"{id} default", text, function_name, 1, subject=id)

        self.fields |= self.assign(map(claim, fields, fields.values()), reserved, getters)

    def wrappers(self, union: str, branches: Sequence[ir.Branch]) -> dict[str, str]:
        """By a branch's label, the class that makes it a member of its union."""
        claims = {branch.label: _wrapper_claim(union, branch) for branch in branches}
        reserved, age = {*_RESERVED, self.types[union]}, self.binding.first_version
        names = assign(claims.values(), reserved, age, fold=str.lower)
        return {label: names[claim.id] for label, claim in claims.items()}

    def free_file_name(self, text: str) -> str:
        """A name for a file that holds no type."""
        return assign([Claim(text, text, type_name)], self._type_names, fold=_as_file)[text]


def _wrapper_claim(owner: str, branch: ir.Branch) -> Claim:
    subject = ids.aspect_id(owner, branch.label)
    if isinstance(branch.type, ir.Const):
        text = str(branch.type.value.data)
        return Claim(subject, text, type_name, fallbacks=(f"{text} constant",))
    label = type_name((branch.name or branch.label).removeprefix("value "))
    return Claim(subject, f"{label} value", type_name)
