"""The files of the `wire` package: what each declares and needs, and how it is copied."""

import re
from functools import cached_property

from ..templates import Templates

MODULE = "protocols"
"""The module that the runtime's sources are written for."""
CORE = (
    *("codec", "format", "reader", "reader_containers", "writer", "checker", "errors"),
    *("json_stream", "json_sink", "tree", "tree_source", "tree_sink", "digest"),
    *("record", "keys", "opt", "defaults", "containers", "free_form", "own_values"),
    *("scalars", "text", "decimal", "duration"),
)
MSGPACK, SUITE = "msgpack/msgpack", "wiretest/wiretest"
NEEDS = {
    "applicators": ("checks",),
    "checks": ("equal",),
    "converter": ("cursor",),
    "cursor": ("casts", "converter", "edit", "equal", "hooks", "paths"),
    "msgpack_stream": ("msgpack_sink",),
    MSGPACK: ("msgpack_stream",),
    SUITE: ("roundtrip",),
}
"""A file outside the core is there only when its names are used, or another one needs it."""
LIBRARIES = {"backtracking": "/dlclark/", "msgpack_stream": "/tinylib/|/philhofer/"}
"""How go.mod and go.sum name the libraries that a file imports."""

_TEXT = r'"(?:[^"\\\n]|\\.)*"|`[^`]*`|\'(?:[^\'\\\n]|\\.)+\'|//.*'
_QUALIFIER = re.compile(rf"({_TEXT})|\bwire(?:test)?\.")
_DECLARED = re.compile(r"^(?:func |type |var |const )(\w+)", re.M)
_GROUPED = re.compile(r"^(?:const|var) \((.*?)^\)", re.M | re.S)


class Runtime:
    def __init__(self, templates: Templates) -> None:
        self._templates = templates

    def _source(self, part: str) -> str:
        return self._templates.source(f"wire/{part}.go").replace("\r\n", "\n")

    @cached_property
    def declared(self) -> dict[str, str]:
        """The file of each top-level name."""
        files = [name.removesuffix(".go") for name in self._templates.listing("wire", "*.go")]
        found = {}
        for part in (SUITE, *(name for name in files if not name.endswith("_test"))):
            text = self._source(part)
            grouped = re.findall(r"^\t(\w+)", "".join(_GROUPED.findall(text)), re.M)
            found.update(dict.fromkeys([*_DECLARED.findall(text), *grouped], part))
        return found

    def separate(self, part: str, module: str) -> tuple[str, str]:
        text = self._source(part).replace(f'"{MODULE}/wire"', f'"{module}/wire"')
        return f"wire/{part}.go", text

    def flattened(self, part: str, package: str) -> tuple[str, str]:
        """As a file of the models' own package."""
        text = re.sub(r"\A(?://.*\n)*package \w+", f"package {package}", self._source(part))
        text = unqualified(text.replace(f'\n\n\t"{MODULE}/wire"', ""))
        return "wire_suite_test.go" if part == SUITE else f"wire_{part}.go", text


def unqualified(code: str) -> str:
    return _QUALIFIER.sub(r"\1", code)
