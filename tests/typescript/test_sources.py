"""What can be told from the generated text, with no toolchain."""

import difflib

import pytest
from schemaloom.base.findings import CommandError

from tests.projects import write
from tests.shorthand import INTEGER, STRING, defs, enum, record
from tests.typescript import tools

ORDER = record("id", id=STRING, state=enum("new", "done"), address=record(city=STRING))


def sources(root, schemas, settings=""):
    write(root, {f"schema/shop/{at}.json": schema for at, schema in enumerate(schemas, 1)})
    folder = tools.generate(root, f"tests = false\n{settings}") / "src"
    return {p.relative_to(folder).as_posix(): p.read_text("utf-8") for p in folder.rglob("*.ts")}


def test_only_the_runtime_in_use_is_emitted(tmp_path):
    plain = sources(tmp_path / "plain", [ORDER])
    checked = sources(tmp_path / "checked", [record(n=INTEGER | {"minimum": 0})])
    assert checked.keys() - plain.keys() == {"runtime/checks.ts", "runtime/equality.ts"}
    assert not plain.keys() & {"runtime/suite.ts", "runtime/tables.ts"}


def test_a_new_field_changes_a_few_lines(tmp_path):
    longer = ORDER | {"properties": ORDER["properties"] | {"note": STRING}}
    before, after = (
        "".join(text for _, text in sorted(sources(tmp_path / name, [schema]).items()))
        for name, schema in (("before", ORDER), ("after", longer))
    )
    diff = difflib.unified_diff(before.splitlines(), after.splitlines(), n=0)
    changed = [line for line in list(diff)[2:] if line[0] in "+-"]
    assert "+  note?: string;" in changed
    assert len(changed) <= 6  # Two of them are the digest.


def test_a_new_type_renames_no_other(tmp_path):
    versions = [defs(Order=ORDER), defs(Order=ORDER, order=record(address=record()))]
    models = sources(tmp_path, versions)["shop/models.ts"]
    assert "export interface OrderAddress {\n  city?: string;\n}" in models
    assert "export interface Order {\n  id: string;" in models


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ('Order = "Record"', "'Record', but that name is taken"),
        ('Order = "A", "Order.address" = "A"', "'A', but that name is taken"),
        ('"Order.id" = "key"', "the field Order.id keeps its wire name"),
    ],
)
def test_a_name_that_cannot_be_given_is_an_error(tmp_path, names, message):
    with pytest.raises(CommandError, match=message):
        sources(tmp_path, [defs(Order=ORDER)], f"typescript.names = {{ {names} }}")
