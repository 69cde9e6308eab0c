"""Puts the docstrings of fields and aliases into JSON Schema.

pydantic's `use_attribute_docstrings` would read the source on import, for every user.
"""

import ast
import inspect
import sys
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any


def _found_in(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, str]]:
    for statement, following in pairwise([*body, None]):
        match statement, following:
            case ast.ClassDef(name, body=inner), _:
                yield from _found_in(inner, f"{name}.")
            case (
                ast.AnnAssign(ast.Name(name)) | ast.Assign([ast.Name(name)]),
                ast.Expr(ast.Constant(str(text))),
            ):
                yield prefix + name, inspect.cleandoc(text).strip()


@cache
def _docstrings(module: str) -> dict[str, str]:
    try:
        source = inspect.getsource(sys.modules[module])
    except (KeyError, OSError):  # It was shipped without its source.
        return {}
    return dict(_found_in(ast.parse(source).body, ""))


def describe(json_schema: dict[str, Any], module: str, name: str) -> None:
    """`name` is that of an alias, or `Class.field`."""
    if text := _docstrings(module).get(name):
        json_schema.setdefault("description", text)
        if text.partition("\n")[0] == "Deprecated.":
            json_schema["deprecated"] = True
