import json
import subprocess

import pytest
from schemaloom.convert.containment import not_accepted
from schemaloom.convert.diff import compare
from schemaloom.project.project import Project

from tests.convert.laws import report, snapshot
from tests.projects import schemaloom, write
from tests.shorthand import (
    INTEGER,
    NULL,
    NUMBER,
    STRING,
    any_of,
    defs,
    enum,
    list_of,
    map_of,
    one_of,
    record,
    ref,
)
from tests.toolchains import ROOT, corpus, require

DRAFT4 = {"$schema": "http://json-schema.org/draft-04/schema#"}


def changes(old, new, rules=""):
    return {c.id: (c.up.outcome, c.down.outcome) for c in report(old, new, rules).changes}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (any_of(STRING, NULL), {"type": ["null", "string"], "description": "words"}),
        (record("a", "b", a=STRING, b=INTEGER), record("b", "a", b=INTEGER, a=STRING)),
        (record(), {"type": "object", "additionalProperties": True}),
        (enum("a", "b"), one_of({"const": "b"}, {"const": "a"})),
        (INTEGER | {"minimum": 1}, INTEGER | {"exclusiveMinimum": 0}),
        (record(a=STRING, b=STRING), {"allOf": [record(a=STRING), record(b=STRING)]}),
        (
            any_of(record("a", a=STRING), record("b", b=STRING)),
            any_of(record("b", b=STRING), record("a", a=STRING)),
        ),
        (ref("Named"), record(n=list_of(ref("Named")))),
        ({"not": ref("Named")}, {"not": record(n=list_of(ref("Named")))}),
    ],
)
def test_respelling_is_no_change(old, new):
    shared = defs(Named=record(n=list_of(ref("Named"))))
    step = report(record(x=old) | shared, record(x=new) | shared)
    assert step.changes == ()
    assert step.up.functions == step.down.functions == ()


def test_another_draft_is_no_change():
    old = {
        "type": "array",
        "items": [NUMBER | {"minimum": 0, "exclusiveMinimum": True}],
        "additionalItems": False,
    }
    new = {"type": "array", "prefixItems": [NUMBER | {"exclusiveMinimum": 0}], "items": False}
    assert changes(old | DRAFT4, new) == {}


def test_changes_are_found_through_every_container():
    def around(inner):
        pair = {"type": "array", "prefixItems": [inner]}
        return record(
            list=list_of(inner), map=map_of(inner), pair=pair, union=any_of(inner, INTEGER)
        )

    assert changes(around(record(a=STRING)), around(record("a", a=STRING))) == dict.fromkeys(
        [
            "#.list[].a(required)",
            "#.map{}.a(required)",
            "#.pair[0].a(required)",
            "#.union(a).a(required)",
        ],
        ("refused", "carried"),
    )


@pytest.mark.parametrize("doubles", [NUMBER, {}])
def test_rounding_a_decimal_needs_a_rule_but_rejects_nothing(doubles):
    old, new = record(n=NUMBER | {"format": "decimal"}), record(n=doubles)
    assert changes(old, new)["#.n(format)"] == ("refused", "carried")
    assert changes(new, old)["#.n(format)"] == ("carried", "refused")
    assert changes(old, new, '"#.n" = { drop = true }')["#.n(format)"] == ("decided", "carried")
    assert not_accepted(snapshot(old), snapshot(new)) == []


def test_only_types_that_reach_a_change_are_visited():
    def version(**more):
        return record(a=ref("A"), b=ref("B")) | defs(
            A=record(closed=True, **more), B=record(b=ref("B"))
        )

    assert [f.id for f in report(version(), version(n=INTEGER)).down.functions] == ["#", "A"]


def test_a_likely_rename_is_suggested_and_not_assumed():
    step = report(record(name=STRING, age=INTEGER), record(full_name=STRING, age=INTEGER))
    assert [(c.id, c.rename_of, c.undecided) for c in step.changes] == [
        ("#.full_name", "name", True),
        ("#.name", None, True),
    ]
    assert '"#.full_name" = { renamed_from = "name" }' in step.undecided()[0].fix


INT32, INT64 = (INTEGER | {"format": name} for name in ("int32", "int64"))


@pytest.mark.parametrize(
    ("narrow", "wide"),
    [
        (INT32, INT64),
        (INT64, NUMBER | {"format": "double"}),
        (NUMBER | {"format": "float"}, NUMBER | {"format": "double"}),
        (list_of(INT32), any_of(list_of(INT64), NULL)),
        (map_of(enum("a")), map_of(STRING)),
        (record("a", closed=True, a=INT32), map_of(INT64)),
        (STRING | {"format": "date"}, STRING),
        (STRING, {}),
    ],
)
def test_containment(narrow, wide):
    narrow, wide = (snapshot(schema).for_converters for schema in (narrow, wide))
    assert not_accepted(narrow, wide) == []
    assert not_accepted(wide, narrow) != []


def test_command_on_files(tmp_path):
    write(tmp_path, {"stub.json": INT64, "handler.json": INT32})
    done = schemaloom(tmp_path, "diff", "stub.json", "handler.json", "--format", "json")
    (step,) = json.loads(done.stdout)["steps"]
    assert (done.returncode, step["new_accepts_old"], step["old_accepts_new"]) == (1, False, True)
    done = schemaloom(tmp_path, "diff", "handler.json", "stub.json")
    assert done.returncode == 0
    assert "stub.json accepts everything that handler.json accepts." in done.stdout


def test_command_on_versions_writes_rules(tmp_path):
    rules = '["#.a"]\ndrop = true\n'
    new = record(**{"a": STRING, "<b>|": STRING})
    write(
        tmp_path,
        {"schema/p/1.json": record(), "schema/p/2.json": new, "schema/p/rules/2.toml": rules},
    )
    done = schemaloom(tmp_path, "diff", "1", "2", "--format", "markdown")
    assert done.returncode == 1
    assert (
        "| `#.<b>\\|` is new | carried (refused if it is sent undeclared) | refused (no rule) |"
        in done.stdout
    )
    assert schemaloom(tmp_path, "diff", "p@1", "2", "--write-rules").returncode == 0
    assert (tmp_path / "schema/p/rules/2.toml").read_text().endswith(rules)
    assert Project(tmp_path).undecided() == []
    done = schemaloom(tmp_path, "diff", "1", "7")
    assert (done.returncode, "p: 1, 2" in done.stderr) == (2, True)


def test_command_on_revisions(tmp_path):
    require("git")
    write(tmp_path, {"schema/p/1.json": record(a=STRING)})
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "first"]):
        subprocess.run(["git", *arguments], cwd=tmp_path, check=True, capture_output=True)
    write(tmp_path, {"schema/p/1.json": record(a=STRING, b=STRING)})
    for operands in (["HEAD", "."], ["HEAD:schema/p/1.json", "schema/p/1.json"]):
        done = schemaloom(tmp_path, "diff", *operands, "--format", "json")
        assert [c["id"] for c in json.loads(done.stdout)["steps"][0]["changes"]] == ["#.b"]


def real(version):
    return snapshot(json.loads(corpus(f"airflow/supervisor/{version}.json").read_bytes()), version)


def test_the_real_supervisor_release():
    found = compare(real("2026-06-16"), real("2026-10-30")).changes
    assert sum(change.kind == "field-added" for change in found) == 28
    assert [c.id for c in found if c.kind not in ("field-added", "type-added")] == [
        "DagRunAssetReference.start_date(null)"
    ]


@pytest.mark.parametrize("version", ["2026-06-16", "2026-10-30", "2026-12-01"])
def test_bundled_releases_equal_the_real_ones(version):
    bundled = snapshot(json.loads((ROOT / f"schema/supervisor/{version}.json").read_bytes()))
    assert {change.kind for change in compare(bundled, real(version)).changes} == {"type-added"}
