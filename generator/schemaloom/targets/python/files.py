"""Which files a Python package has, and what each starts with."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from ...base.findings import CommandError, suggestion
from ..backend.code import Symbol
from ..backend.output import NOTICE, Output
from ..backend.place import Place
from ..backend.scope import Scope
from ..backend.view import BindingView
from ..layout import bracketed
from ..package import Package
from . import code, names
from .converters import converter_files
from .escapes import comment, docstring, identifier, string
from .models import Model, Models
from .syntax import PythonSyntax
from .types import Types

DEFAULT_NAME = "protocols"
_SIBLING_IMPORT = re.compile(r"^ *from \.(?:(\w+) import| import (.+))", re.MULTILINE)


class PythonOutput(Output[PythonSyntax]):
    always = ("__init__",)

    def __init__(self, package: Package) -> None:
        super().__init__(package, PythonSyntax())
        self.name = package.name or DEFAULT_NAME
        self._styles: dict[str, list[str]] = package.options.get("styles", {})
        # The empty line keeps a header off line 2, where Python looks for an encoding.
        header = f"#\n{comment(package.header)}" if package.header else ""
        self._banner = f"# {NOTICE}\n{header}"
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

    def protocol_names(self, protocols: Sequence[str]) -> dict[str, str]:
        return names.protocol_modules(protocols)

    def version_names(self, versions: Sequence[str]) -> dict[str, str]:
        return names.version_modules(versions)

    def view(self, place: Place) -> BindingView[Types]:
        return BindingView(place, Types(place.bundle, place.binding, Scope(self.syntax)), Model)

    def binding_files(self, place: Place, view: BindingView[Types]) -> None:
        folder, models = self.folder(place), Models(view)
        versions = [string(version) for version in view.versions]
        self.write(
            f"{folder}__init__.py",
            "package.py.j2",
            doc=f"The {view.protocol} protocol, at version {view.version}.",
            binding=view,
            version=code.bound("VERSION: Final = ", string(view.version)),
            versions=code.bound(
                "VERSIONS: Final = ",
                bracketed("(", versions, ")") if versions[1:] else f"({versions[0]},)",
            ),
        )
        doc = "The protocol's types."
        self.write(f"{folder}models.py", "models.py.j2", doc, binding=view, models=models)
        self.write(f"{folder}codec.py", "codec.py.j2", binding=view, converter=_converter(place))
        self.write(f"{folder}msgpack.py", "msgpack.py.j2")
        for style in self._styles.get(view.protocol, ()):
            from .styles import STYLES, source

            text = source(style, place.binding, view.spelling.names)
            self.add(f"{folder}{STYLES[style].module}.py", text)
        if tags := models.tags():
            self.write(f"{folder}tags.py", "tags.py.j2", tags=tags)
        if tables := models.tables():
            self.write(f"{folder}tables.py", "tables.py.j2", tables=tables)

    def test_files(self, place: Place, view: BindingView[Any]) -> None:
        folder = f"{self.folder(place)}tests/"
        self.files[f"{folder}__init__.py"] = self._banner
        self.files[f"{folder}vectors.jsonl"] = place.binding.vectors or ""
        self.write(f"{folder}test_vectors.py", "test_vectors.py.j2", converter=_converter(place))

    def converter_files(self, place: Place, view: BindingView[Any]) -> None:
        converter_files(self, place)

    def build_files(self) -> None:
        self.write(f"{self.root}__init__.py", "root.py.j2")
        self.write(
            "pyproject.toml",
            "pyproject.toml.j2",
            name=re.sub(r"[^A-Za-z0-9]+", "-", self.name).strip("-") or DEFAULT_NAME,
            version=self.package.version or "0.0.0",
            folder=self.root.partition("/")[0],
            uses_regex=self.syntax.needs_regex,
            uses_msgspec=any("msgspec" in styles for styles in self._styles.values()),
        )
        self.files[f"{self.root}py.typed"] = ""
        self.files[".gitignore"] = self.package.templates.source("gitignore")

    def source(self, path: str, body: str, symbols: Sequence[Symbol], doc: str) -> str:
        head = [self._banner, doc and f"{docstring(doc, 0)}\n", *self._imports(path, symbols)]
        # A body that starts with a class or a function brings its own second blank line.
        return "\n".join(filter(None, [*head, body]))

    def _imports(self, path: str, symbols: Sequence[Symbol]) -> list[str]:
        """In isort's groups and order."""
        groups: list[list[str]] = [[], [], [], []]
        for module in sorted({s.module for s in symbols}, key=lambda m: (not m.alias, m.path)):
            source = self.runtime_import(module.path, path) if module.in_runtime else module.path
            if module.alias:
                parent, _, last = source.rpartition(".")
                renaming = "" if module.alias == last else f" as {module.alias}"
                start = f"from {parent or '.'} import" if "." in source else "import"
                line = f"{start} {last}{renaming}"
            else:
                line = code.from_import(source, [s.name for s in symbols if s.module == module])
            groups[_import_group(source)].append(f"{line}\n")
        return ["".join(group) for group in groups]

    def runtime_import(self, part: str, path: str) -> str:
        steps = self.way_to_runtime("_runtime", path).split("/")
        names = [step for step in steps if step != ".."]
        if unfit := next((name for name in names if identifier(name, "_") != name), None):
            raise CommandError(f"Python cannot import a runtime from the folder {unfit!r}")
        return "." * (steps.count("..") + 1) + ".".join([*names, part])

    def runtime_file(self, part: str) -> tuple[str, str]:
        return f"{self.root}_runtime/{part}.py", f"{self._banner}\n{self._runtime(part)}"

    def needs(self, part: str) -> Iterable[str]:
        for module, listed in _SIBLING_IMPORT.findall(self._runtime(part)):
            yield from [module] if module else (name.split()[0] for name in listed.split(","))

    def _runtime(self, part: str) -> str:
        return self.package.templates.source(f"runtime/{part}.py")


def _converter(place: Place) -> str:
    """What the binding imports its protocol's converter as."""
    if not place.converts:
        return ""
    return ".convert" if place.is_main else "..convert"


def _import_group(source: str) -> int:
    if source == "__future__":
        return 0
    if source.startswith("."):
        return 3
    return 1 if source.partition(".")[0] in sys.stdlib_module_names else 2
