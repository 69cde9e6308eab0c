"""The replay program. All bindings share one package, since each package costs a compiler run."""

import os
from pathlib import Path
from typing import Any

from ...programs import toolchain
from ..backend.place import Place
from ..backend.scope import Scope
from ..backend.view import BindingView
from ..package import Package
from .converters import converter_files
from .files import GoOutput
from .models import GoBinding
from .names import Names
from .types import Types


class _Replay(GoOutput):
    """Each binding's names end in a suffix of its own."""

    def __init__(self, package: Package) -> None:
        super().__init__(package)
        self.parts.add("converter")
        self._count = 0

    def package_of(self, path: str) -> str:
        return "hooks" if "/" in path else "main"

    def view(self, place: Place) -> BindingView[Types]:
        self._count += 1
        scope = Scope(self.syntax, suffix=f"_{self._count}_")
        names = Names(place.binding, {}, (), suffix=scope.suffix)
        return GoBinding(place, Types(place.binding, scope, names))

    def binding_files(self, place: Place, view: BindingView[Types]) -> None:
        suffix = view.spelling.scope.suffix
        path = f"binding{suffix}.go"
        self.write(path, "replay/binding.go.j2", binding=view, suffix=suffix, is_main=place.is_main)

    def converter_files(self, place: Place, view: BindingView[Any]) -> None:
        converter_files(self, place, view.spelling.scope)


def build(package: Package, folder: Path) -> list[str]:
    files = _Replay(package).render() | {"main.go": package.templates.source("replay/main.go")}
    toolchain.write_files(folder, files)
    program = folder / ("replay.exe" if os.name == "nt" else "replay")
    # Without the folder's path in them, builds are found again in Go's cache.
    flags = ["-trimpath", "-buildvcs=false", "-gcflags=-N -l -dwarf=false", "-ldflags=-s -w"]
    toolchain.run(["go", "build", *flags, "-o", str(program), "."], folder, {"GOWORK": "off"})
    return [str(program)]
