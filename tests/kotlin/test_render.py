"""What the output holds, which needs no compiler to see."""

from difflib import ndiff

import pytest
from schemaloom.base.findings import CommandError, InputError

from tests.kotlin import tools
from tests.kotlin.hostile import INTEGER, STRING, record
from tests.projects import write


def sources(root, *snapshots, settings="tests = false"):
    write(root, {f"schema/a/{at}.json": {"$defs": each} for at, each in enumerate(snapshots, 1)})
    return {p.stem: p.read_text("utf-8") for p in tools.generate(root, settings).rglob("*.kt")}


def test_a_plain_schema_gets_only_the_runtime_that_it_uses(tmp_path):
    names = sources(tmp_path, {"Order": record({"id": STRING})}).keys()
    assert {"Order", "Records"} <= names
    unused = {"Checks", "Patterns", "Node", "Tuples", "UnionCodec", "Durations", "VectorSuite"}
    assert not names & unused


def test_one_more_field_changes_a_few_lines(tmp_path):
    fields = {"id": STRING, "zone": STRING}
    before = sources(tmp_path / "before", {"Order": record(fields)})
    after = sources(tmp_path / "after", {"Order": record(fields | {"size": INTEGER})})
    assert [name for name in sorted(after) if after[name] != before[name]] == ["Order", "Versions"]
    changes = ndiff(before["Order"].splitlines(), after["Order"].splitlines())
    assert sum(line[0] in "+-" for line in changes) == 8


def test_only_a_default_that_is_not_null_has_a_getter(tmp_path):
    fields = {
        key: {"type": ["string", "null"], "default": value}
        for key, value in [("a", None), ("b", "x")]
    }
    text = sources(tmp_path, {"Order": record(fields)})["Order"]
    assert "bOrDefault" in text and "aOrDefault" not in text


def test_a_newcomer_does_not_take_an_existing_name(tmp_path):
    first = {"order_line": record({"user_id": STRING})}
    second = {"OrderLine": record({}), "order_line": record({"user_id": STRING, "userId": INTEGER})}
    assert "val userId: String?" in sources(tmp_path, first, second)["OrderLine"]


def test_a_record_that_no_class_holds_is_a_located_error(tmp_path):
    with pytest.raises(InputError, match="more than 3000 fields"):
        sources(tmp_path, {"Order": record({f"f{n}": STRING for n in range(3001)})})


@pytest.mark.parametrize("name", ["my-sdk", "kotlin.orders", "../up"])
def test_an_impossible_package_name_is_refused(tmp_path, name):
    with pytest.raises(CommandError, match="cannot be a Kotlin package"):
        sources(tmp_path, {"Order": STRING}, settings=f'kotlin.package = "{name}"')
