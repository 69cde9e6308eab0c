"""The hand-written conversions in `schema/<protocol>/hooks/`. They are copied, and never run."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from ..base.findings import Finding, Location, suggestion
from ..convert.plan import Converter
from ..load.protocols import ProtocolFiles
from ..load.text import read_text
from ..protocol.protocol import Protocol
from ..targets import EXTENSIONS

_NOT_A_HOOK = re.compile(r"[.#_].*|test_.*\.py|.*(_test\.go|\.test\.ts|Test\.kt)")
"""Hidden files, and a hook's own tests."""


def hook_path(files: ProtocolFiles, name: str, language: str) -> Path:
    return files.folder / "hooks" / f"{name}{EXTENSIONS[language]}"


def hook_names(converter: Converter | None) -> dict[str, str]:
    """Each hook that a rule names, with the version that its step ends at."""
    steps = zip(converter.ups, converter.downs, strict=True) if converter else ()
    return {name: up.target for up, down in steps for name in sorted({*up.hooks, *down.hooks})}


def hook_sources(files: ProtocolFiles, converter: Converter | None) -> dict[str, str]:
    """For `Bundle.hooks`."""
    paths = (
        hook_path(files, n, language) for n in hook_names(converter) for language in EXTENSIONS
    )
    return {path.name: read_text(path, files.label_of(path)) for path in paths if path.exists()}


def hook_findings(protocol: Protocol, languages: Collection[str]) -> Iterator[Finding]:
    files, names = protocol.files, hook_names(protocol.converter())
    in_code: dict[str, str] = {}
    for name, version in names.items():
        rules = protocol.rules(version)
        subject = next(s for s, rule in rules.rules.items() if rule.hook and rule.hook.name == name)
        if (other := in_code.setdefault(name.replace("_", ""), name)) != name:
            message = f"the hooks {other} and {name} can get the same name in code"
            yield rules.error(subject, "invalid-name", message, "Rename one of them.")
        paths = [hook_path(files, name, language) for language in languages]
        if missing := [files.label_of(path) for path in paths if not path.exists()]:
            message = f"the hook {name} lacks {', '.join(missing)}"
            fix = (
                "Until it has a file, a language refuses every message that needs it. To start one:"
                f"\n  schemaloom hook {protocol.name} {name}"
            )
            yield rules.error(subject, "missing-hook", message, fix)
    for path in sorted((files.folder / "hooks").glob("*")):
        is_code = path.suffix in EXTENSIONS.values() and not _NOT_A_HOOK.fullmatch(path.name)
        if is_code and path.stem not in names:
            fix = suggestion(path.stem, names) or "Name it in a rule's `hook`, or remove it."
            message = "no rule names this hook, so it is not copied"
            yield Finding(Location(files.label_of(path)), "unused-hook", message, fix, "warning")
