"""Warnings about valid schemas that probably do not say what their author meant."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache

from ..base.findings import Finding
from ..ir import ids
from ..ir.schema import Schema
from ..ir.types import Record
from ..ir.values import Value, kind_of
from ..load.dialects import ALL_KEYWORDS, OPEN_ENUM
from ..load.graph import SchemaGraph
from ..load.nodes import Node
from ..load.slips import slips
from .conjunction import declared_kinds
from .unsatisfiable import unsatisfiable

_ANNOTATIONS = frozenset(
    "title description default examples example deprecated readOnly writeOnly definitions id"
    " discriminator contentEncoding contentMediaType contentSchema".split()
)


def schema_warnings(graph: SchemaGraph, nodes: Iterable[Node], schema: Schema) -> Iterator[Finding]:
    for node in nodes:
        if isinstance(node.data, dict) and not node.is_made:
            yield from _ignored_keywords(node)
            yield from _slips(node)
            yield from _excluded_members(node)
    yield from unsatisfiable(graph, schema)
    yield from _unreached(schema)


def _ignored_keywords(node: Node) -> Iterator[Finding]:
    draft = node.dialect.name
    beside_ref = node.dialect.ref_stands_alone and isinstance(node.data.get("$ref"), str)
    if beside_ref and "default" in node.data:
        message = f"{draft} ignores a default beside $ref; the bindings use it, other tools may not"
        yield node.warning("default", "default-beside-ref", message, "Put the $ref in an allOf.")
    for key in node.data.keys() - node.keywords.keys() - _ANNOTATIONS:
        if key in node.dialect.keywords:
            if not beside_ref or key == "$ref":
                continue  # It was read, and is now said in another way.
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


def _slips(node: Node) -> Iterator[Finding]:
    for key, message, fix in slips(node.data, is_draft4=node.dialect.is_draft4):
        yield node.warning(key, "schema-slip", message, fix)
    sources = [("patternProperties", key) for key in node.keywords.get("patternProperties", ())]
    sources += [("pattern", node.keywords["pattern"])] if "pattern" in node.keywords else []
    for key, source in sources:
        from .. import patterns

        with suppress(patterns.PatternError):  # One that applies to no value is never refused.
            for foreign, own in patterns.foreign_spellings(source).items():
                message = f"`{foreign}` is not ECMA-262, and is read as Java or Python would"
                yield node.warning(key, "schema-slip", message, f"Write {own}.")


def _excluded_members(node: Node) -> Iterator[Finding]:
    listed = [(key, v) for key in ("enum", OPEN_ENUM) for v in node.keywords.get(key, ())]
    listed += [("const", node.keywords["const"])] if "const" in node.keywords else []
    kinds = declared_kinds(node) if listed else ()
    for key, value in listed:
        if kind_of(value) not in kinds:
            message = f"{Value.of(value).text} is listed, but its own `type` excludes it"
            fix = "Put it in quotes if it is text, or else widen the `type`."
            if value is None:
                fix = "Let the schema take null, or remove it."
            yield node.warning(key, "unsatisfiable", message, fix)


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
