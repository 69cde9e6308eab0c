"""The Python target: pydantic models, and converters that need only the standard library."""

from pathlib import Path

from ..package import Package
from .files import PythonOutput


def render(package: Package) -> dict[str, str]:
    return PythonOutput(package).render()


def vendored_name(folder: Path, protocol: str) -> str:
    """Imports are relative, so the folder alone decides what the package is called."""
    return folder.name
