"""The Kotlin target: a Maven module of immutable data classes, usable from Java."""

from pathlib import Path

from ..package import Package
from .files import KotlinOutput
from .names import DEFAULT_PACKAGE, protocol_names


def render(package: Package) -> dict[str, str]:
    return KotlinOutput(package).render()


def vendored_name(folder: Path, protocol: str) -> str:
    return f"{DEFAULT_PACKAGE}.{protocol_names([protocol])[protocol]}"
