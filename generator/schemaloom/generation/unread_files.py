"""Files that look like input, and that nothing would read under the names they have."""

from collections.abc import Iterator
from pathlib import Path

from ..base.findings import Finding, Location, suggestion
from ..load.protocols import data_files, find_protocols
from ..load.settings import Settings
from ..targets import TARGETS
from ..targets.templates import BUILT_IN

_PROTOCOL_FILES = ("protocol.toml", "releases.toml")


def built_in_templates() -> set[str]:
    return {f"{target}/{name}" for target in TARGETS for name in _visible(BUILT_IN / target)}


def unused_overrides(root: Path, settings: Settings) -> Iterator[Finding]:
    if (label := settings.templates) is None:
        return
    known = built_in_templates()
    for name in sorted(_visible(root / label) - known):
        fix = suggestion(name, known) or "Name it as `schemaloom template` lists it."
        message = "no built-in template has this name, so it overrides nothing"
        yield Finding(Location(f"{label}/{name}"), "unused-template", message, fix)


def ignored_files(root: Path, settings: Settings) -> Iterator[Finding]:
    """Warnings, since a project may keep files of its own beside its snapshots."""

    def ignored(label: str, fix: str) -> Finding:
        return Finding(Location(label), "ignored-file", "nothing reads this file", fix, "warning")

    for path in data_files(root / settings.schema):
        place = f"{settings.schema}/{path.stem}/1{path.suffix}"
        yield ignored(f"{settings.schema}/{path.name}", f"A snapshot goes in a folder: {place}.")
    for files in find_protocols(root, settings.schema).values():
        for path in files.folder.glob("[!.#]*"):
            if path.suffix.lower() in (".jsonc", ".json5"):
                yield ignored(files.label_of(path), "A snapshot ends in .json, .yaml or .yml.")
            elif path.suffix.lower() == ".toml" and path.name not in _PROTOCOL_FILES:
                fix = "Settings go in protocol.toml, and rules in rules/<version>.toml."
                yield ignored(files.label_of(path), fix)


def _visible(folder: Path) -> set[str]:
    """The files under a folder, less what editors and Python leave there."""
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        path.as_posix()
        for path in paths
        if not path.name.endswith("~")
        and not any(part.startswith((".", "#", "__pycache__")) for part in path.parts)
    }
