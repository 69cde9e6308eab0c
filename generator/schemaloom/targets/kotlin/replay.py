"""Builds the replay program. Its runtime is compiled once and kept."""

from pathlib import Path

from ...programs import toolchain
from ..backend.code import Entries, Items
from ..backend.place import Place
from ..backend.view import BindingView
from ..package import Package
from .code import call
from .compiler import JAVA, class_path, compile_sources, libraries
from .files import KotlinOutput
from .names import DEFAULT_PACKAGE
from .runtime import ALL_PARTS, MAIN
from .syntax import RUNTIME
from .types import Types

_NEEDS_JUNIT = {"harness/VectorSuite", "harness/ConversionSuite"}
_QUICK = ("-nowarn", "-Xbackend-threads=0", "-Xno-optimize", "-Xno-param-assertions")


class _Replay(KotlinOutput):
    def binding_files(self, place: Place, view: BindingView[Types]) -> None:
        super().binding_files(place, view)
        self.catalog_file(MAIN, place, view)

    def add_runtime(self) -> None:
        """It is compiled on its own."""

    def build_files(self) -> None:
        catalogs = [f"{self.package_of(place.path)}.TypeCatalog" for place in self.places]
        converters = [
            (place.bundle.name, f"{self.package_of(place.path)}.Converter")
            for place in self.places
            if place.converts and place.is_main
        ]
        replay = call(
            f"{self.runtime}.Replay",
            self.syntax.doc(Items(catalogs, RUNTIME["CodecCatalog"], broken=True)),
            self.syntax.doc(Entries(converters, RUNTIME["VersionConverter"], broken=True)),
        )
        self.add(f"{self.root}Main.kt", f"fun main() = {self.syntax.text(replay)}.serve()\n")


def build(package: Package, folder: Path) -> list[str]:
    out = _Replay(package)
    toolchain.write_files(folder, out.render())
    uses = libraries()
    runtime = dict(map(out.runtime_file, ALL_PARTS - _NEEDS_JUNIT | {"harness/Replay"}))
    built = toolchain.cached(
        "kotlin",
        runtime | {"libraries": class_path(uses)},
        lambda at: compile_sources(at, ["src"], "runtime.jar", (), "-module-name", "runtime"),
    )
    compile_sources(folder, ["src"], "replay.jar", [built / "runtime.jar"], *_QUICK)
    path = class_path([folder / "replay.jar", built / "runtime.jar", *uses])
    java, *flags = JAVA
    return [toolchain.program(java), *flags, "-Xss64m", "-cp", path, f"{DEFAULT_PACKAGE}.MainKt"]
