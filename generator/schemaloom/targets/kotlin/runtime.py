"""The files of the runtime: what each declares and needs."""

import re
from collections.abc import Iterable

from ..backend.runtime import Runtime
from ..backend.symbols import Symbol

_DECLARATION = re.compile(
    r"^(?:(?:abstract|open|sealed|data|enum|inline|fun) )*(?:class|interface|object|typealias|fun)"
    r" (?:<[^>]*> )?(?:[\w<>?]+\.)?(\w+)",
    re.MULTILINE,
)


def _parts(names: str) -> list[str]:
    return [f"runtime/{name}" for name in names.split()]


class KotlinRuntime(Runtime):
    """A part's name includes its folder."""

    file = "{}.kt"
    always = [
        *_parts("CodecException Codecs Containers Fields Formats FreeFormCodec JsonInput"),
        *_parts("JsonOutput JsonTree Maybe ModelDeserializer ScalarShortcut TreeCodec Trees Walk"),
        *_parts("WireInput WireModel WireOutput"),
        "msgpack/MessagePackTree",
    ]
    needs = {
        "runtime/UnionCodec": _parts("ObjectReader Records"),
        "runtime/Checks": _parts("Equality"),
        "runtime/Patterns": _parts("Checks"),
        "runtime/VersionConverter": _parts("Conversions Edit"),
        "runtime/Edit": _parts("Casts Cursor Equality Hooks Paths Reshaping"),
        "harness/ConversionSuite": ["harness/VectorSuite"],
    }

    def declarations(self, source: str) -> Iterable[str]:
        return _DECLARATION.findall(source)

    def part_of(self, symbol: Symbol) -> str:
        return self.declared[symbol.name]
