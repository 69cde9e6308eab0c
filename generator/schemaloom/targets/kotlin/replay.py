"""Builds the replay program. Its runtime is compiled once and kept."""

from pathlib import Path

from ...programs import toolchain
from ..package import Package
from . import DEFAULT_PACKAGE
from .bundles import add_bundle, packages_of
from .code import call, lay, listing, pair
from .compiler import JAVA, class_path, compile_sources, libraries
from .escapes import string
from .sources import ALL_PARTS, FOR_CONVERTERS, FOR_MODELS, Sources

_NEEDS_JUNIT = {"harness/VectorSuite", "harness/ConversionSuite"}
_QUICK = ("-nowarn", "-Xbackend-threads=0", "-Xno-optimize", "-Xno-param-assertions")


def build(package: Package, folder: Path) -> list[str]:
    sources = Sources(package, DEFAULT_PACKAGE)
    catalogs, converters = [], []
    for bundle, packages in packages_of(package, DEFAULT_PACKAGE):
        add_bundle(sources, bundle, packages, replay=True)
        catalogs += [f"{name}.TypeCatalog" for name in packages]
        if bundle.converts:
            converters.append(pair(string(bundle.name), f"{packages[0]}.Converter"))
    replay = call(
        f"{sources.runtime}.Replay",
        listing("listOf", catalogs, "CodecCatalog"),
        listing("mapOf", converters, "Pair<String, VersionConverter>"),
    )
    main = f"fun main() = {lay(replay, 0)}.serve()\n"
    sources.add(DEFAULT_PACKAGE, "Main", main, symbols=FOR_MODELS | FOR_CONVERTERS)
    toolchain.write_files(folder, sources.files)
    uses = libraries()
    runtime = sources.runtime_files(ALL_PARTS - _NEEDS_JUNIT | {"harness/Replay"})
    built = toolchain.cached(
        "kotlin",
        runtime | {"libraries": class_path(uses)},
        lambda at: compile_sources(at, ["src"], "runtime.jar", (), "-module-name", "runtime"),
    )
    compile_sources(folder, ["src"], "replay.jar", [built / "runtime.jar"], *_QUICK)
    path = class_path([folder / "replay.jar", built / "runtime.jar", *uses])
    java, *flags = JAVA
    return [toolchain.program(java), *flags, "-Xss64m", "-cp", path, f"{DEFAULT_PACKAGE}.MainKt"]
