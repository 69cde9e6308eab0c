"""What types and folders are called."""

from collections.abc import Iterable, Mapping

from ...base.findings import CommandError
from ...ir import ids
from ...ir import types as ir
from .. import naming
from ..backend.names import Names
from ..backend.place import WINDOWS_DEVICES
from ..package import Binding
from . import escapes

EXPORTS = frozenset(
    """
    Codec CodecResult Converted DecodeError Draft FieldRow Json Loss RecordCodec RefusedError
    UnknownTag UnknownTypeError UnknownVersionError Version convert convertFrom convertTo converter
    decoders digest fieldTables models oldestVersion parseDuration parseJson rt stringifyJson
    version versions
    """.split()
)
"""What a binding's own modules declare or import, beside its types."""
_RESERVED = escapes.KEYWORDS | escapes.GLOBALS | EXPORTS
_RESERVED_FOLDERS = ("runtime", "msgpack", "node-modules", "dist", *WINDOWS_DEVICES)


class TypeScriptNames(Names):
    """Fields keep their keys. Members have names only for a project's own outputs."""

    def __init__(self, binding: Binding, overrides: Mapping[str, str]) -> None:
        super().__init__(binding, overrides)
        claims = (naming.definition_claim(d, escapes.type_name) for d in binding.definitions)
        self.types = self.assign(claims, _RESERVED)
        self.name_members(naming.screaming)
        for each in binding.definitions:
            fields = each.body.fields if isinstance(each.body, ir.Record) else ()
            self.fields |= {ids.field_id(each.id, field.key): field.key for field in fields}
        for subject in sorted((overrides.keys() - self.types.keys()) & self.fields.keys()):
            raise CommandError(f"typescript.names: the field {subject} keeps its wire name")


def reader_name(type_name: str) -> str:
    return f"read{type_name}"


def _kebab(name: str) -> str:
    return "-".join(naming.chunks(name)).lower()


def file_names(names: Iterable[str], prefix: str = "") -> dict[str, str]:
    """Between names that collide, the earlier one keeps its own."""
    ages = {name: age for age, name in enumerate(names)}
    claims = [naming.Claim(name, name, lambda each: prefix + _kebab(each)) for name in ages]
    return naming.assign(claims, _RESERVED_FOLDERS, ages.__getitem__ if prefix else lambda _: 0)
