"""Unions that pick one branch, by tag or by kind and guard, and never backtrack."""

from collections.abc import Sequence
from typing import Any, get_args

from pydantic import BaseModel, GetCoreSchemaHandler, GetJsonSchemaHandler
from pydantic_core import MISSING
from pydantic_core import core_schema as cs

from .errors import DecodeError
from .exact import exact
from .marks import Exact, Test
from .records import Constant
from .schemas import Schema, noted, notes_of
from .trees import kind_of, plain, with_stack
from .workarounds import without_retries


class When:
    """The values that go to a branch. A `fallback` takes every unknown tag."""

    def __init__(
        self,
        *kinds: str,
        tags: Sequence[str] = (),
        guard: Test | None = None,
        fallback: bool = False,
    ) -> None:
        self.kinds, self.tags, self.guard, self.fallback = kinds, tags, guard, fallback

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> Schema:
        return noted(cs.chain_schema([handler(source)]), when=self, source=source)

    def takes(self, value: Any) -> bool:
        fits = kind_of(value) in self.kinds
        return fits and not (self.guard and with_stack(self.guard, value))


def _key(name: str, field: Any) -> str:
    return name if field.alias is None else str(field.alias)


class _Branch:
    def __init__(self, schema: Schema, source: Any, tag: str | None) -> None:
        self.when: When | None = notes_of(schema).get("when")
        if self.when:
            schema, source = schema["steps"][0], notes_of(schema)["source"]
        self.schema = exact(schema)
        is_model = isinstance(source, type) and issubclass(source, BaseModel)
        self.model: Any = source if is_model else None
        fields = source.model_fields if is_model else {}
        self.name = next((n for n, f in fields.items() if _key(n, f) == tag), None)
        """What its tag is called in Python."""
        self.field: Any = fields.get(self.name)


class Branches(Exact):
    """A union in which each branch has a `When`, or is a record with a constant tag."""

    def __init__(self, tag: str | None = None) -> None:
        self._tag = tag

    def __get_pydantic_core_schema__(
        self, source: Any, handler: GetCoreSchemaHandler
    ) -> Schema:
        schema: Schema = handler(source)
        parts = [(schema, source)]
        if schema["type"] == "union":
            parts = list(zip(schema["choices"], get_args(source), strict=True))
        union = _Union([_Branch(*part, self._tag) for part in parts], self._tag)
        schema = without_retries(union.schema(), union.label)
        return noted(schema, exact=True, union=union)

    def __get_pydantic_json_schema__(
        self, schema: Schema, handler: GetJsonSchemaHandler
    ) -> Any:
        result = super().__get_pydantic_json_schema__(schema, handler)
        if "discriminator" not in result:  # Branches with guards can overlap.
            result["anyOf"] = result.pop("oneOf")
        return result


Tagged = Branches


class _Union:
    def __init__(self, branches: list[_Branch], tag: str | None) -> None:
        self._branches, self._tag = branches, tag
        self._whens = [
            b.when or When(tags=get_args(b.field.annotation)) for b in branches
        ]
        self._by_tag = {t: at for at, when in enumerate(self._whens) for t in when.tags}
        self._by_class = {b.model: at for at, b in enumerate(branches)}
        self._fallback = len(branches) - 1 if self._whens[-1].fallback else None
        self._known = ", ".join(sorted(self._by_tag))

    def schema(self) -> Schema:
        reason = "Input should match a branch of the union"
        if self._tag is not None:
            reason += f", whose tag {self._tag!r} is one of: {self._known}"
        # pydantic's own message would quote the tag that it found.
        error: Any = {
            "custom_error_type": "union_branch",
            "custom_error_message": reason,
        }
        schemas = [branch.schema for branch in self._branches]
        if self._tag is None or (name := self._native_tag()) is None:
            choices = {f"branch[{at}]": schema for at, schema in enumerate(schemas)}
            schema = cs.tagged_union_schema(choices, self.label, **error)
            is_guarded = any(when.guard for when in self._whens)
            return noted(schema, has_check=True) if is_guarded else schema
        choices = {tag: schemas[at] for tag, at in self._by_tag.items()}
        if name == self._tag:
            return cs.tagged_union_schema(choices, name, **error)
        writer = cs.tagged_union_schema(choices, name)
        paths: Any = [[self._tag], [name]]
        return cs.tagged_union_schema(choices, paths, serialization=writer, **error)

    def _native_tag(self) -> str | None:
        """The tag's Python name, if pydantic can pick the branch with no help."""
        names = {branch.name for branch in self._branches}
        if len(names) > 1 or any(w.kinds or w.fallback for w in self._whens):
            return None
        if (name := names.pop()) is None or name == self._tag:
            return name
        # pydantic also looks for the Python name, so the branch must insist on the key.
        fields = (branch.field for branch in self._branches)
        insists = (
            f.is_required() or type(f.default_factory) is Constant for f in fields
        )
        return name if all(insists) else None

    def label(self, value: Any) -> str | None:
        try:
            at = self._choose(value)
        except DecodeError:  # It is too deep, or a date-time that JSON cannot spell.
            return None
        return None if at is None else f"branch[{at}]"

    def _choose(self, value: Any) -> int | None:
        if type(value) is not dict:
            for cls in type(value).__mro__:
                if cls in self._by_class:
                    return self._by_class[cls]
            value = plain(value)
        tag: Any = MISSING
        if type(value) is dict:
            tag = value.get(self._tag, MISSING)
        elif kind_of(value) is None and self._tag is not None:
            tag = getattr(value, self._branches[0].name or self._tag, MISSING)
        if tag is not MISSING:
            tag = plain(tag)
            return (
                self._by_tag.get(tag, self._fallback)
                if type(tag) is str
                else self._fallback
            )
        for at, when in enumerate(self._whens):
            if when.takes(value):
                return at
        return None

    def fault(self, value: Any) -> DecodeError:
        """Why no branch took this value."""
        if self._tag is not None and isinstance(value, dict):
            reason = f"the tag {self._tag!r} must be one of: {self._known}"
            return DecodeError("invalid", reason, self._tag)
        return DecodeError("invalid", "matches no branch of the union")
