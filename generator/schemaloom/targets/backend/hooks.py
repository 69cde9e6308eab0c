"""The hooks that a language has files for, and the examples that its suite holds them to."""

import re
from dataclasses import dataclass
from typing import Any

from ...ir.values import Value
from .output import Output
from .place import Place


@dataclass(frozen=True)
class HookExample:
    title: str
    name: str
    way: str
    """`up` or `down`."""
    given: Value
    expected: Value


def hook_files(out: Output[Any], place: Place) -> dict[str, str]:
    """The text of each, by the hook's name."""
    files, extension = place.bundle.hooks, out.syntax.extension
    return {f.removesuffix(extension): files[f] for f in sorted(files) if f.endswith(extension)}


def hook_examples(out: Output[Any], place: Place) -> list[HookExample]:
    """None, unless this is the place of a protocol's converter and it has tests."""
    converter, files = place.bundle.converter, hook_files(out, place)
    if not (converter and place.converts and place.is_main and out.has_tests(place)):
        return []
    return [
        HookExample(f"hook {name}, {way}, example {number}", name, way, *pair)
        for way, hops in (("up", converter.ups), ("down", converter.downs))
        for hop in hops
        for name in sorted(hop.hooks.keys() & files)
        for number, pair in enumerate(hop.hooks[name], 1)
    ]


def add_in_package(out: Output[Any], path: str, text: str) -> None:
    """Adds a hand-written file, with its `package` line replaced by the one for its new place."""
    *head, body = re.split(r"(?m)^package .*\n+", text, maxsplit=1)
    out.add(path, body)
    if head and path in out.files:
        out.files[path] = out.files[path].replace("\npackage ", f"\n{head[0]}package ", 1)
