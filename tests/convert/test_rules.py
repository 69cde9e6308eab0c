import pytest
from schemaloom.base.findings import InputError
from schemaloom.convert.run import RefusedError, Runner

from tests.convert.laws import report
from tests.shorthand import INTEGER, NULL, STRING, any_of, defs, enum, list_of, record, ref


def order(item, **fields):
    items = list_of(ref("Item"), minItems=1)
    return defs(Order=record("items", items=items, spare=list_of(ref("Item")), **fields), Item=item)


OLD = order(record(name=STRING, size=enum("s", "m")), id=INTEGER)
NEW = order(record(title=STRING, size=enum("s", "m", "l"), gift=STRING), id=INTEGER)


@pytest.mark.parametrize(
    ("line", "rule", "words"),
    [
        ('"Item.gfit" = { drop = true }', "unused-rule", "Did you mean 'Item.gift'?"),
        ('"Order.id" = { refuse = "no" }', "unused-rule", "nothing changes here"),
        ('"Item.gift" = { dorp = true }', "unknown-key", "Did you mean 'drop'?"),
        ("Item.gift = { drop = true }", "invalid-rule", '"Item.gift"'),
        ('"Item.gift" = {}', "invalid-rule", "Item.gift"),
        ('"Item.gift" = { drop = false }', "invalid-rule", "decides nothing"),
        ('"Item.gift" = { drop = true, refuse = "no" }', "unused-rule", "`refuse` never applies"),
        ('"Item.gift" = { drop = "Order.id" }', "unused-rule", "`drop Order.id` never applies"),
        ('"Item.gift" = { drop = "Order.items" }', "invalid-rule", "it is required"),
        ('"Item.gift" = { drop = "Order.items[]" }', "invalid-rule", "minItems"),
        ('"Item.size" = { keep = true }', "unused-rule", "Only a field can be kept"),
        ('"Item.gift" = { keep = true, drop = true }', "unused-rule", "`drop Item.gift` never"),
        ('"Item.gift" = { fill = 3 }', "unused-rule", "`fill` never applies"),
        ('"Item.gift" = { fill_json = "nul" }', "invalid-rule", "not JSON"),
        ('"Item.gift" = { fill = nan }', "invalid-rule", "Item.gift"),
        (
            '"Item.size" = { map = [{ old = "xl", new = "l" }] }',
            "unused-rule",
            "`old` must be valid",
        ),
        ('"Item.size" = { map = [{ old = "s" }] }', "invalid-rule", "`old` and `new`"),
        (
            '"Item.size" = { map = [{ old = "s", new = "l" }, { old = "m", new = "l" }] }',
            "conflicting-rules",
            "both",
        ),
        ('"Item.title" = { renamed_from = "nmae" }', "unused-rule", "old key"),
        ('"Item.title" = { moved_from = "Order.id" }', "invalid-rule", "under one type"),
        ('"Item" = { renamed_from = "Thing" }', "unused-rule", "old key"),
        (
            '"Item.title" = { renamed_from = "name" }\n"Item.gift" = { renamed_from = "name" }',
            "conflicting-rules",
            "same value",
        ),
        ('"Item.gift" = { drop = true', "invalid-toml", ""),
    ],
)
def test_a_bad_rule_is_a_located_error(line, rule, words):
    with pytest.raises(InputError) as caught:
        report(OLD, NEW, f"# A comment.\n{line}")
    (finding,) = caught.value.findings
    assert (finding.rule, finding.location.path, finding.location.line) == (rule, "2.toml", 2)
    assert words in str(finding)


def test_the_order_of_rules_does_not_matter():
    lines = [
        '"Item.title" = { renamed_from = "name" }',
        '"Item.gift" = { drop = true }',
        '"Item.size" = { drop = "Order.spare[]" }',
    ]
    first, second = (report(OLD, NEW, "\n".join(order)) for order in (lines, lines[::-1]))
    assert (first.up, first.down, first.undecided()) == (second.up, second.down, [])


def converted(hop, message):
    try:
        return Runner(hop).convert("#", message)[1]
    except RefusedError as error:
        return error.path


def test_a_name_can_be_reused_after_a_rename():
    rules = '"#.title" = { renamed_from = "name" }\n"#.name" = { drop = true }'
    step = report(record(name=STRING), record(title=STRING, name=INTEGER), rules)
    assert converted(step.up, {"name": "n"}) == {"title": "n"}
    assert converted(step.down, {"title": "n", "name": 1}) == {"name": "n"}
    assert converted(step.down, {"name": 1}) == {}


def test_a_moved_value_is_converted_and_refused_where_it_stood():
    old = record(size=enum("s"), box=any_of(record(label=STRING), NULL))
    new = record(box=any_of(record(label=STRING, size=enum("s", "l")), NULL))
    step = report(old, new, '"#.box.size" = { moved_from = "#.size" }')
    assert converted(step.up, {"size": "s", "box": {"label": "x"}}) == {
        "box": {"label": "x", "size": "s"}
    }
    assert converted(step.up, {"size": "s"}) == {"box": {"size": "s"}}
    assert converted(step.up, {"size": "s", "box": None}) == "/size"
    assert converted(step.down, {"box": {"size": "s"}}) == {"size": "s"}
    assert converted(step.down, {"box": {"size": "l"}}) == "/box/size"


def test_null_can_be_mapped():
    rules = '"#.n" = { map = [{ old = -1, new_json = "null" }] }'
    step = report(record(n=INTEGER), record(n=any_of(INTEGER | {"minimum": 0}, NULL)), rules)
    assert converted(step.up, {"n": -1}) == {"n": None}
    assert converted(step.down, {"n": None}) == {"n": -1}
    assert converted(step.up, {"n": -2}) == "/n"


def test_a_kept_field_must_fit_the_undeclared_ones():
    new, rule = record(a=STRING, b=any_of(STRING, INTEGER)), '"#.b" = { keep = true }'
    with pytest.raises(InputError, match="`keep` never applies"):
        report(record(closed=True, a=STRING), new, rule)
    step = report(record(a=STRING) | {"additionalProperties": STRING}, new, rule)
    assert [converted(step.down, {"b": value}) for value in ("s", 1)] == [{"b": "s"}, "/b"]


def test_a_lost_branch_is_one_change():
    shared = {"Base": record(meta=STRING), "Full": record("text", meta=STRING, text=STRING)}
    old = defs(Reply=any_of(ref("Full"), ref("Base")), **shared)
    step = report(old, defs(Reply=any_of(ref("Base"), STRING), **shared))
    assert [change.id for change in step.changes] == ["Reply(Full)", "Reply(string)"]


def test_the_targets_default_of_an_optional_field_is_not_written():
    old, new = (record(id=STRING, name=STRING | more) for more in ({}, {"default": ""}))
    assert converted(report(old, new).up, {"id": "a"}) == {"id": "a"}
    assert converted(report(old, new).down, {"id": "a"}) == {"id": "a", "name": ""}
