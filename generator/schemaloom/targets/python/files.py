"""Which files a Python package has, and what each imports."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from ...base.findings import CommandError, suggestion
from ..backend.output import Output, View
from ..backend.place import Place
from ..backend.runtime import Runtime
from ..backend.scope import Scope
from ..backend.symbols import Import, Module
from ..package import Package
from . import names
from .escapes import identifier
from .models import Model, PythonBinding
from .syntax import PythonSyntax
from .types import Types

DEFAULT_NAME = "protocols"
_SIBLING_IMPORT = re.compile(r"^ *from \.(?:(\w+) import| import (.+))", re.MULTILINE)


class PythonRuntime(Runtime):
    file, always = "runtime/{}.py", ("__init__",)

    def imports(self, part: str) -> Iterable[str]:
        for module, listed in _SIBLING_IMPORT.findall(self.source(part)):
            yield from [module] if module else (name.split()[0] for name in listed.split(","))


class PythonOutput(Output[PythonSyntax]):
    models = {"__init__.py": "package"} | {
        f"{name}.py": name for name in ("models", "codec", "msgpack", "tags", "tables")
    }
    tests = {"tests/test_vectors.py": "suite", "tests/test_hooks.py": "hook_tests"}
    vectors, converter_file = "tests/vectors.jsonl", "convert/__init__.py"
    # The suffix keeps a hook from being named like a keyword.
    step_file, hook_file = "convert/{}.py", "hooks/{name}_hook.py"
    protocol_names = staticmethod(names.protocol_modules)
    version_names = staticmethod(names.version_modules)

    def __init__(self, package: Package) -> None:
        super().__init__(package, PythonSyntax(), PythonRuntime(package.templates))
        self.name = package.name or DEFAULT_NAME
        self._styles: dict[str, list[str]] = package.options.get("styles", {})
        if package.vendored:
            return
        self.root = self.name.replace(".", "/") + "/"
        if any(identifier(part, "_") != part for part in self.name.split(".")):
            message = f"python.package: {self.name!r} is not a name that Python can import"
            raise CommandError(message)
        protocols = [bundle.name for bundle in package.bundles]
        for unknown in sorted(self._styles.keys() - protocols):
            hint = suggestion(unknown, protocols)
            raise CommandError(f"python.styles: there is no protocol {unknown!r}. {hint}".strip())

    def view(self, place: Place) -> View:
        called = names.PythonNames(place.binding, place.bundle.names)
        return PythonBinding(place, Types(called, Scope(self.syntax)), Model)

    def binding_files(self, view: View, **variables: Any) -> None:
        super().binding_files(view)
        if view.place.has_tests:
            self.files[self.path(view, "tests/__init__.py")] = self.with_notice("")
        for style in self._styles.get(view.protocol, ()):
            from .styles import STYLES, source

            text = source(style, view.spelling.names)
            self.files[self.path(view, f"{STYLES[style].module}.py")] = self.with_notice(text)

    def add_hook(self, place: Place, name: str, text: str) -> None:
        super().add_hook(place, name, text)
        doc = "Copies of the protocol's hooks."
        self.files[f"{self.root}{place.folder}hooks/__init__.py"] = self.with_notice("", doc=doc)

    def hook(self, place: Place, name: str, way: str, *, in_test: bool = False) -> str:
        return self.syntax.use(Module(f"..hooks.{name}_hook", f"{name}_hook")[way])

    def heading(self, path: str, imports: list[Import], body: str) -> dict[str, Any]:
        """In isort's groups and order, which has constants, classes, then the other names."""
        groups: list[list[Import]] = [[], [], [], []]
        for each in sorted(imports, key=lambda each: not each.module.alias):
            each.names.sort(key=lambda name: (not name.isupper(), name[0].islower(), name.lower()))
            groups[_import_group(each.source)].append(each)
        return {"imports": list(filter(None, groups))}

    def runtime_import(self, part: str, path: str) -> str:
        steps = self.way_to_runtime("_runtime", path).split("/")
        names = [step for step in steps if step != ".."]
        if unfit := next((name for name in names if identifier(name, "_") != name), None):
            raise CommandError(f"Python cannot import a runtime from the folder {unfit!r}")
        return "." * (steps.count("..") + 1) + ".".join([*names, part])

    def runtime_file(self, part: str) -> tuple[str, str]:
        return f"{self.root}_runtime/{part}.py", self.runtime.source(part)

    def build_files(self, own_files: Sequence[str]) -> None:
        project = self.fill(
            "pyproject.toml.j2",
            name=re.sub(r"[^A-Za-z0-9]+", "-", self.name).strip("-") or DEFAULT_NAME,
            version=self.package.version or "0.0.0",
            folder=self.root.partition("/")[0],
            uses_regex=self.syntax.needs_regex,
            uses_msgspec=any("msgspec" in styles for styles in self._styles.values()),
        )
        self.files["pyproject.toml"] = self.with_notice(project)
        self.files[f"{self.root}__init__.py"] = self.with_notice(self.fill("root.py.j2"))
        self.files[f"{self.root}py.typed"] = ""
        self.files[".gitignore"] = self.package.templates.source("gitignore")


def _import_group(source: str) -> int:
    if source == "__future__":
        return 0
    if source.startswith("."):
        return 3
    return 1 if source.partition(".")[0] in sys.stdlib_module_names else 2
