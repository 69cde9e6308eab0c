"""Files as people save them, other dialects, references, and faults."""

import json

import pytest
from schemaloom.base.findings import InputError
from schemaloom.ir.types import Integer, Nullable, Record, String
from schemaloom.project.project import Project

from tests.projects import write
from tests.shorthand import INTEGER, NUMBER, STRING, defs, list_of, record, ref

DRAFT7 = {"$schema": "http://json-schema.org/draft-07/schema#"}


def load(folder, files):
    project = Project(write(folder, {f"schema/p/{name}": data for name, data in files.items()}))
    project.verify()
    protocol = project.protocol("p")
    return protocol.snapshot(protocol.versions[-1])


def accepts(snapshot, value, key="#"):
    return snapshot.schema.accepts(snapshot.declared[key].type, value)


@pytest.mark.parametrize(
    ("name", "content", "rule", "line", "column"),
    [
        ("1.json", '{\n  "type": "object",\n}', "invalid-json", 3, 1),
        ("1.json", "", "invalid-json", 1, 1),
        ("1.json", '{\n "a": {"b": 1},\n "b": {"a": 1,\n  "a": 2}}', "duplicate-key", 4, 3),
        ("1.json", '{"items": {\n "$ref": "#/$defs/Gone"}}', "dangling-ref", 2, 2),
        ("1.json", '{\n"$ref": "https://example.com/a.json"}', "missing-ref-file", 2, 1),
        ("1.json", '{"properties": {"a": {\n  "type": "text"}}}', "invalid-schema", 2, 3),
        ("1.json", '{\n "api_version": "2"}', "version-mismatch", 2, 2),
        ("1.json", '{\n "$schema": "https://example.com/own"}', "unknown-draft", 2, 2),
        ("1.json", '{"$defs": {\n "A": {"allOf": [{"$ref": "#/$defs/A"}]}}}', "circular-ref", 2, 2),
        ("1.json", '{\n "pattern": "(?s)a"}', "unsupported-pattern", 2, 2),
        ("1.json", '{\n "default": NaN}', "invalid-json", 2, 2),
        ("1.json", '{\n "title": "\\ud800"}', "invalid-json", 2, 2),
        ("1.json", b'{\n "title": "caf\xe9"}', "unreadable-file", 2, 15),
        ("1.json", "[" * 100_000, "limit-exceeded", 1, 1),
        ("1.yaml", "type: object\ntype: string\n", "duplicate-key", 2, 1),
        ("1.yaml", "type: object\nrequired: 3\n", "invalid-schema", 2, 1),
        ("1.yaml", "a: [\n", "invalid-yaml", 2, 1),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_located(tmp_path, name, content, rule, line, column):
    with pytest.raises(InputError) as caught:
        load(tmp_path, {name: content})
    assert [(f.rule, str(f.location)) for f in caught.value.findings] == [
        (rule, f"schema/p/{name}:{line}:{column}")
    ]


def test_all_faults_are_reported_at_once(tmp_path):
    with pytest.raises(InputError) as caught:
        load(tmp_path, {"1.json": "{", "2.json": defs(A=ref("X"), B=ref("Y"))})
    assert [f.rule for f in caught.value.findings] == [
        "invalid-json",
        "dangling-ref",
        "dangling-ref",
    ]


def test_how_a_file_is_saved_does_not_matter(tmp_path):
    schema = record("ü", ü=STRING | {"maxLength": 3, "minLength": 1}, z=INTEGER, b=INTEGER)
    text = json.dumps(schema, indent=2, sort_keys=True, ensure_ascii=False)
    yaml = (
        "type: object\nrequired: [ü]\nproperties:\n  z: &n {type: integer}\n  b: {<<: *n}\n"
        "  ü: {type: string, minLength: 1, maxLength: 3}\n"
    )
    saved = [{"1.json": schema}, {"1.json": "\ufeff" + text.replace("\n", "\r\n")}, {"1.yml": yaml}]
    first, *others = (load(tmp_path / str(n), f).schema.definitions for n, f in enumerate(saved))
    assert others == [first, first]


def test_yaml_keeps_dates_and_words_as_text(tmp_path):
    snapshot = load(
        tmp_path, {"2027-01-01.yaml": "api_version: 2027-01-01\nenum: [no, on, 2027-01-01]\n"}
    )
    assert all(accepts(snapshot, word) for word in ("no", "on", "2027-01-01"))


@pytest.mark.parametrize("address", ["money.json", "refs/money.json", "https://example.com/money"])
def test_references_to_local_files(tmp_path, address):
    money = {"$id": "https://example.com/money", **defs(Cents={"$anchor": "cents", **INTEGER})}
    fields = record(
        a={"$ref": f"{address}#/$defs/Cents"}, b={"$ref": "https://example.com/money#cents"}
    )
    snapshot = load(tmp_path, {"1.json": fields, "refs/money.json": money})
    assert [accepts(snapshot, v) for v in ({"a": 1, "b": 2}, {"a": ""}, {"b": ""})] == [
        True,
        False,
        False,
    ]


def test_openapi_30(tmp_path):
    pet = {"$ref": "#/components/schemas/Pet"}
    schemas = {
        "Pet": record(age=INTEGER | {"nullable": True, "minimum": 0, "exclusiveMinimum": True}),
        "Home": record(pet={"allOf": [pet], "nullable": True}, other=pet),
    }
    snapshot = load(tmp_path, {"1.json": {"openapi": "3.0.3", "components": {"schemas": schemas}}})
    values = [{"pet": None}, {"pet": {"age": None}}, {"other": None}, {"pet": {"age": 0}}]
    assert [accepts(snapshot, value, "Home") for value in values] == [True, True, False, False]


def test_a_file_with_no_draft_keeps_its_dependencies(tmp_path):
    assert not accepts(load(tmp_path, {"1.json": {"dependencies": {"a": ["b"]}}}), {"a": 1})


def test_likely_mistakes_are_warnings(tmp_path):
    fields = record(
        a=STRING | {"constant": "a"},
        b={"type": "array", "prefixItems": [STRING]},
        c={"$ref": "#/definitions/N", "default": 1},
        d=STRING | {"default": None},
    )
    snapshot = load(
        tmp_path,
        {"1.json": DRAFT7 | fields | {"definitions": {"N": INTEGER, "Lost": record(a=STRING)}}},
    )
    assert [warning.rule for warning in snapshot.warnings] == [
        "ignored-keyword",
        "ignored-keyword",
        "default-beside-ref",
        "invalid-default",
        "unreached-definition",
    ]


@pytest.mark.parametrize(
    "field",
    [
        INTEGER | {"default": 10**30},
        NUMBER | {"default": 2**53 + 1},
        list_of(STRING | {"format": "date-time"}, default=["2016-12-31T23:59:60Z"]),
    ],
)
def test_a_default_that_a_binding_cannot_hold_is_none(tmp_path, field):
    snapshot = load(tmp_path, {"1.json": record(a=field)})
    assert snapshot.declared["#"].body.fields[0].default is None
    assert ["out of range" in warning.message for warning in snapshot.warnings] == [True]


def test_a_slip_in_an_unread_annotation_is_no_fault(tmp_path):
    assert accepts(load(tmp_path, {"1.json": STRING | {"examples": "a", "$comment": 1}}), "a")
    with pytest.raises(InputError):
        load(tmp_path, {"1.json": record(examples=1)})


def test_accepted_warnings_are_not_repeated(tmp_path):
    files = {
        "schema/p/1.json": record(a=STRING | {"constant": "a", "default": 1}),
        "schema/p/protocol.toml": 'accepted_warnings = ["ignored-keyword"]',
    }
    assert [w.rule for w in Project(write(tmp_path, files)).warnings()] == ["invalid-default"]


def test_identical_records_share_their_tag(tmp_path):
    stop = record("type", type={"const": "stop"})
    snapshot = load(tmp_path, {"1.json": defs(Stop=stop, Halt=stop)})
    assert snapshot.messages == {"stop": "Halt"}


def test_a_lone_constant_beside_a_document_is_no_message(tmp_path):
    lone = defs(A=record("type", type={"const": "a"}))
    assert load(tmp_path / "bare", {"1.json": lone}).messages == {"a": "A"}
    assert load(tmp_path / "rooted", {"1.json": lone | record(b=STRING)}).messages == {}


def test_corrections(tmp_path):
    settings = """[corrections]
"A.n" = { type = "integer" }
"A.s" = { nullable = true, required = true }
"""
    snapshot = load(
        tmp_path,
        {"1.json": defs(A=record(n=NUMBER | {"default": 1}, s=STRING)), "protocol.toml": settings},
    )
    body = snapshot.declared["A"].body
    assert isinstance(body, Record)
    assert [(f.key, f.type, f.required) for f in body.fields] == [
        ("s", Nullable(String()), True),
        ("n", Integer(), False),
    ]
    assert body.fields[1].default.data == 1


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("null_as_absnt = true", "Did you mean 'null_as_absent'?"),
        ('tag = "kind"', "no type has a constant 'kind'"),
        ('groups.out = ["B"]', "'B' is not a message"),
        ('corrections."A.gone" = { nullable = true }', "A.gone is not a field"),
        ('field_tables.A.exclude = ["has_*"]', "'has_*' matches no field"),
    ],
)
def test_stale_protocol_settings(tmp_path, settings, words):
    with pytest.raises(InputError) as caught:
        load(
            tmp_path,
            {"1.json": defs(A=record(a=list_of(STRING))), "protocol.toml": f"\n{settings}"},
        )
    (finding,) = caught.value.findings
    assert (finding.location.line, words in str(finding)) == (2, True)
