"""Builds the replay program. Its runtime is compiled once and kept."""

from collections.abc import Sequence
from pathlib import Path

from ...programs import toolchain
from ..package import Package
from .compiler import JAVA, class_path, compile_sources, libraries
from .files import KotlinOutput
from .names import DEFAULT_PACKAGE

_NEEDS_JUNIT = {"harness/VectorSuite", "harness/ConversionSuite", "harness/HookExamples"}
_QUICK = ("-nowarn", "-Xbackend-threads=0", "-Xno-optimize", "-Xno-param-assertions")


class _Replay(KotlinOutput):
    models, tests = {**KotlinOutput.models, "TypeCatalog.kt": "catalog"}, {}

    def add_runtime(self) -> None:
        """It is compiled on its own."""

    def build_files(self, own_files: Sequence[str]) -> None:
        places = [(place, self.package_of(place.path)) for place in self.places]
        main = self.fill("replay.kt.j2", places=places)
        self.files[f"{self.root}Main.kt"] = self.source(f"{self.root}Main.kt", main)


def build(package: Package, folder: Path) -> list[str]:
    out = _Replay(package)
    toolchain.write_files(folder, out.render())
    uses = libraries()
    runtime = dict(map(out.runtime_file, out.runtime.all_parts - _NEEDS_JUNIT))
    built = toolchain.cached(
        "kotlin",
        runtime | {"libraries": class_path(uses)},
        lambda at: compile_sources(at, ["src"], "runtime.jar", (), "-module-name", "runtime"),
    )
    compile_sources(folder, ["src"], "replay.jar", [built / "runtime.jar"], *_QUICK)
    path = class_path([folder / "replay.jar", built / "runtime.jar", *uses])
    java, *flags = JAVA
    return [toolchain.program(java), *flags, "-Xss64m", "-cp", path, f"{DEFAULT_PACKAGE}.MainKt"]
