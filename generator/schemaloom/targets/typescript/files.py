"""Which files a TypeScript package has, and what each starts with."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..backend.code import Module, Symbol
from ..backend.output import NOTICE, Output
from ..backend.own_outputs import own_outputs
from ..backend.place import Place
from ..backend.scope import Scope
from ..backend.view import BindingView
from ..layout import bracketed
from ..package import Package
from . import code, escapes, names
from .codecs import Decoders
from .converters import converter_files, hook_tests
from .models import Model
from .syntax import RESERVED, TypeScriptSyntax
from .types import Types

TOOLS = {"@types/node": "22.20.8", "msgpackr": "2.1.6", "typescript": "7.1.2"}
_SIBLING_IMPORT = re.compile(r'from "\./(\w+)\.js";$', re.MULTILINE)


class TypeScriptOutput(Output[TypeScriptSyntax]):
    always = ("duration", "json", "msgpack")

    def __init__(self, package: Package) -> None:
        super().__init__(package, TypeScriptSyntax())
        self.root = "" if package.vendored else "src/"
        comments = filter(None, (NOTICE, package.header))
        self._banner = "".join(f"{escapes.line_comment(text)}\n\n" for text in comments)

    def protocol_names(self, protocols: Sequence[str]) -> dict[str, str]:
        return names.file_names(protocols)

    def version_names(self, versions: Sequence[str]) -> dict[str, str]:
        return names.file_names(versions, "v")

    def view(self, place: Place) -> BindingView[Types]:
        types = Types(place.binding, Scope(self.syntax, RESERVED), place.bundle.names)
        return BindingView(place, types, Model)

    def binding_files(self, place: Place, view: BindingView[Types]) -> None:
        folder = self.folder(place)
        self.write(f"{folder}models.ts", "models.ts.j2", binding=view)
        decoders = Decoders(view.spelling)
        self.write(f"{folder}decoders.ts", "decoders.ts.j2", binding=view, decoders=decoders)
        if view.tables:
            self.write(f"{folder}tables.ts", "tables.ts.j2", binding=view)
        self.write(
            f"{folder}index.ts",
            "index.ts.j2",
            binding=view,
            home="." if place.is_main else "..",
            version=code.declaration("export const version", escapes.string(view.version)),
            versions=code.declaration(
                "export const versions: readonly string[]", code.literal(list(view.versions))
            ),
        )

    def test_files(self, place: Place, view: BindingView[Any]) -> None:
        vectors = escapes.raw_json(place.binding.vectors or "")
        self.write(
            f"{self.folder(place)}vectors.test.ts",
            "suite.ts.j2",
            vectors=vectors,
            hook_tests=hook_tests(self, place),
        )

    def converter_files(self, place: Place, view: BindingView[Any]) -> None:
        converter_files(self, place)

    def build_files(self) -> None:
        templates = self.package.templates
        self.files["package.json"] = templates.render(
            "package.json.j2",
            name=json.dumps(self.package.name or "protocols", ensure_ascii=False),
            version=self.package.version or "0.0.0",
            folders=["/".join(place.path) for place in self.places],
            outputs=sorted(set(self._own_modules())),
            suites=["/".join(place.path) for place in self.places if self.has_tests(place)],
            tools=TOOLS,
        )
        self.files["tsconfig.json"] = templates.source("tsconfig.json")
        self.files[".gitignore"] = templates.source("gitignore")

    def _own_modules(self) -> Iterator[str]:
        """The project's own outputs that are TypeScript, as the package exports them."""
        for own in own_outputs(self.package.templates):
            for place in self.places:
                path = f"{place.folder}{own.file}"
                if path.endswith(".ts") and self.root + path in self.files:
                    yield path.removesuffix(".ts")

    def source(self, path: str, body: str, symbols: Sequence[Symbol], doc: str) -> str:
        modules = sorted({s.module for s in symbols}, key=lambda m: (not m.in_runtime, m))
        imports = "".join(f"{self._import(path, module, symbols)}\n" for module in modules)
        sections = [doc and f"{escapes.doc_comment(doc)}\n", imports, body.lstrip("\n")]
        return self._banner + "\n".join(filter(None, sections))

    def _import(self, path: str, module: Module, symbols: Sequence[Symbol]) -> str:
        source = self.runtime_import(module.path, path) if module.in_runtime else module.path
        start, end = "import type " if module.types_only else "import ", f' from "{source}";'
        if module.alias:
            return f"{start}* as {module.alias}{end}"
        wanted = [symbol.name for symbol in symbols if symbol.module == module]
        if len(wanted) == 1:
            return f"{start}{{ {wanted[0]} }}{end}"
        return code.printed([bracketed(f"{start}{{", wanted, "}", pad=" "), end])

    def runtime_import(self, part: str, path: str) -> str:
        way = self.way_to_runtime("runtime", path)
        return f"{way}/{part}.js" if way.startswith("../") else f"./{way}/{part}.js"

    def runtime_file(self, part: str) -> tuple[str, str]:
        return f"{self.root}runtime/{part}.ts", self._banner + self._runtime(part)

    def needs(self, part: str) -> Iterable[str]:
        return _SIBLING_IMPORT.findall(self._runtime(part))

    def _runtime(self, part: str) -> str:
        return self.package.templates.source(f"runtime/{part}.ts")
