"""The Kotlin target: a Maven module of immutable data classes, usable from Java."""

import re
from pathlib import Path

from ...base.findings import CommandError
from ..package import Package
from ..templates import Templates
from .bundles import add_bundle, packages_of, protocol_names
from .sources import Sources

DEFAULT_PACKAGE = "protocols"
_PACKAGE = re.compile(r"(?!(?:java|kotlin)(?:\.|$))[A-Za-z]\w*(?:\.[A-Za-z_]\w*)*", re.ASCII)


def render(package: Package) -> dict[str, str]:
    base = package.name or DEFAULT_PACKAGE
    if not _PACKAGE.fullmatch(base):
        raise CommandError(f"{base!r} cannot be a Kotlin package. Use one like com.example.orders")
    sources = Sources(package, base)
    for bundle, packages in packages_of(package, base):
        add_bundle(sources, bundle, packages, replay=False)
    files = sources.files | sources.runtime_files(sources.parts_in_use())
    if not package.vendored:
        files["pom.xml"] = pom(package.templates, base, sources.banner)
        files[".gitignore"] = "target/\n"
    return files


def pom(templates: Templates, name: str, banner: list[str]) -> str:
    group, _, artifact = name.rpartition(".")
    lines = [re.sub("-(?=-)", "- ", line) for line in banner]
    return templates.render("pom.xml.j2", banner=lines, group=group or name, artifact=artifact)


def vendored_name(folder: Path, protocol: str) -> str:
    return f"{DEFAULT_PACKAGE}.{protocol_names([protocol])[protocol]}"


def build_replay(package: Package, folder: Path) -> list[str]:
    from .replay import build

    return build(package, folder)
