"""TypeScript: strict ESM types with wire field names, and codecs that check trees in place."""

from pathlib import Path

from ..package import Package
from .files import TypeScriptOutput


def render(package: Package) -> dict[str, str]:
    return TypeScriptOutput(package).render()


def vendored_name(folder: Path, protocol: str) -> str:
    """A vendored copy is imported by its path, so the name only labels it."""
    return protocol
