"""Large schemas below the stated limits work, and those past them get one finding."""

import json

import pytest
from schemaloom.base import limits
from schemaloom.base.findings import InputError
from schemaloom.load.documents import Document

from tests.convert.laws import report, snapshot
from tests.shorthand import INTEGER, STRING, any_of, defs, enum, list_of, one_of, record, ref


def chain(length, link, last=STRING):
    return defs(**{f"T{i}": link(ref(f"T{i + 1}")) for i in range(length)}, **{f"T{length}": last})


def accepts(schema, value, key="#"):
    lowered = snapshot(schema)
    return lowered.schema.accepts(lowered.declared[key].type, value)


def refusal(work):
    with pytest.raises(InputError) as caught:
        work()
    (finding,) = caught.value.findings
    assert finding.rule == "limit-exceeded"
    return finding.message


def doubled(inner):
    return any_of(inner, inner | {"minLength": 1})


def test_a_long_chain_of_references():
    assert accepts(chain(limits.REFERENCE_CHAIN - 1, dict), "a", "T0")
    assert "include one another" in refusal(lambda: snapshot(chain(3000, dict)))


@pytest.mark.parametrize("length", [limits.CONTAINER_CHAIN, 5000])
def test_a_long_chain_of_lists(length):
    assert "hold one another" in refusal(lambda: snapshot(chain(length, list_of)))


def test_too_many_values():
    assert "values" in refusal(lambda: Document("1.json", json.dumps([0] * 1_000_001)))


def test_unions_that_double_at_each_level():
    schema = chain(4, doubled, STRING | {"maxLength": 2})
    assert [accepts(schema, value, "T0") for value in ("", "ab", "abc", 1)] == [1, 1, 0, 0]
    assert "merging" in refusal(lambda: snapshot(chain(40, doubled)))


def test_many_unions_on_one_value_do_not_multiply():
    def either(i):
        return one_of(*(record(key, **{key: INTEGER}) for key in (f"a{i}", f"b{i}")))

    schema = {"allOf": [either(i) for i in range(40)]}
    valid = {f"a{i}": i for i in range(40)}
    assert len(snapshot(schema).schema.definitions) == 3
    assert accepts(schema, valid)
    assert not accepts(schema, valid | {"b39": 1})
    assert not accepts(schema, valid | {"a39": "text"})


def test_nested_untagged_unions_are_judged_once_a_level():
    schema = chain(60, lambda inner: any_of(list_of(inner, maxItems=2), list_of(inner, minItems=1)))
    assert not accepts(schema, json.loads("[" * 60 + "1" + "]" * 60), "T0")


def test_one_new_member_of_a_large_enum():
    old, new = (record(a=enum(*map(str, range(count)))) for count in (20_000, 20_001))
    assert [change.id for change in report(old, new).changes] == ["#.a(20000)"]


@pytest.mark.parametrize("label", ["1.json", "1.yaml"])
@pytest.mark.parametrize("depth", [limits.FILE_DEPTH + 1, 100_000])
def test_deep_files(label, depth):
    assert str(limits.FILE_DEPTH) in refusal(lambda: Document(label, "[" * depth + "]" * depth))


def test_yaml_aliases_that_multiply():
    lines = ["a0: &a0 [x, x]", *(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]" for i in range(60))]
    assert "values" in refusal(lambda: Document("1.yaml", "\n".join(lines)))
