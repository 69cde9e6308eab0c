"""Which files a Go module has, and what each starts with."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from typing import Any

from ...base.findings import CommandError
from ..backend.code import Module, Symbol
from ..backend.output import NOTICE, Output
from ..backend.place import Place
from ..backend.scope import Scope
from ..backend.view import BindingView
from ..naming import Claim, assign
from ..package import Package
from . import runtime
from .converters import converter_files
from .escapes import chosen_package_name, comment, doc_comment, package_name
from .models import GoBinding
from .names import Names
from .syntax import WIRETEST, GoSyntax
from .types import Types

_IMPORT_PATH = re.compile(r"\w[\w.~+-]*(?:/[\w.~+-]+)*", re.ASCII)


class GoOutput(Output[GoSyntax]):
    """A vendored copy with no import path cannot import the runtime, which so joins its package."""

    always = runtime.CORE

    def __init__(self, package: Package) -> None:
        self.module = package.name or runtime.MODULE
        self._runtime_module = package.runtime.name if package.runtime else self.module
        for path in (self.module, self._runtime_module):
            if not _IMPORT_PATH.fullmatch(path):
                raise CommandError(f"{path!r} is not a Go import path")
        flat = package.vendored and "/" not in self._runtime_module
        if flat and package.runtime:
            raise CommandError(f"a shared Go runtime needs a go.mod above {package.runtime.folder}")
        super().__init__(package, GoSyntax(flat=flat))
        self._runtime = runtime.Runtime(package.templates)
        self._reserved = self._runtime.declared.keys() if flat else frozenset[str]()
        header = _preamble(comment(package.header))
        self._banner = f"// {NOTICE}\n\n" + (f"{header}\n\n" if header else "")
        if not flat:
            self.parts.add("doc")
        if package.options.get("msgpack", True):
            self.parts.add("msgpack_stream" if flat else runtime.MSGPACK)

    def protocol_names(self, protocols: Sequence[str]) -> dict[str, str]:
        return assign(Claim(name, name, package_name) for name in protocols)

    def version_names(self, versions: Sequence[str]) -> dict[str, str]:
        return assign((Claim(v, v, package_name) for v in versions), first_version=versions.index)

    def package_of(self, path: str) -> str:
        """The name of the package that a file is in."""
        folder = posixpath.basename(posixpath.dirname(path))
        return folder or chosen_package_name(self.module.rpartition("/")[2])

    def view(self, place: Place) -> BindingView[Types]:
        names = Names(place.binding, place.bundle.names, self.package.initialisms, self._reserved)
        scope = Scope(self.syntax, self._reserved)
        return GoBinding(place, Types(place.binding, scope, names))

    def binding_files(self, place: Place, view: BindingView[Types]) -> None:
        folder = place.folder
        parent = Module("/".join([self.module, *place.home]), "parent")
        name = self.package_of(folder)
        # This comes first, since it declares the codecs that the other files use.
        self.write(f"{folder}codec.go", "codec.go.j2", binding=view)
        self.write(
            f"{folder}protocol.go",
            "protocol.go.j2",
            doc=f"Package {name} is version {view.version} of the {view.protocol} protocol.",
            binding=view,
            parent=None if place.is_main else self.library(parent),
        )
        self.write(f"{folder}models.go", "models.go.j2", binding=view)
        self.write(f"{folder}marshal.go", "marshal.go.j2", binding=view)

    def test_files(self, place: Place, view: BindingView[Any]) -> None:
        path = f"{place.folder}vectors_test.go"
        self.write(path, "vectors_test.go.j2", binding=view, function="roundTripOf")
        self.files[f"{place.folder}testdata/vectors.jsonl"] = place.binding.vectors or ""

    def converter_files(self, place: Place, view: BindingView[Any]) -> None:
        converter_files(self, place, view.spelling.scope)

    def build_files(self) -> None:
        """They require only what the runtime files in use import."""
        for name in ("go.mod", "go.sum"):
            text = self.package.templates.source(name).replace("\r\n", "\n")
            for part, owner in runtime.LIBRARIES.items():
                if part not in self.parts:
                    text = re.sub(rf"^.*(?:{owner}).*\n+", "", text, flags=re.M)
            if text := text.strip().replace(f"module {runtime.MODULE}", f"module {self.module}"):
                self.files[name] = f"{text}\n"
        self.files["go.mod"] = f"// {NOTICE}\n\n{self.files['go.mod']}"
        self.files[".gitignore"] = "*.test\n*.out\n"

    def source(self, path: str, body: str, symbols: Sequence[Symbol], doc: str) -> str:
        clause = _preamble([*doc_comment(doc), f"package {self.package_of(path)}"])
        imports = self._imports({symbol.module for symbol in symbols})
        return f"{self._banner}{clause}\n\n{imports}{body.strip()}\n"

    def _imports(self, modules: Iterable[Module]) -> str:
        lines: tuple[dict[str, str], dict[str, str]] = {}, {}
        for module in modules:
            if module.in_runtime and self.syntax.flat:
                continue
            path = f"{self._runtime_module}/{module.path}" if module.in_runtime else module.path
            alias = "" if module.alias == posixpath.basename(path) else f"{module.alias} "
            is_standard = not (module.in_runtime or alias or "." in path.partition("/")[0])
            lines[0 if is_standard else 1][path] = f'{alias}"{path}"'
        groups = [[group[path] for path in sorted(group)] for group in lines if group]
        if sum(map(len, groups)) < 2:
            return "".join(f"import {group[0]}\n\n" for group in groups)
        blocks = ("".join(f"\t{line}\n" for line in group) for group in groups)
        return "import (\n" + "\n".join(blocks) + ")\n\n"

    def runtime_import(self, part: str, path: str) -> str:
        return f"{self._runtime_module}/wire"

    def runtime_file(self, part: str) -> tuple[str, str]:
        if self.syntax.flat:
            path, text = self._runtime.flattened(part, self.package_of(""))
        else:
            path, text = self._runtime.separate(part, self._runtime_module)
        return path, self._banner + text

    def needs(self, part: str) -> Iterable[str]:
        return runtime.NEEDS.get(part, ())

    def part_of(self, symbol: Symbol) -> str:
        return runtime.SUITE if symbol.module == WIRETEST else self._runtime.declared[symbol.name]


def _preamble(lines: Sequence[str]) -> str:
    """Above the package clause, vet objects to `+build` anywhere in a line."""
    return "\n".join(lines).replace("+build", "+ build")
