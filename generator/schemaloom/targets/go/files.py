"""Which files a Go module has, and what each imports."""

import posixpath
import re
from collections.abc import Sequence
from typing import Any

from ...base.findings import CommandError
from ...convert import plan
from ..backend.output import NOTICE, Output, View
from ..backend.place import Place
from ..backend.scope import Scope
from ..backend.symbols import Import, Module
from ..backend.syntax import Library
from ..naming import Claim, assign, pascal
from ..package import Package
from .escapes import ascii_words, chosen_package_name, package_name
from .layout import filled_slice
from .models import GoBinding
from .names import GoNames
from .runtime import LIBRARIES, MODULE, MSGPACK, GoRuntime
from .syntax import GoSyntax
from .types import Types

_IMPORT_PATH = re.compile(r"\w[\w.~+-]*(?:/[\w.~+-]+)*", re.ASCII)


class GoOutput(Output[GoSyntax]):
    """A vendored copy with no import path is one package, which the runtime and hooks join."""

    # The first declares the codecs that the others use.
    models = {f"{name}.go": name for name in ("codec", "protocol", "models", "marshal")}
    tests = {"vectors_test.go": "suite", "hooks_test.go": "hook_tests"}
    vectors, converter_file, step_file = "testdata/vectors.jsonl", "convert.go", "convert_v{}.go"
    has_packages = True
    runtime: GoRuntime

    def __init__(self, package: Package) -> None:
        self.module = package.name or MODULE
        self._runtime_module = package.runtime.name if package.runtime else self.module
        for path in (self.module, self._runtime_module):
            if not _IMPORT_PATH.fullmatch(path):
                raise CommandError(f"{path!r} is not a Go import path")
        flat = package.vendored and "/" not in self._runtime_module
        if flat and package.runtime:
            raise CommandError(f"a shared Go runtime needs a go.mod above {package.runtime.folder}")
        super().__init__(package, GoSyntax(flat=flat), GoRuntime(package.templates))
        self.helpers["filled_slice"] = filled_slice
        self.hook_file = "{name}_hook.go" if flat else "hooks/{name}_hook.go"
        if not flat:
            self.runtime.parts.add("doc")
        if package.options.get("msgpack", True):
            self.runtime.parts.add("msgpack_stream" if flat else MSGPACK)

    def protocol_names(self, protocols: Sequence[str]) -> dict[str, str]:
        return assign(Claim(name, name, package_name) for name in protocols)

    def version_names(self, versions: Sequence[str]) -> dict[str, str]:
        return assign((Claim(v, v, package_name) for v in versions), first_version=versions.index)

    def step_names(self, versions: Sequence[str]) -> dict[str, str]:
        """With no underscore, since Go reads what follows one, such as `_test` or `_linux`."""
        names: dict[str, str] = {}
        for version in versions[1:]:
            name = "-".join(ascii_words(version))
            while name in names.values():
                name += "-"
            names[version] = name
        return names

    def package_of(self, path: str) -> str:
        """The name of the package that a file is in."""
        folder = posixpath.basename(posixpath.dirname(path))
        return folder or chosen_package_name(self.module.rpartition("/")[2])

    def view(self, place: Place) -> View:
        reserved = self.runtime.declared.keys() if self.syntax.flat else frozenset[str]()
        names = GoNames(place.binding, place.bundle.names, self.package.initialisms, reserved)
        return GoBinding(place, Types(names, Scope(self.syntax, reserved)))

    def binding_files(self, view: View, **variables: Any) -> None:
        home = Library(self.syntax, Module("/".join([self.module, *view.place.home]), "parent"))
        super().binding_files(view, home=home, package=self.package_of(view.place.folder))

    def step_files(self, view: View, name: str, hops: Sequence[plan.Hop]) -> object:
        """All steps share the package's scope, so their names end in the version."""
        scope, label = view.spelling.scope, "v" + name.replace("-", "").removeprefix("v")
        names = {"down": scope.name(f"down from {label}"), "up": scope.name(f"up to {label}")}
        views = self.step(view.place, scope, hops, label).hops
        self.write(view, self.step_file.format(name), "step", hops=views, names=names)
        return {hop.way: (names[hop.way], hop.renames) for hop in views}

    def hook(self, place: Place, name: str, way: str, *, in_test: bool = False) -> str:
        function = pascal(name) + way.capitalize()
        hooks = Module(f"{self.module}/{place.folder}hooks", "hooks")
        return function if self.syntax.flat else self.syntax.use(hooks[function])

    def heading(self, path: str, imports: list[Import], body: str) -> dict[str, Any]:
        """The standard library's come first, in a group of their own."""
        groups: tuple[dict[str, str], dict[str, str]] = {}, {}
        for each in sorted(imports, key=lambda each: each.source):
            module, source = each.module, each.source
            alias = "" if module.alias == posixpath.basename(source) else f"{module.alias} "
            is_standard = not (module.in_runtime or alias or "." in source.partition("/")[0])
            if not (module.in_runtime and self.syntax.flat):
                groups[0 if is_standard else 1][source] = f'{alias}"{source}"'
        return {"package": self.package_of(path), "imports": [[*g.values()] for g in groups if g]}

    def runtime_import(self, part: str, path: str) -> str:
        return f"{self._runtime_module}/{part if part.startswith('wire/') else 'wire'}"

    def runtime_file(self, part: str) -> tuple[str, str]:
        if self.syntax.flat:
            return self.runtime.flattened(part, self.package_of(""))
        return self.runtime.separate(part, self._runtime_module)

    def build_files(self, own_files: Sequence[str]) -> None:
        """They require only what the runtime files in use import."""
        unused = LIBRARIES.keys() - self.runtime.in_use()
        for name in ("go.mod", "go.sum"):
            text = self.package.templates.source(name)
            for part in unused:
                text = re.sub(rf"^.*(?:{LIBRARIES[part]}).*\n+", "", text, flags=re.M)
            if text := text.strip().replace(f"module {MODULE}", f"module {self.module}"):
                self.files[name] = f"{text}\n"
        self.files["go.mod"] = f"// {NOTICE}\n\n{self.files['go.mod']}"
        self.files[".gitignore"] = "*.test\n*.out\n"
