"""The files of the runtime: what each declares and needs, and where it goes."""

from collections.abc import Mapping

MAIN, MSGPACK, TEST = "src/main/kotlin", "src/msgpack/kotlin", "src/test/kotlin"


def _parts(files: Mapping[str, str]) -> dict[str, str]:
    return {name: file for file, names in files.items() for name in names.split()}


_FOR_ALL = _parts(
    {
        "runtime/Checks": "CheckTable hasKind among minimum exclusiveMinimum maximum"
        " exclusiveMaximum multipleOf minLength maxLength minItems maxItems minProperties"
        " maxProperties hasFormat uniqueItems item itemsFrom contains required prop propNames"
        " allOf anyOf oneOf noneOf ifElse otherProps",
        "runtime/ScalarShortcut": "TextPattern",
        "runtime/Patterns": "regex pattern patternProps",
        "runtime/TreeCodec": "TreeCheck AliasCodec DefinitionCodec",
        "runtime/Trees": "JsonKind outOfLine treeOf",
        "runtime/JsonTree": "JsonTree",
    }
)
FOR_MODELS = _FOR_ALL | _parts(
    {
        "runtime/Codecs": "Codecs",
        "runtime/EnumCodec": "EnumCodec OpenEnumCodec",
        "runtime/FieldInfo": "FieldInfo",
        "runtime/Maybe": "Maybe Absent Present orElse",
        "runtime/Records": "RecordModel RecordCodec",
        "runtime/Tuples": "TupleModel TupleCodec",
        "runtime/UnionCodec": "UnionCodec WrapperModel",
        "runtime/PropertyValues": "PropertyValues",
        "runtime/WireModel": "WireModel",
        "harness/CodecCatalog": "CodecCatalog",
        "harness/ConversionSuite": "ConversionSuite",
        "harness/VectorSuite": "VectorSuite",
    }
)
"""The runtime's names that can meet a schema's, each with its file."""
DECLARED = FOR_MODELS
_CORE = """
    CodecException Codecs Containers Fields Formats FreeFormCodec JsonInput JsonOutput JsonTree
    Maybe ModelDeserializer ScalarShortcut TreeCodec Trees Walk WireInput WireModel WireOutput
"""
ALWAYS = (*(f"runtime/{name}" for name in _CORE.split()), "msgpack/MessagePackTree")
NEEDS = {
    "runtime/UnionCodec": ("runtime/ObjectReader", "runtime/Records"),
    "runtime/Checks": ("runtime/Equality",),
    "runtime/Patterns": ("runtime/Checks", "runtime/Equality"),
    "runtime/VersionConverter": ("runtime/Conversions", "runtime/Edit"),
    "runtime/Edit": tuple(
        f"runtime/{name}" for name in "Casts Cursor Equality Hooks Paths Reshaping".split()
    ),
    "harness/ConversionSuite": ("harness/VectorSuite",),
}
ALL_PARTS = {*ALWAYS, *NEEDS, *DECLARED.values()}.union(*NEEDS.values())
ROOTS = {"runtime": MAIN, "msgpack": MSGPACK, "harness": TEST}
