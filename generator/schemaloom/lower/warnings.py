"""Warnings about valid schemas that probably do not say what their author meant."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache

from ..base.findings import Finding
from ..ir import ids
from ..ir.schema import Schema
from ..ir.types import Record
from ..load.dialects import ALL_KEYWORDS
from ..load.nodes import Node

_ANNOTATIONS = frozenset(
    "title description default examples example deprecated readOnly writeOnly definitions id"
    " discriminator contentEncoding contentMediaType contentSchema".split()
)


def schema_warnings(nodes: Iterable[Node], schema: Schema) -> Iterator[Finding]:
    for node in nodes:
        if isinstance(node.data, dict):
            yield from _ignored_keywords(node)
    yield from _unreached(schema)


def _ignored_keywords(node: Node) -> Iterator[Finding]:
    draft = node.dialect.name
    beside_ref = node.dialect.ref_stands_alone and "$ref" in node.keywords
    if beside_ref and "default" in node.data:
        message = f"{draft} ignores a default beside $ref; the bindings use it, other tools may not"
        yield node.warning("default", "default-beside-ref", message, "Put the $ref in an allOf.")
    for key in node.data.keys() - node.keywords.keys() - _ANNOTATIONS:
        if key in node.dialect.keywords:
            message, fix = f"{draft} ignores {key} beside $ref", "Put the $ref in an allOf."
        elif key in ALL_KEYWORDS or key == "nullable":
            message, fix = f"{key} has no effect in {draft}", "Use this draft's spelling."
        elif nearest := _misspelled(key):
            message, fix = (
                f"{key!r} is not a keyword and has no effect",
                f"Did you mean {nearest!r}?",
            )
        else:
            continue
        yield node.warning(key, "ignored-keyword", message, fix)


@cache
def _misspelled(key: str) -> str | None:
    if not key.isalpha():
        return None
    return next(iter(get_close_matches(key, sorted(ALL_KEYWORDS), n=1, cutoff=0.75)), None)


def _unreached(schema: Schema) -> Iterator[Finding]:
    """A root that is the whole document enforces nothing of a record that it never reaches."""
    if not isinstance(schema.definitions[ids.ROOT].body, Record):
        return
    reached = schema.closure([ids.ROOT])
    for name, definition in schema.definitions.items():
        node = definition.place
        if name not in reached and definition.key and isinstance(definition.body, Record):
            assert isinstance(node, Node)
            message = f"the root never reaches {name}, so no document is checked against it"
            yield node.warning(None, "unreached-definition", message)
