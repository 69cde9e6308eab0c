"""Which files a Maven module has, and what each imports."""

import posixpath
import re
from collections.abc import Sequence
from itertools import chain
from typing import Any

from ...base.findings import CommandError
from ...convert import plan
from ...ir import types as ir
from ..backend.converters import FunctionView
from ..backend.layout import batches
from ..backend.output import NOTICE, Output, View
from ..backend.place import Place
from ..backend.scope import Scope
from ..backend.symbols import Import, Module
from ..backend.view import BindingView
from ..naming import pascal
from ..package import Package
from ..templates import Templates
from . import names
from .escapes import comment_lines
from .models import Model
from .names import dotted
from .runtime import KotlinRuntime
from .syntax import DEPRECATED, KotlinSyntax
from .types import Types

_PACKAGE = re.compile(r"(?!(?:java|kotlin)(?:\.|$))[A-Za-z]\w*(?:\.[A-Za-z_]\w*)*", re.ASCII)
_ROOTS = {"runtime": "main", "msgpack": "msgpack", "harness": "test"}
_DECLARATIONS_IN_A_FILE = 1000
"""A class has room for only so many constants."""


class KotlinOutput(Output[KotlinSyntax]):
    models = {"Versions.kt": "versions"}
    tests = {
        "TypeCatalog.kt": "catalog",
        "VectorsTest.kt": "suite",
        "HookExamplesTest.kt": "hook_tests",
    }
    vectors, converter_file, hook_file = "vectors.jsonl", "Converter.kt", "hooks/{Name}Hook.kt"
    has_packages = True
    protocol_names = staticmethod(names.protocol_names)
    version_names = staticmethod(names.version_names)

    def __init__(self, package: Package) -> None:
        super().__init__(package, syntax := KotlinSyntax(), KotlinRuntime(package.templates))
        self.base = package.name or names.DEFAULT_PACKAGE
        holder = package.runtime.name if package.runtime else self.base
        for name in (self.base, holder):
            if not _PACKAGE.fullmatch(name):
                message = f"{name!r} cannot be a Kotlin package. Use one like com.example.orders"
                raise CommandError(message)
        self.runtime_package = f"{holder}.runtime"
        self.root = _folder("main/kotlin", self.base)
        self.helpers |= {
            "arguments": syntax.arguments,
            "statements": syntax.statements,
            "typed": syntax.typed,
            "listed": syntax.listed,
            "package_of": self.package_of,
        }

    def package_of(self, path: Sequence[str]) -> str:
        return ".".join([self.base, *path])

    def path(self, view: View, name: str) -> str:
        root = "test/kotlin" if name in self.tests else "main/kotlin"
        package = self.package_of(view.place.path)
        return _folder("test/resources" if name == self.vectors else root, package) + name

    def view(self, place: Place) -> View:
        types = Types(place, Scope(self.syntax), self.package_of(place.path))
        return BindingView(place, types, Model)

    def binding_files(self, view: View, **variables: Any) -> None:
        """A file for each type, and those of the checks that are too long to stand in place."""
        types = view.spelling
        for model in view.definitions:
            assert isinstance(model, Model)
            if ir.String("duration") in ir.walk(model.ir.body):
                self.runtime.parts.add("runtime/Durations")
            self.write(view, f"{types.names.types[model.id]}.kt", model.template, model=model)
        super().binding_files(view)
        with self.syntax.apart() as symbols:
            checks = sorted(types.scope.take_constants() + types.checks.take_validators())
        for start in range(0, len(checks), _DECLARATIONS_IN_A_FILE):
            self.syntax.used |= symbols | types.check_symbols
            name = types.names.free_file_name(f"Validators {start or ''}")
            batch = checks[start : start + _DECLARATIONS_IN_A_FILE]
            self.write(view, f"{name}.kt", "validators", constants=batch)

    def step_files(self, view: View, name: str, hops: Sequence[plan.Hop]) -> object:
        """A step that is too large for one file gets a package of its own."""
        with self.syntax.apart() as symbols:
            views = self.step(view.place, Scope(self.syntax), hops).hops
        parts = [*chain(*(hop.functions for hop in views), *(hop.validators for hop in views))]
        files = batches(parts, _declarations, _DECLARATIONS_IN_A_FILE)
        title, folder = name.capitalize(), f"steps/{name}" if len(files) > 1 else "steps"
        for number, batch in enumerate(files, 1):
            self.syntax.used |= symbols
            file = f"{folder}/{title}.kt" if number == 1 else f"{folder}/{title}Part{number}.kt"
            own = views if number == 1 else []
            self.write(view, file, "step", title=title, hops=own, parts=batch, files=len(files))
        return title, self.package_of([*view.place.path, *folder.split("/")])

    def hook(self, place: Place, name: str, way: str, *, in_test: bool = False) -> str:
        hooks = Module(self.package_of([*place.path, "hooks"]))
        return f"{self.syntax.use(hooks[f'{pascal(name)}Hook'])}::{way}"

    def heading(self, path: str, imports: list[Import], body: str) -> dict[str, Any]:
        package = ".".join(posixpath.dirname(path).split("/")[3:])
        others = (each for each in imports if each.source not in (package, DEPRECATED.module.path))
        found = [f"{each.source}.{name}" for each in others for name in each.names]
        found.sort(key=lambda name: (name.startswith(("java.", "kotlin.")), name))
        return {
            "package": dotted(package),
            "imports": [*map(dotted, found)],
            "names_deprecated": any(each.module == DEPRECATED.module for each in imports),
            "overflows": self.syntax.layout.overflows(body),
        }

    def runtime_import(self, part: str, path: str) -> str:
        return self.runtime_package

    def runtime_file(self, part: str) -> tuple[str, str]:
        folder, name = part.split("/")
        clause = f"package {dotted(self.runtime_package)}"
        path = f"{_folder(f'{_ROOTS[folder]}/kotlin', self.runtime_package)}{name}.kt"
        return path, self.runtime.source(part).replace("package runtime", clause, 1)

    def build_files(self, own_files: Sequence[str]) -> None:
        package, banner = self.package, [NOTICE, *comment_lines(self.package.header)]
        self.files["pom.xml"] = pom(package.templates, self.base, banner, package.version)
        self.files[".gitignore"] = "/target/\n"


def pom(templates: Templates, name: str, banner: list[str], version: str | None = None) -> str:
    group, _, artifact = name.rpartition(".")
    return templates.render(
        "pom.xml.j2",
        banner=[re.sub("-(?=-)", "- ", line) for line in banner],
        group=group or name,
        artifact=artifact,
        version=version or "0-SNAPSHOT",
    )


def _declarations(part: object) -> int:
    return 1 + len(part.constants) if isinstance(part, FunctionView) else 1


def _folder(root: str, package: str) -> str:
    return f"src/{root}/{package.replace('.', '/')}/"
