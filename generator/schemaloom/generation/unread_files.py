"""Files that look like input, and that nothing would read under the names they have."""

from collections.abc import Collection, Iterator
from pathlib import Path

from ..base.findings import Finding, Location, suggestion
from ..load.protocols import UNIONS, data_files, find_protocols
from ..load.settings import Settings
from ..targets import LANGUAGES, TARGETS
from ..targets.templates import BUILT_IN, OUTPUTS, visible_files

_PROTOCOL_FILES = ("protocol.toml", "releases.toml", UNIONS)


def built_in_templates() -> set[str]:
    return {f"{target}/{name}" for target in TARGETS for name in visible_files(BUILT_IN / target)}


def unused_overrides(root: Path, settings: Settings) -> Iterator[Finding]:
    if (label := settings.templates) is None:
        return
    known, protocols = built_in_templates(), find_protocols(root, settings.schema)
    for name in sorted(visible_files(root / label) - known):
        if fault := _why_unused(name, known, protocols):
            yield Finding(Location(f"{label}/{name}"), "unused-template", *fault)


def _why_unused(name: str, known: set[str], protocols: Collection[str]) -> tuple[str, str] | None:
    """The message and the fix, unless it is an output of the project's own."""
    match name.split("/"):
        case [language, folder, *inner, file] if language in LANGUAGES and folder == OUTPUTS:
            if not file.endswith(".j2"):
                return "an output of your own is a template", f"Name it {file}.j2."
            if inner and (protocol := "/".join(inner)) not in protocols:
                fix = suggestion(protocol, protocols) or f"Put it in {OUTPUTS}/<protocol>/."
                return f"there is no protocol {protocol!r}, so nothing renders it", fix
            return None
    usual = "Name it as `schemaloom template` lists it, or put it in <language>/outputs/."
    message = "no built-in template has this name, so it overrides nothing"
    return message, suggestion(name, known) or usual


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
