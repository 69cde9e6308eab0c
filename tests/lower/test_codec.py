"""The reference codec, against the contract in docs/adding-a-language.md."""

import pytest
from schemaloom.ir.codec import Codec, FaultError
from schemaloom.ir.values import Value

from tests.projects import hazards
from tests.samples.suites import protocol_of
from tests.shorthand import INTEGER, NUMBER, STRING, list_of, map_of, record, tag

TIME = STRING | {"format": "date-time"}


def outcome(root, schema, value, files=None, key="#"):
    snapshot = protocol_of(root, schema, files=files).snapshot("1")
    try:
        return Codec(snapshot.schema).read(snapshot.declared[key].type, value)
    except FaultError as fault:
        return fault.kind, fault.pointer


@pytest.mark.parametrize(
    ("schema", "value", "expected"),
    [
        (record(type=tag("t")), {"x": [None]}, {"type": "t", "x": [None]}),
        (TIME, "2024-01-02t03:04:05.10-00:00", "2024-01-02T03:04:05.1Z"),
        (TIME, "2016-12-31T23:59:60Z", ("range", "")),
        (TIME, "2024-01-02T03:04:05+18:01", ("range", "")),
        (TIME, "2024-01-02T03:04:05", ("invalid", "")),
        (list_of(INTEGER), [1, True], ("invalid", "/1")),
        (list_of(INTEGER), [2**63], ("range", "/0")),
        (INTEGER | {"format": "int64"}, 2.0**53, ("range", "")),
        (INTEGER, 2.0**53 - 1, 2**53 - 1),
        (NUMBER, 2**53 + 1, ("range", "")),
        (record(), {"a": [2**64 + 1]}, ("range", "/a/0")),
        (record("b", closed=True, a=STRING, b=STRING), {"!": 1, "a": 1}, ("invalid", "/b")),
        (map_of(STRING), {"b": 1, "a/": 1}, ("invalid", "/a~1")),
        (map_of(STRING, propertyNames={"maxLength": 1}), {"ab": ""}, ("invalid", "/ab")),
        (record() | {"dependentRequired": {"a": ["b"]}}, {"a": 1}, ("invalid", "/b")),
        (list_of(INTEGER, uniqueItems=True), [1, 1.0], ("invalid", "")),
    ],
)
def test_outcomes(tmp_path, schema, value, expected):
    assert outcome(tmp_path, schema, value) == expected


def test_null_as_absent(tmp_path):
    settings = {"protocol.toml": "null_as_absent = true"}
    schema = record(a=STRING, b={"type": ["string", "null"]})
    assert outcome(tmp_path, schema, {"a": None, "b": None}, settings) == {"b": None}


@pytest.mark.parametrize("name", hazards())
def test_hazards(tmp_path, name):
    case = hazards()[name]
    for value in case["invalid"]:
        assert outcome(tmp_path, case["schema"], value, key=case["root"])[0] == "invalid"
    for value in case["valid"]:
        once = outcome(tmp_path, case["schema"], value, key=case["root"])
        assert not isinstance(once, tuple)
        assert Value.of(outcome(tmp_path, case["schema"], once, key=case["root"])) == Value.of(once)
