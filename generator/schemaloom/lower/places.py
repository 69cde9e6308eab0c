"""Finds the schema that an id such as `Dag.tasks[].body` stands for, in a snapshot's data."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from ..ir import ids
from ..ir.values import keys_in

_HOMES = (("components", "schemas"), ("definitions",), ("$defs",))
_Step = tuple[str, str | None]
"""A keyword, and under `properties` the field's key."""
_Schema = dict[str, Any]


@dataclass(frozen=True)
class Place:
    start: _Schema
    """The last schema on the way that is written in the definition itself."""
    steps: tuple[_Step, ...]
    """From there on: one step, or more if the rest is free-form or in another definition."""
    is_written: bool
    beside: dict[str, list[_Schema]]
    """The schemas of the other fields of its record."""

    @property
    def key(self) -> str | None:
        return self.steps[-1][1]

    def open(self) -> tuple[_Schema, _Schema, str]:
        """The schema that has the place, and the table and key at which the place's own is.

        What is not written here is added beside what is, so no other definition changes.
        """
        owner = self.start
        if not self.is_written:
            link = [{"$ref": owner.pop("$ref")}] if "$ref" in owner else []
            owner["allOf"] = [*link, *owner.get("allOf", []), {}]
            owner = owner["allOf"][-1]
        for step in self.steps[:-1]:
            holder, key = _slot(owner, step)
            owner = holder[key]
        return owner, *_slot(owner, self.steps[-1])


def _slot(owner: _Schema, step: _Step) -> tuple[_Schema, str]:
    keyword, key = step
    holder = owner if key is None else owner.setdefault(keyword, {})
    holder.setdefault(keyword if key is None else key, {})
    return holder, keyword if key is None else key


def definitions_in(data: Any) -> dict[str, tuple[str, ...]]:
    """The path of each definition, by its key."""
    found: dict[str, tuple[str, ...]] = {ids.ROOT: ()}
    for home in _HOMES:
        if isinstance(table := value_at(data, home), dict):
            found |= {key: (*home, key) for key in table}
    return found


def find_place(data: Any, subject: str, *, only_adds: bool, is_payload: bool) -> Place | None:
    """With `only_adds`, the place may lie in a definition that this one refers to. A payload's
    may also lie inside a free-form value."""
    name, steps = _parsed(subject)
    home = definitions_in(data).get(name)
    if home is None or not steps or not isinstance(start := value_at(data, home), dict):
        return None
    written, rest = [start], steps
    everywhere = _spellings(data, written, follow=True)
    for count, step in enumerate(steps, 1):
        beside = _fields(data, everywhere)
        inner = [schema for owner in everywhere for schema in _inside(owner, step)]
        if not inner and not (is_payload and _is_free_form(everywhere, step)):
            return None
        owners = [owner for owner in _spellings(data, written) if [*_inside(owner, step)]]
        if owners and count == len(steps):
            return Place(owners[0], (step,), True, beside)
        written = [s for owner in owners for s in _inside(owner, step) if isinstance(s, dict)]
        if written:
            start, rest = written[0], steps[count:]
        everywhere = _spellings(data, inner, follow=True)
    return Place(start, rest, False, beside) if only_adds else None


def _parsed(subject: str) -> tuple[str, tuple[_Step, ...]]:
    name, *parts = ids.split_parts(subject) or [""]
    steps: list[_Step] = []
    for part in parts:
        if part in (ids.ITEM, ids.ENTRY):
            steps.append(("items" if part == ids.ITEM else "additionalProperties", None))
        elif part.startswith(".") and (keys := ids.split_path(part[1:])):
            steps.append(("properties", keys[0]))
        else:
            return "", ()
    return (ids.split_path(name) or ("",))[0], tuple(steps)


def value_at(data: Any, path: tuple[str, ...]) -> Any:
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _spellings(data: Any, schemas: list[Any], *, follow: bool = False) -> list[_Schema]:
    """These schemas, and the others that they apply to the same value."""
    found = {id(schema): schema for schema in schemas if isinstance(schema, dict)}
    pending = list(found.values())
    for schema in pending:
        lists = (schema.get(keyword) for keyword in ("allOf", "anyOf", "oneOf"))
        inner = [part for parts in lists if isinstance(parts, list) for part in parts]
        if follow and isinstance(ref := schema.get("$ref"), str) and ref.startswith("#"):
            inner.append(value_at(data, tuple(keys_in(unquote(ref)))))
        fresh = {
            id(part): part for part in inner if isinstance(part, dict) and id(part) not in found
        }
        found |= fresh
        pending += fresh.values()
    return pending


def _inside(owner: _Schema, step: _Step) -> Iterator[Any]:
    keyword, key = step
    schema = value_at(owner, (keyword,) if key is None else (keyword, key))
    if schema is True or isinstance(schema, dict):
        yield schema


def _fields(data: Any, owners: list[_Schema]) -> dict[str, list[_Schema]]:
    found: dict[str, list[_Schema]] = {}
    for owner in owners:
        for key, schema in (
            table.items() if isinstance(table := owner.get("properties"), dict) else ()
        ):
            found.setdefault(key, []).extend(_spellings(data, [schema], follow=True))
    return found


def _is_free_form(schemas: list[_Schema], step: _Step) -> bool:
    """Whether the value may be an array, or an object, of which nothing is said."""
    kind = "array" if step[0] == "items" else "object"
    types = [schema["type"] for schema in schemas if isinstance(schema.get("type"), str | list)]
    is_closed = any(schema.get(step[0]) is False for schema in schemas)
    has_fields = step[0] == "properties" and any(schema.get("properties") for schema in schemas)
    return not is_closed and not has_fields and (not types or any(kind in own for own in types))
