"""The replay program. All bindings share one package, since each package costs a compiler run."""

import os
from pathlib import Path

from ...programs import toolchain
from ..backend.output import View
from ..backend.place import Place
from ..backend.scope import Scope
from ..package import Package
from .files import GoOutput
from .models import GoBinding
from .names import GoNames
from .types import Types


class _Replay(GoOutput):
    """The names and the files of each binding end in a suffix of its own."""

    models = {"binding.go": "replay/binding"}

    def __init__(self, package: Package) -> None:
        super().__init__(package)
        self.runtime.parts.add("converter")
        self._count = 0

    def package_of(self, path: str) -> str:
        return "hooks" if "/" in path else "main"

    def view(self, place: Place) -> View:
        self._count += 1
        scope = Scope(self.syntax, suffix=f"_{self._count}_")
        return GoBinding(place, Types(GoNames(place.binding, {}, suffix=scope.suffix), scope))

    def path(self, view: View, name: str) -> str:
        return f"{name.removesuffix('.go')}{view.spelling.scope.suffix}.go"


def build(package: Package, folder: Path) -> list[str]:
    files = _Replay(package).render() | {"main.go": package.templates.source("replay/main.go")}
    toolchain.write_files(folder, files)
    program = folder / ("replay.exe" if os.name == "nt" else "replay")
    # Without the folder's path in them, builds are found again in Go's cache.
    flags = ["-trimpath", "-buildvcs=false", "-gcflags=-N -l -dwarf=false", "-ldflags=-s -w"]
    toolchain.run(["go", "build", *flags, "-o", str(program), "."], folder, {"GOWORK": "off"})
    return [str(program)]
