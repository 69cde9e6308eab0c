"""Which cases a schema gets, and what each expects."""

import pytest
from schemaloom import samples
from schemaloom.base.findings import InputError
from schemaloom.project.project import Project

from tests.samples.suites import cases_of, disagreements, protocol_of, uncovered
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

ORDER = record(
    "id",
    closed=True,
    type=tag("order"),
    id=INTEGER | {"minimum": 1},
    note=any_of(STRING, NULL),
    rush={"type": "boolean", "default": True},
    lines=list_of(record("unit", unit=enum("kg", "box"))),
    pay=one_of(ref("Card"), ref("Cash")),
)
SHOP = defs(
    Order=ORDER,
    Card=record("kind", "last", kind={"const": "card"}, last=STRING),
    Cash=record("kind", kind={"const": "cash"}),
)
UNGUESSABLE = STRING | {"pattern": "^(?=open sesame)(?=.*e$)[a-z ]{11}$"}


def test_each_kind_of_case(tmp_path):
    cases = cases_of(protocol_of(tmp_path, SHOP))
    minimal = cases["Order/minimal"]["input"]
    assert list(minimal) == ["id"]
    assert cases["Order/minimal"]["output"] == minimal | {"type": "order"}
    assert cases["Order/full"]["input"].keys() == ORDER["properties"].keys()
    assert cases["Order/full"]["input"]["rush"] is False
    assert "output" not in cases["Order/full"]
    assert cases["Order/nulls"]["input"] == minimal | {"note": None}
    assert cases["Order/defaults"]["input"] == minimal | {"type": "order", "rush": True}
    valid = [case["input"] for case in cases.values() if "error" not in case]
    assert {line["unit"] for value in valid for line in value.get("lines", ())} == {"kg", "box"}
    assert {value["pay"]["kind"] for value in valid if "pay" in value} == {"card", "cash"}
    assert not any(case["type"] == "#" for case in cases.values())


def test_invalid_cases_point_at_their_fault(tmp_path):
    cases = cases_of(protocol_of(tmp_path, SHOP))
    assert {n: c["path"] for n, c in cases.items() if c["type"] == "Order" and "error" in c} == {
        "Order/invalid: no id": "/id",
        "Order/invalid: wrong kind of id": "/id",
        "Order/invalid: undeclared field": "/x-undeclared",
        "Order/invalid: id breaks minimum": "/id",
        "Order/lines[]: invalid: no unit": "/lines/0/unit",
        "Order/lines[]: invalid: wrong kind of unit": "/lines/0/unit",
        "Order/lines[].unit: invalid: unknown member": "/lines/0/unit",
        "Order/pay: invalid: unknown tag": "/pay/kind",
    }


def test_a_new_type_or_field_disturbs_no_other_type(tmp_path):
    card = record("kind", "last", kind={"const": "card"}, last=STRING, bank=ref("Bank"))
    grown = defs(**SHOP["$defs"] | {"Card": card, "Bank": record("id", id=INTEGER)})
    before = cases_of(protocol_of(tmp_path / "a", SHOP))
    after = cases_of(protocol_of(tmp_path / "b", grown))
    changed = {name for name in before if before[name] != after.get(name)}
    assert changed == {"Card/full"}


def test_a_new_kind_gets_cases_and_is_in_no_other(tmp_path):
    def shop(*kinds, units):
        order = record("pay", "unit", pay=ref("Pay"), unit=ref("Unit"))
        types = {
            kind: record("kind", *more, kind={"const": kind}, **dict.fromkeys(more, record()))
            for kind, *more in kinds
        }
        return defs(Order=order, Pay=one_of(*map(ref, types)), Unit=enum(*units), **types)

    old = shop(["card", "bank"], ["loan", "bank"], units=["kg", "lb"])
    new = shop(["cash"], ["card", "bank"], ["loan", "bank"], units=["box", "kg", "lb"])
    before = cases_of(protocol_of(tmp_path / "a", old, old))
    after = cases_of(protocol_of(tmp_path / "b", old, new))
    assert before.items() <= after.items()
    assert {"Pay/branch card", "Unit/member kg"} <= before.keys()
    assert {"Pay/branch cash", "Unit/member box", "cash/minimal"} <= after.keys() - before.keys()
    assert after["Pay/branch cash"]["older"] == [{"to": "1", "refused": ""}]


def test_the_cases_grow_in_step_with_the_versions(tmp_path):
    def size(count):
        names = [f"field_{n:02}" for n in range(count)]
        optional = any_of(STRING, NULL) | {"default": None}
        history = [defs(T=record(**dict.fromkeys(names[:n], optional))) for n in range(count)]
        protocol = protocol_of(tmp_path / str(count), *history)
        assert uncovered(protocol) == []
        return len(samples.vectors(protocol, str(count)))

    assert size(48) < 3.3 * size(16)


def test_a_rule_gives_outputs_and_losses_across_a_rename(tmp_path):
    first, second = defs(Old=record(on=enum(0, 1))), defs(Old=record(on={"type": "boolean"}))
    third = defs(New=record(on={"type": "boolean"}, note=STRING))
    rules = {
        "rules/2.toml": '"Old.on" = { map = [{old = 0, new = false}, {old = 1, new = true}] }',
        "rules/3.toml": 'New = { renamed_from = "Old" }\n"New.note" = { drop = true }',
        "examples/3/New__noted.json": {"on": True, "note": "a"},
    }
    cases = cases_of(protocol_of(tmp_path, first, second, third, files=rules))
    middle, oldest = cases["New/example: noted"]["older"]
    losses = [{"path": "/note", "kind": "dropped"}]
    assert middle == {"to": "2", "output": {"on": True}, "losses": losses}
    assert repr(oldest["output"]) == "{'on': 1}"


def test_the_order_of_keys_does_not_matter(tmp_path):
    def backwards(value):
        return {k: backwards(value[k]) for k in reversed(value)} if type(value) is dict else value

    one, other = protocol_of(tmp_path / "a", SHOP), protocol_of(tmp_path / "b", backwards(SHOP))
    assert samples.vectors(one, "1") == samples.vectors(other, "1")


def test_older_lists_changes_and_the_oldest_version_reached(tmp_path):
    first = defs(T=record())
    noted = defs(T=record(note=STRING))
    sized = defs(T=record(note=STRING, size=INTEGER | {"default": 1}))
    cases = cases_of(protocol_of(tmp_path, first, noted, noted, sized, sized))
    assert cases["T/minimal"]["older"] == [{"to": "1"}]
    assert cases["T/defaults"]["older"] == [{"to": "3", "output": {}}, {"to": "1"}]
    assert cases["T/with note"]["older"] == [{"to": "2"}, {"to": "1", "refused": "/note"}]
    assert cases["T/with size"]["older"] == [{"to": "4"}, {"to": "3", "refused": "/size"}]


def test_examples_join_by_name_tag_or_upgrade(tmp_path):
    new = defs(T=record(type=tag("t"), at=STRING | {"format": "date-time"}))
    old = defs(T=record(type=tag("t"), gone=STRING))
    examples = {
        "examples/2/T__named.yaml": "at: 2024-01-02t03:04:05.500+00:00\r\n",
        "examples/2/tagged.json": '\ufeff{"type": "t"}',
        "examples/1/T__kept.json": {"other": 1},
        "examples/1/T__refused.json": {"gone": "x"},
    }
    cases = cases_of(protocol_of(tmp_path, old, new, files=examples))
    assert {name: case["input"] for name, case in cases.items() if "example" in name} == {
        "T/example: named": {"at": "2024-01-02T03:04:05.5Z"},
        "T/example: tagged": {"type": "t"},
        "T/example: kept (from 1)": {"other": 1},
    }


@pytest.mark.parametrize(
    ("name", "body", "rule", "line"),
    [
        ("1/Order__bad.json", {"note": "", "id": 0}, "invalid-example", 3),
        ("1/Order__huge.json", {"id": 2**60}, "invalid-example", 2),
        ("1/Ordre__typo.json", {"id": 1}, "unknown-example-type", 1),
        ("1/untagged.json", {"id": 1}, "unknown-example-type", 1),
        ("7/Order__early.json", {"id": 1}, "unknown-example-version", 1),
        ("Order__loose.json", {"id": 1}, "unknown-example-version", 1),
    ],
)
def test_a_faulty_example_is_a_located_error(tmp_path, name, body, rule, line):
    with pytest.raises(InputError) as raised:
        cases_of(protocol_of(tmp_path, SHOP, files={f"examples/{name}": body}))
    (finding,) = raised.value.findings
    assert finding.rule == rule
    assert (finding.location.path, finding.location.line) == (f"schema/p/examples/{name}", line)


@pytest.mark.parametrize(
    ("message", "said"),
    [
        ({}, "/id is missing"),
        ({"id": "1"}, "/id must be integer, not string"),
        ({"id": 0}, "/id breaks the schema's minimum check"),
        ({"id": 2**60}, "/id is too large for some bindings without `format: int64`"),
        ({"id": 1, "nte": ""}, "/nte is not a declared field"),
        ({"id": 1, "pay": {"kind": "Card"}}, "/pay/kind must be one of: card, cash"),
    ],
)
def test_a_faulty_example_is_told_the_cause(tmp_path, message, said):
    with pytest.raises(InputError, match=said):
        cases_of(protocol_of(tmp_path, SHOP, files={"examples/1/Order__a.json": message}))


def test_a_type_with_no_sample_asks_for_an_example(tmp_path):
    protocol_of(tmp_path, defs(Secret=UNGUESSABLE, Holder=record(secret=ref("Secret"))))
    (finding,) = Project(tmp_path).warnings()
    assert (finding.rule, finding.severity) == ("missing-example", "warning")
    assert "examples/1/Secret__" in finding.fix
    protocol_of(tmp_path, files={"examples/1/Secret__phrase.json": '"open sesame"'})
    assert Project(tmp_path).warnings() == []


def test_so_does_a_field_of_an_inline_type(tmp_path):
    schema = defs(T=record(lock=record("word", word=UNGUESSABLE), never=False))
    (finding,) = samples.missing_examples(protocol_of(tmp_path, schema), "1")
    assert "T.lock " in finding.message
    assert "examples/1/T__" in finding.fix
    example = {"examples/1/T__locked.json": {"lock": {"word": "open sesame"}}}
    assert samples.missing_examples(protocol_of(tmp_path, files=example), "1") == []


@pytest.mark.parametrize(
    "schema",
    [
        False,
        {"not": {}},
        record("next", next=ref("T")),
        INTEGER | {"minimum": 2, "maximum": 1},
        enum(),
    ],
)
def test_a_type_that_accepts_nothing_needs_no_example(tmp_path, schema):
    protocol = protocol_of(tmp_path, defs(T=schema))
    assert samples.missing_examples(protocol, "1") == []
    assert all("error" in case for case in cases_of(protocol).values())


def test_samples_stay_small_where_the_least_message_is_huge(tmp_path):
    doubling = {
        f"T{n}": record("a", "b", a=ref(f"T{n + 1}"), b=ref(f"T{n + 1}")) for n in range(40)
    }
    wide = map_of(STRING, minProperties=10**9)
    long = STRING | {"pattern": "^(a{300}){300}$"}
    schema = defs(**doubling, T40=INTEGER, Wide=wide, Long=long)
    protocol = protocol_of(tmp_path, schema)
    assert len(samples.vectors(protocol, "1")) < 500_000
    lacking = {finding.message.split()[3] for finding in samples.missing_examples(protocol, "1")}
    assert {"T0", "Wide", "Long"} <= lacking
    assert "T39" not in lacking


def test_a_large_value_is_written_once(tmp_path):
    keys = [f"field_{n}" for n in range(40)]
    common = record(*keys, "$shared", **dict.fromkeys([*keys, "$shared"], STRING), note=STRING)
    events = {f"Event{n}": record("common", common=ref("Common"), id=STRING) for n in range(40)}
    protocol = protocol_of(tmp_path, defs(Common=common, **events))
    text = samples.vectors(protocol, "1")
    assert '"input": {"common": {"$shared": "Common/minimal"}}' in text
    assert '"input": {"$shared": "Common/minimal", "note": ' in text
    assert text.count("some field_20") < 5
    assert cases_of(protocol)["Event7/minimal"]["input"]["common"]["$shared"] == "some $shared"
    assert list(disagreements(protocol)) == []


def test_many_events_that_share_a_wide_record_give_little_output(tmp_path):
    keys = [f"field_{n}" for n in range(500)]
    events = {
        f"Event{n}": record("type", "common", type=tag(f"e{n}"), common=ref("Common"), note=STRING)
        for n in range(500)
    }
    protocol_of(tmp_path, defs(Common=record(*keys, **dict.fromkeys(keys, STRING)), **events))
    targets = Project(tmp_path).generate(parallel=True).values()
    assert sum(len(content) for files in targets for content in files.values()) <= 8_000_000
