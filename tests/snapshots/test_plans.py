"""The plan that every language prints, for each everyday change and its rule."""

import pytest
from schemaloom.project.project import Project

from tests.projects import write
from tests.shorthand import INTEGER, STRING, defs, enum, list_of, one_of, record, ref, tag
from tests.snapshots.printing import shown

CAT, DOG = record("kind", kind=tag("cat")), record("kind", kind=tag("dog"))
CHANGES = {
    "a new field, with no rule": (
        defs(Order=record(id=STRING)),
        defs(Order=record(id=STRING, retries=INTEGER | {"default": 0})),
        "",
    ),
    "a new field in a list's items, dropped": (
        defs(Order=record(items=list_of(ref("Item"))), Item=record(sku=STRING)),
        defs(Order=record(items=list_of(ref("Item"))), Item=record(sku=STRING, note=STRING)),
        '"Item.note" = { drop = true }',
    ),
    "a changed default": (
        defs(Job=record(retries=INTEGER | {"default": 0})),
        defs(Job=record(retries=INTEGER | {"default": 3})),
        "",
    ),
    "a renamed field in a finer unit": (
        defs(Job=record(timeout_s=INTEGER, closed=True)),
        defs(Job=record(timeout_ms=INTEGER, closed=True)),
        '"Job.timeout_ms" = { renamed_from = "timeout_s", scale = 1000 }',
    ),
    "a new enum member, mapped": (
        defs(State=enum("open", "closed")),
        defs(State=enum("open", "closed", "archived")),
        '"State" = { map = [{ old = "closed", new = "archived" }] }',
    ),
    "a new branch, refused": (
        defs(Pet=one_of(ref("Cat"), STRING), Cat=CAT, Dog=DOG),
        defs(Pet=one_of(ref("Cat"), ref("Dog"), STRING), Cat=CAT, Dog=DOG),
        '"Pet(dog)" = { refuse = "Version 1 has no dogs." }',
    ),
    "one value becomes a list": (
        defs(Mail=record("to", to=STRING)),
        defs(Mail=record("to", to=list_of(STRING))),
        '"Mail.to" = { wrap = true }',
    ),
}


@pytest.mark.parametrize("case", CHANGES)
def test_plan(tmp_path, snapshot, case):
    old, new, rules = CHANGES[case]
    write(tmp_path / "schema" / "p", {"1.json": old, "2.json": new, "rules/2.toml": rules})
    converter = Project(tmp_path).protocol("p").converter()
    assert shown(*converter.ups, *converter.downs) == snapshot
