"""What each way of writing a schema is lowered to."""

import pytest
from schemaloom.project.project import Project

from tests.projects import write
from tests.shorthand import (
    INTEGER,
    NULL,
    STRING,
    any_of,
    defs,
    enum,
    list_of,
    map_of,
    one_of,
    record,
    ref,
    tag,
)
from tests.snapshots.printing import shown

SCHEMAS = {
    "required, nullable and default are three facts": record(
        "required",
        "nullable",
        required=STRING,
        nullable=any_of(STRING, NULL),
        optional=STRING,
        null_default=any_of(STRING, NULL) | {"default": None},
        with_default=INTEGER | {"default": 3},
    ),
    "bounds and patterns become checks": record(
        closed=True,
        count=INTEGER | {"minimum": 1},
        codes=list_of(STRING | {"pattern": "^[A-Z]+$"}, uniqueItems=True),
        at=STRING | {"format": "date-time"},
        prices=map_of({"type": "number", "format": "decimal"}),
    ),
    "inline types get ids from their place": record(
        state=enum("open", "paid"),
        lines=list_of(record("sku", sku=STRING)),
        point={"type": "array", "prefixItems": [INTEGER, INTEGER], "items": False, "minItems": 2},
    ),
    "a union picks by tag": defs(
        Pet=one_of(ref("Cat"), ref("Dog")),
        Cat=record("kind", kind=tag("cat")),
        Dog=record("kind", kind=tag("dog"), tricks=INTEGER),
    ),
    "a union picks by kind, then by guard": any_of(
        STRING, record("path", path=STRING), record("url", url=STRING)
    ),
    "allOf is merged": defs(
        Base=record("id", id=STRING),
        Named={"allOf": [ref("Base"), record("name", id={"minLength": 1}, name=STRING)]},
    ),
    "a condition stays a check": record(country=STRING, state=STRING)
    | {"if": record("country", country={"const": "US"}), "then": {"required": ["state"]}},
    "a list that holds itself": defs(Tree=list_of(ref("Tree"))),
    "an extensible enum is open": STRING | {"x-extensible-enum": ["red", "green"]},
}


@pytest.mark.parametrize("case", SCHEMAS)
def test_lowering(tmp_path, snapshot, case):
    write(tmp_path, {"schema/p/1.json": SCHEMAS[case]})
    binding = Project(tmp_path).protocol("p").binding("1")
    assert shown(*binding.definitions, *binding.validators.items()) == snapshot
