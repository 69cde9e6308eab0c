"""Which files of a language's runtime a package needs."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import ClassVar

from ..templates import Templates
from .symbols import Symbol


class Runtime:
    """A language subclasses this. A part is a file, named without its folder and extension."""

    file: ClassVar[str]
    """Where a part is among the templates, such as `runtime/{}.py`."""
    always: ClassVar[Iterable[str]]
    needs: ClassVar[Mapping[str, Iterable[str]]] = {}
    """The other parts that a part uses, where the runtime is one package and no import says so."""

    def __init__(self, templates: Templates) -> None:
        self._templates = templates
        self._sources: dict[str, str] = {}
        self.parts = set(self.always)
        """Those that generated code uses itself."""

    def source(self, part: str) -> str:
        if part not in self._sources:
            self._sources[part] = self._templates.source(self.file.format(part))
        return self._sources[part]

    def imports(self, part: str) -> Iterable[str]:
        return self.needs.get(part, ())

    def declarations(self, source: str) -> Iterable[str]:
        """The top-level names of a part, where the runtime is one package."""
        return ()

    @cached_property
    def all_parts(self) -> set[str]:
        pattern = self.file.format("(.+)")
        found = (re.fullmatch(pattern, name) for name in self._templates.built_in_names())
        return {match[1] for match in found if match}

    @cached_property
    def declared(self) -> dict[str, str]:
        """The part that declares each name."""
        parts = sorted(self.all_parts)
        return {name: part for part in parts for name in self.declarations(self.source(part))}

    def part_of(self, symbol: Symbol) -> str:
        return symbol.module.path

    def in_use(self) -> list[str]:
        found = sorted(self.parts)
        for part in found:
            found += sorted(set(self.imports(part)).difference(found))
        return found
