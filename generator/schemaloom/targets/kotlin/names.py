"""What packages and types are called. `properties.py` names the fields."""

from collections.abc import Mapping, Sequence

from ...ir import types as ir
from .. import naming
from ..backend.place import WINDOWS_DEVICES
from ..package import Binding
from .escapes import JAVA_KEYWORDS, KEYWORDS, identifier, package_name, type_name

DEFAULT_PACKAGE = "protocols"
RESERVED = frozenset(WINDOWS_DEVICES).union(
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


def dotted(name: str) -> str:
    return ".".join(map(identifier, name.split(".")))


def as_file(name: str) -> str:
    """Names that differ by case share a file on some systems, and `Order.kt` makes `OrderKt`."""
    return name.removesuffix("Kt").lower()


def protocol_names(protocols: Sequence[str]) -> dict[str, str]:
    claims = (
        naming.Claim(name, name, package_name, 0, (f"{name} protocol",)) for name in protocols
    )
    return naming.assign(claims, {"runtime", *KEYWORDS, *JAVA_KEYWORDS, *WINDOWS_DEVICES})


def version_names(versions: Sequence[str]) -> dict[str, str]:
    """`2026-10-30` is v20261030, and `1.10` is v1p10."""
    claims = (
        naming.Claim(version, "v " + version.removeprefix("v").replace(".", "p"), package_name)
        for version in versions
    )
    return naming.assign(claims, ("val", "var", "void", "volatile"), versions.index)


def type_names(
    binding: Binding, definitions: Sequence[ir.Definition], overrides: Mapping[str, str]
) -> dict[str, str]:
    """By id. The codec of an alias is under its id and ` codec`."""
    claims = [naming.definition_claim(d, type_name) for d in definitions]
    for alias in (d for d in definitions if not isinstance(d.body, ir.Nominal)):
        text = f"{overrides.get(alias.id) or type_name(alias.name)} codec"
        claims.append(naming.Claim(f"{alias.id} codec", text, type_name, 3, subject=alias.id))
    return naming.assign(claims, RESERVED, binding.first_version, overrides, as_file)
