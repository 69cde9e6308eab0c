"""The files of the `wire` package: what each declares and needs, and how it is copied."""

import re
from collections.abc import Iterable

from ..backend.runtime import Runtime
from ..backend.symbols import Symbol
from .syntax import WIRETEST

MODULE = "protocols"
"""The module that the runtime's sources are written for."""
MSGPACK, _SUITE = "msgpack/msgpack", "wiretest/wiretest"
LIBRARIES = {"backtracking": "/dlclark/", "msgpack_stream": "/tinylib/|/philhofer/"}
"""How go.mod and go.sum name the libraries that a file imports."""

_TEXT = r'"(?:[^"\\\n]|\\.)*"|`[^`]*`|\'(?:[^\'\\\n]|\\.)+\'|//.*'
_QUALIFIER = re.compile(rf"({_TEXT})|\bwire(?:test)?\.")


class GoRuntime(Runtime):
    file = "wire/{}.go"
    always = """
        checker codec containers decimal defaults digest duration errors format free_form json_sink
        json_stream keys opt own_values reader reader_containers record scalars text tree tree_sink
        tree_source writer
    """.split()
    needs = {
        "applicators": ("checks",),
        "checks": ("equal",),
        "converter": ("cursor",),
        "cursor": ("casts", "converter", "edit", "equal", "hooks", "paths"),
        "msgpack_stream": ("msgpack_sink",),
        MSGPACK: ("msgpack_stream",),
        _SUITE: ("roundtrip",),
    }

    def declarations(self, source: str) -> Iterable[str]:
        if "\npackage msgpack\n" in source:  # It only passes on names of `wire`.
            return ()
        groups = "".join(re.findall(r"(?ms)^(?:const|var) \((.*?)^\)", source))
        alone = re.findall(r"(?m)^(?:func|type|var|const) (\w+)", source)
        return [*alone, *re.findall(r"(?m)^\t(\w+)", groups)]

    def part_of(self, symbol: Symbol) -> str:
        return _SUITE if symbol.module == WIRETEST else self.declared[symbol.name]

    def separate(self, part: str, module: str) -> tuple[str, str]:
        return f"wire/{part}.go", self.source(part).replace(f'"{MODULE}/wire"', f'"{module}/wire"')

    def flattened(self, part: str, package: str) -> tuple[str, str]:
        """As a file of the models' own package."""
        text = re.sub(r"\A(?://.*\n)*package \w+", f"package {package}", self.source(part))
        text = _QUALIFIER.sub(r"\1", text.replace(f'\n\n\t"{MODULE}/wire"', ""))
        return "wire_suite_test.go" if part == _SUITE else f"wire_{part}.go", text
