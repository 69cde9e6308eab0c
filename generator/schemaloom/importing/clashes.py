"""Gives pydantic's definitions their classes' own names, where several classes share one."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from ..base.findings import Finding, InputError
from ..convert.diff import compare
from ..load.dialects import DRAFT2020
from ..load.protocols import Source
from ..load.toml import toml_string
from ..lower import lower
from .incoming import derived

_DEFINITIONS = "#/$defs/"
_SHOWN = 5


def short_names(
    definitions: Mapping[str, Any], classes: Mapping[str, str], source: Source
) -> tuple[dict[str, Any], dict[str, str]]:
    """The definitions by their new keys, and the new key of each old one.

    Classes of one name become one definition. Raises InputError where they mean different things
    and the source prefers none of them.
    """
    paths = {key: classes.get(re.sub(r"__\d+$", "", key), key) for key in definitions}
    keys = {key: source.names.get(path) or _short(path) for key, path in paths.items()}
    rivals: dict[str, list[str]] = {}
    for key in sorted(definitions, key=lambda key: (_preference(paths[key], source), key)):
        rivals.setdefault(keys[key], []).append(key)
    bodies = renamed(definitions, keys)
    chosen = {name: bodies[candidates[0]] for name, candidates in rivals.items()}

    def ambiguities(name: str) -> Iterator[Finding]:
        first, *others = rivals[name]
        for other in others:
            if _preference(paths[other], source) == _preference(paths[first], source) and (
                changes := _changes(chosen, name, bodies[other])
            ):
                yield _ambiguity(source, name, paths[first], paths[other], changes)

    if findings := [finding for name in rivals for finding in ambiguities(name)]:
        raise InputError(*findings)
    return chosen, keys


def renamed(data: Any, keys: Mapping[str, str]) -> Any:
    """With each reference, in `$ref` or in a discriminator's mapping, led to the new key."""
    if isinstance(data, dict):
        return {key: renamed(value, keys) for key, value in data.items()}
    if isinstance(data, list):
        return [renamed(item, keys) for item in data]
    if isinstance(data, str) and data.startswith(_DEFINITIONS):
        key = data.removeprefix(_DEFINITIONS)
        return _DEFINITIONS + keys.get(key, key)
    return data


def _short(path: str) -> str:
    """As pydantic names a class that has no rival: `shop.Page[shop.Item]` is `Page_Item_`."""
    return re.sub(r"[^\w-]", "_", re.sub(r"[^\[\],]*\.", "", path))


def _preference(path: str, source: Source) -> int:
    matches = (at for at, own in enumerate(source.prefer) if f"{path}.".startswith(f"{own}."))
    return next(matches, len(source.prefer))


def _changes(definitions: Mapping[str, Any], name: str, body: Any) -> list[str]:
    """How a definition's meaning would change with another body."""
    if body == definitions[name]:
        return []
    before, after = (
        lower(
            derived(name, {"$schema": DRAFT2020.uri, "$defs": {**definitions, name: b}}), "", name
        )
        for b in (definitions[name], body)
    )
    return [f"{change.id} {change.summary}" for change in compare(before, after).changes]


def _ambiguity(source: Source, name: str, one: str, other: str, changes: list[str]) -> Finding:
    modules = (toml_string(path.partition("[")[0].rpartition(".")[0]) for path in (one, other))
    fix = [
        f"They are {one} and {other}. In the second:",
        *(f"- {change}" for change in changes[:_SHOWN]),
        *([f"- and {len(changes) - _SHOWN} more"] if changes[_SHOWN:] else []),
        "Choose under [source] in protocol.toml, or with --prefer:",
        *(f"  prefer = [{module}]" for module in modules),
        f'  names = {{ {toml_string(other)} = "Other{name}" }}  # to keep both',
    ]
    message = f"two classes are named {name}, and they differ"
    return Finding(source.where, "ambiguous-name", message, "\n".join(fix))
