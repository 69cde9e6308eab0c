"""Which files a Maven module has, and what each starts with."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ...base.findings import CommandError
from ...ir import types as ir
from ..backend.code import Module, Symbol
from ..backend.output import NOTICE, Output
from ..backend.place import Place
from ..backend.scope import Scope
from ..backend.view import BindingView, ValueView
from ..package import Package
from ..templates import Templates
from . import names, runtime
from .code import INDENT, WIDTH, lay
from .converters import converter_files
from .escapes import comment_lines, kdoc, string
from .models import Model
from .names import dotted
from .runtime import MAIN, TEST
from .syntax import DEPRECATED, RUNTIME, KotlinSyntax
from .types import Types, typed_literal
from .wrapping import wrap_long_lines

_PACKAGE = re.compile(r"(?!(?:java|kotlin)(?:\.|$))[A-Za-z]\w*(?:\.[A-Za-z_]\w*)*", re.ASCII)
_MAY_BE_LONG = re.compile(r' *(?:/?\*.*|"(?:[^"\\]|\\.)*",?)')
_CHECKS_IN_A_FILE = 1000
_DURATION = ir.String("duration")


class KotlinOutput(Output[KotlinSyntax]):
    always = runtime.ALWAYS

    def __init__(self, package: Package) -> None:
        super().__init__(package, KotlinSyntax())
        self.base = package.name or names.DEFAULT_PACKAGE
        holder = package.runtime.name if package.runtime else self.base
        for name in (self.base, holder):
            if not _PACKAGE.fullmatch(name):
                message = f"{name!r} cannot be a Kotlin package. Use one like com.example.orders"
                raise CommandError(message)
        self.runtime = f"{holder}.runtime"
        self.root = _folder_of(MAIN, self.base)
        self._header = [NOTICE, *comment_lines(package.header)]
        self._banner = "".join(f"// {line}".rstrip() + "\n" for line in self._header)

    def protocol_names(self, protocols: Sequence[str]) -> dict[str, str]:
        return names.protocol_names(protocols)

    def version_names(self, versions: Sequence[str]) -> dict[str, str]:
        return names.version_names(versions)

    def package_of(self, path: Sequence[str]) -> str:
        return ".".join([self.base, *path])

    def view(self, place: Place) -> BindingView[Types]:
        package = self.package_of(place.path)
        types = Types(place.binding, Scope(self.syntax), package, place.bundle.names)
        return BindingView(place, types, Model)

    def binding_files(self, place: Place, view: BindingView[Types]) -> None:
        folder = self.folder(place)
        for model in view.definitions:
            assert isinstance(model, Model)
            if _DURATION in ir.walk(model.ir.body):
                self.parts.add("runtime/Durations")
            path = f"{folder}{view.spelling.names[model.id]}.kt"
            self._write_wrapped(path, f"{model.template}.kt.j2", binding=view, model=model)
        self._check_files(folder, view)
        self._write_wrapped(f"{folder}Versions.kt", "versions.kt.j2", binding=view)

    def _write_wrapped(self, path: str, template: str, **view: Any) -> None:
        helpers = {"statements": self._statements, "kdoc": kdoc, "typed": _typed}
        self.add(path, wrap_long_lines(self.fill(path, template, **helpers, **view)))

    def _statements(self, caller: Callable[[], str]) -> str:
        """The lines of a template's `call` block, in several methods if one cannot hold them."""
        lines = caller().split("\n")[:-1]
        depth = (len(lines[0]) - len(lines[0].lstrip())) // len(INDENT) if lines else 0
        statements = self.syntax.statements([line.lstrip() for line in lines])
        return "".join(f"{INDENT * depth}{lay(each, depth)}\n" for each in statements)

    def _check_files(self, folder: str, view: BindingView[Types]) -> None:
        self.syntax.visibility = "internal"
        checks = sorted([*view.take_constants(), *view.take_validators()])
        self.syntax.visibility = "private"
        # Each file imports what any of them needs.
        symbols = self.syntax.take_symbols()
        for start in range(0, len(checks), _CHECKS_IN_A_FILE):
            self.syntax.used.update(symbols)
            name = view.spelling.free_file_name(f"Validators {start or ''}")
            batch = checks[start : start + _CHECKS_IN_A_FILE]
            self.write(f"{folder}{name}.kt", "validators.kt.j2", validators=batch)

    def catalog_file(self, root: str, place: Place, view: BindingView[Types]) -> None:
        path = f"{_folder_of(root, self.package_of(place.path))}TypeCatalog.kt"
        self._write_wrapped(path, "catalog.kt.j2", binding=view)

    def test_files(self, place: Place, view: BindingView[Any]) -> None:
        package, home = self.package_of(place.path), Module(self.package_of(place.home))
        self.catalog_file(TEST, place, view)
        path = f"{_folder_of(TEST, package)}VectorsTest.kt"
        self.write(path, "suite.kt.j2", binding=view, home=self.library(home))
        vectors = place.binding.vectors or ""
        self.files[f"{_folder_of('src/test/resources', package)}vectors.jsonl"] = vectors

    def converter_files(self, place: Place, view: BindingView[Any]) -> None:
        converter_files(self, place, self.package_of(place.path))

    def build_files(self) -> None:
        package = self.package
        self.files["pom.xml"] = pom(package.templates, self.base, self._header, package.version)
        self.files[".gitignore"] = "/target/\n"

    def source(self, path: str, body: str, symbols: Sequence[Symbol], doc: str) -> str:
        package = ".".join(posixpath.dirname(path).split("/")[3:])
        imports = {
            f"{self.runtime if s.module.in_runtime else s.module.path}.{s.name}"
            for s in symbols
            if s != DEPRECATED and s.module.path != package
        }
        ordered = sorted(imports, key=lambda name: (name.startswith(("java.", "kotlin.")), name))
        suppressed = (
            ["DEPRECATION", "TYPEALIAS_EXPANSION_DEPRECATION"] if DEPRECATED in symbols else []
        )
        if _overflows(body):
            suppressed.append("ktlint")
        sections = [
            self._banner,
            f"@file:Suppress({', '.join(map(string, suppressed))})\n" if suppressed else "",
            f"package {dotted(package)}\n",
            "".join(f"import {dotted(name)}\n" for name in ordered),
            body,
        ]
        return "\n".join(filter(None, sections))

    def runtime_import(self, part: str, path: str) -> str:
        return dotted(self.runtime)

    def runtime_file(self, part: str) -> tuple[str, str]:
        folder, name = part.split("/")
        text = self.package.templates.source(f"{part}.kt")
        text = text.replace("package runtime", f"package {dotted(self.runtime)}", 1)
        path = f"{_folder_of(runtime.ROOTS[folder], self.runtime)}{name}.kt"
        return path, f"{self._banner}\n{text}"

    def needs(self, part: str) -> Iterable[str]:
        return runtime.NEEDS.get(part, ())

    def part_of(self, symbol: Symbol) -> str:
        """A symbol of `RUNTIME` is looked up. Any other module names its own file."""
        return runtime.DECLARED[symbol.name] if symbol.module == RUNTIME else symbol.module.path


def pom(templates: Templates, name: str, banner: list[str], version: str | None = None) -> str:
    group, _, artifact = name.rpartition(".")
    return templates.render(
        "pom.xml.j2",
        banner=[re.sub("-(?=-)", "- ", line) for line in banner],
        group=group or name,
        artifact=artifact,
        version=version or "0-SNAPSHOT",
    )


def _typed(value: ValueView) -> str:
    return typed_literal(value.ir)


def _folder_of(root: str, package: str) -> str:
    return f"{root}/{package.replace('.', '/')}/"


def _overflows(body: str) -> bool:
    """Whether a name or a text is too long for any layout. A lone string or comment may be."""
    return any(len(line) > WIDTH and not _MAY_BE_LONG.fullmatch(line) for line in body.split("\n"))
