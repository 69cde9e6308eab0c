"""Which files a TypeScript package has, and what each imports."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import Any

from .. import naming
from ..backend.output import Output, View
from ..backend.place import Place
from ..backend.runtime import Runtime
from ..backend.scope import Scope
from ..backend.symbols import Import, Module
from ..backend.view import BindingView
from ..package import Package
from . import escapes, names
from .decoders import Decoders
from .models import Model
from .syntax import TypeScriptSyntax, pure
from .types import Types

TOOLS = {"@types/node": "22.20.8", "msgpackr": "2.1.6", "typescript": "7.1.2"}


class TypeScriptRuntime(Runtime):
    file, always = "runtime/{}.ts", ("duration", "json", "msgpack")

    def imports(self, part: str) -> Iterable[str]:
        return re.findall(r'(?m)from "\./(\w+)\.js";$', self.source(part))


class TypeScriptOutput(Output[TypeScriptSyntax]):
    models = {f"{name}.ts": name for name in ("models", "decoders", "tables", "index")}
    tests = {"vectors.test.ts": "suite"}
    converter_file, step_file, hook_file = "history.ts", "steps/{}.ts", "hooks/{name}_hook.ts"

    def __init__(self, package: Package) -> None:
        super().__init__(package, TypeScriptSyntax(), TypeScriptRuntime(package.templates))
        self.root = "" if package.vendored else "src/"
        self.helpers |= {"pure": pure, "regex": self.syntax.regex, "raw_json": escapes.raw_json}

    def protocol_names(self, protocols: Sequence[str]) -> dict[str, str]:
        return names.file_names(protocols)

    def version_names(self, versions: Sequence[str]) -> dict[str, str]:
        return names.file_names(versions, "v")

    def view(self, place: Place) -> View:
        called = names.TypeScriptNames(place.binding, place.bundle.names)
        return BindingView(place, Types(called, Scope(self.syntax)), Model)

    def binding_files(self, view: View, **variables: Any) -> None:
        super().binding_files(view, decoders=Decoders(view.spelling), fits=self.syntax.layout.fits)

    def hook(self, place: Place, name: str, way: str, *, in_test: bool = False) -> str:
        path = f"{'.' if in_test else '..'}/hooks/{name}_hook.js"
        return self.syntax.use(Module(path, naming.camel(f"{name} hook"))[way])

    def heading(self, path: str, imports: list[Import], body: str) -> dict[str, Any]:
        return {"imports": sorted(imports, key=lambda each: not each.module.in_runtime)}

    def runtime_import(self, part: str, path: str) -> str:
        way = self.way_to_runtime("runtime", path)
        return f"{way}/{part}.js" if way.startswith("../") else f"./{way}/{part}.js"

    def runtime_file(self, part: str) -> tuple[str, str]:
        return f"{self.root}runtime/{part}.ts", self.runtime.source(part)

    def build_files(self, own_files: Sequence[str]) -> None:
        modules = sorted(path for path in own_files if path.endswith(".ts"))
        self.files["package.json"] = self.fill(
            "package.json.j2",
            name=json.dumps(self.package.name or "protocols", ensure_ascii=False),
            version=self.package.version or "0.0.0",
            folders=["/".join(place.path) for place in self.places],
            outputs=[path.removeprefix(self.root).removesuffix(".ts") for path in modules],
            suites=["/".join(place.path) for place in self.places if place.has_tests],
            tools=TOOLS,
        )
        self.files["tsconfig.json"] = self.package.templates.source("tsconfig.json")
        self.files[".gitignore"] = self.package.templates.source("gitignore")
