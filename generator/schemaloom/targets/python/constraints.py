"""Which checks pydantic runs itself, and how the others are said in JSON Schema."""

import re
from collections.abc import Sequence
from math import ceil, floor
from typing import Any

from ...ir import types as ir
from ...ir.checks import Check
from ...ir.evaluate import SIZES
from ...ir.formats import CHECKED_FORMATS
from ...ir.values import SAFE_INTEGER
from ..naming import camel

_BOUNDS = {"minimum": "ge", "exclusive_minimum": "gt", "maximum": "le", "exclusive_maximum": "lt"}
_LENGTHS: dict[type, dict[str, str]] = {
    ir.String: {"min_length": "min_length", "max_length": "max_length"},
    ir.ListOf: {"min_items": "min_length", "max_items": "max_length"},
    ir.MapOf: {"min_properties": "min_length", "max_properties": "max_length"},
}
_KEYWORDS = {op: camel(op) for op in (*_BOUNDS, *SIZES, "multiple_of")} | {"has_format": "format"}
_ABOUT_THE_VALUE = {*_KEYWORDS, "pattern", "unique_items", "among", "has_kind"}
"""Their faults all have the value's own pointer, so their order does not show."""
_BEYOND_RUST = re.compile(r"\(\?[^:]|\\ud[89a-f]|\\U")
_LARGEST_PATTERN = 5000
"""Well inside the limit that pydantic's regex engine sets on a compiled pattern."""


def split(shape: ir.Shape, checks: Sequence[Check]) -> tuple[dict[str, Any], list[Check]]:
    """The arguments of a `Field`, and the checks that are left for the runtime."""
    arguments: dict[str, Any] = {}
    left: list[Check] = []
    for check in checks:
        found = _argument(shape, check)
        may_go_first = all(earlier.op in _ABOUT_THE_VALUE for earlier in left)
        if found and found[0] not in arguments and may_go_first:
            arguments[found[0]] = found[1]
        else:
            left.append(check)
    return arguments, left


def keywords(checks: Sequence[Check]) -> dict[str, Any]:
    """Those of the checks that one keyword says."""
    found: dict[str, Any] = {}
    for check in checks:
        if check.op in _KEYWORDS:
            found[_KEYWORDS[check.op]] = check.args[0]
        elif check.op == "pattern":
            found["pattern"] = check.args[0].source
        elif check.op == "unique_items":
            found["uniqueItems"] = True
        elif check.op == "among":
            found["enum"] = [value.data for value in check.args]
    return found


def _argument(shape: ir.Shape, check: Check) -> tuple[str, Any] | None:
    if isinstance(shape, ir.String) and shape.format in CHECKED_FORMATS:
        return None
    if name := _LENGTHS.get(type(shape), {}).get(check.op):
        return (name, int(check.args[0])) if check.args[0] < 2**31 else None
    if isinstance(shape, ir.String) and check.op == "pattern":
        source = _rust_pattern(check.args[0].source)
        return None if source is None else ("pattern", source)
    if isinstance(shape, ir.Integer) and (name := _BOUNDS.get(check.op)):
        bound = check.args[0]
        return name, ceil(bound) if name in ("ge", "lt") else floor(bound)
    if shape == ir.Number(decimal=True) and check.op == "multiple_of":
        return "multiple_of", check.args[0]
    if isinstance(shape, ir.Number) and (name := _BOUNDS.get(check.op)):
        bound = check.args[0]
        return (name, bound) if shape.decimal or abs(bound) < SAFE_INTEGER else None
    return None


def _rust_pattern(pattern: str) -> str | None:
    """A spelling that means the same in ECMA-262 and to pydantic's engine, if there is one."""
    from ...patterns import translate
    from ...patterns.parser import parse
    from ...patterns.tree import Node, Repeat, children

    def size(node: Node) -> int:
        copies = (node.most or node.least or 1) if isinstance(node, Repeat) else 1
        return copies * (1 + sum(map(size, children(node))))

    translation = translate(pattern, "python")
    if translation.extended or _BEYOND_RUST.search(translation.source):
        return None
    if size(parse(pattern)) > _LARGEST_PATTERN:
        return None
    return re.sub(r"\\.", lambda found: "$" if found[0] == r"\Z" else found[0], translation.source)
