"""TypeScript: strict ESM types with wire field names, and codecs that check trees in place."""

from pathlib import Path

from ..package import Package
from .files import Sources, build_files


def render(package: Package) -> dict[str, str]:
    sources = Sources(package)
    if package.vendored:
        return sources.files
    files = {f"src/{path}": source for path, source in sources.files.items()}
    return files | build_files(package, sources.bindings)


def vendored_name(folder: Path, protocol: str) -> str:
    """A vendored copy is imported by its path, so the name only labels it."""
    return protocol


def build_replay(package: Package, folder: Path) -> list[str]:
    from . import replay

    return replay.build_replay(package, folder)
