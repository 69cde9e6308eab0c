"""The corrections that type a payload, and `open`."""

import pytest
from schemaloom.base.findings import InputError
from schemaloom.ir.values import Value

from tests.lower.reading import lowered, read_as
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

FREE = {"type": "object"}
TASK = record("id", id=STRING)
BY = '[corrections."T.params"]\nby = "method"\ncases = { run = "Task", stop = "Stop" }'


@pytest.mark.parametrize(
    ("field", "place", "around", "pointer"),
    [
        (FREE, "", lambda v: v, ""),
        (any_of(FREE, NULL), "", lambda v: v, ""),
        (list_of(record(body={})), "[].body", lambda v: [{"body": v}], "/0/body"),
        (map_of(list_of(FREE)), "{}[]", lambda v: {"k": [v]}, "/k/0"),
        ({"type": "array"}, "[].body", lambda v: [{"body": v}], "/0/body"),
        (ref("Box"), ".body", lambda v: {"body": v}, "/body"),
    ],
)
def test_ref_types_a_place(tmp_path, field, place, around, pointer):
    schema = defs(T=record(x=field), Task=TASK, Box=record(body=FREE))
    snapshot = lowered(tmp_path, schema, f'corrections."T.x{place}".ref = "Task"')
    assert read_as(snapshot, "T", {"x": around({"id": "a"})}) == "T"
    assert read_as(snapshot, "T", {"x": around({"id": 1})}) == f"/x{pointer}/id"
    assert read_as(snapshot, "T", {"x": None}) == ("T" if "anyOf" in field else "/x")
    assert read_as(snapshot, "Box", {"body": {"id": 1}}) == "Box"
    assert "Task" in snapshot.schema.closure(["T"])


def test_default(tmp_path):
    schema = defs(T=record(hooks=ref("Hooks")), Hooks=list_of(STRING))
    snapshot = lowered(tmp_path, schema, 'corrections."T.hooks".default = []')
    assert snapshot.declared["T"].body.fields[0].default == Value.of([])


def request(method, *required, **more):
    params = any_of(ref("Task"), ref("Stop"))
    owner = record(*required, closed=True, method=method, params=params, **more)
    return defs(T=owner, Task=TASK, Stop=record("id", id=STRING, now=INTEGER))


def test_by_makes_a_tagged_union(tmp_path):
    snapshot = lowered(tmp_path, request(STRING, n=INTEGER), BY)
    late = {"id": "a", "now": "x"}
    values = [
        {"method": "run", "params": late},
        {"method": "stop", "params": late},
        {"method": "ping", "params": late},
        {"method": "ping", "params": {}},
        {"method": 1},
        {"method": "run", "n": "x"},
        {},
    ]
    assert [read_as(snapshot, "T", value) for value in values] == [
        *("T(run)", "/params/now", "T(other)", "/params", "/method", "/n", "T(other)")
    ]
    union = snapshot.declared["T"].body
    assert (union.tag, union.fallback.label) == ("method", "other")
    run = snapshot.for_converters.schema.definitions["T(run)"]
    assert {f.key: f.inherited_from for f in run.body.fields}["n"] == ("T",)


@pytest.mark.parametrize(
    ("methods", "labels"),
    [(["run", "stop"], ["run", "stop"]), (["run", "a", "b"], ["run", "other"])],
)
def test_by_has_only_the_branches_that_an_enum_allows(tmp_path, methods, labels):
    union = lowered(tmp_path, request(enum(*methods), "method"), BY).declared["T"].body
    assert ([b.label for b in union.branches], union.fallback) == (labels, None)


def test_by_an_integer(tmp_path):
    settings = BY.replace("run =", "1 =").replace("stop =", "2 =")
    snapshot = lowered(tmp_path, request(INTEGER, "method"), settings)
    assert [read_as(snapshot, "T", {"method": n}) for n in (2, 3)] == ["T(2)", "T(other)"]


def test_a_message_stays_one_under_by(tmp_path):
    snapshot = lowered(tmp_path, request(STRING, "method", type=tag("call")), BY)
    assert snapshot.messages == {"call": "T"}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ('corrections."T.params".ref = "Tsak"', "Did you mean 'Task'?"),
        ('corrections."T.parms".ref = "Task"', "T.parms is not a field"),
        ('corrections."T.method[]".ref = "Task"', "is not a field"),
        ('corrections."T.params".by = "method"', "cases"),
        (BY.replace('"method"', '"metod"'), "Did you mean 'method'?"),
        ('open = ["Task"]', "not an enum or a tagged union"),
    ],
)
def test_mistakes(tmp_path, settings, words):
    with pytest.raises(InputError, match=words):
        lowered(tmp_path, request(STRING), settings)


@pytest.mark.parametrize("count", [1, 2])
def test_open(tmp_path, count):
    shapes = {name: record("kind", "n", kind={"const": name}) for name in ("a", "b")[:count]}
    schema = defs(State=enum(*shapes), Shape=one_of(*map(ref, shapes)), **shapes)
    snapshot = lowered(tmp_path, schema, 'open = ["State", "Shape"]')
    assert [read_as(snapshot, "State", value) for value in ("z", 1)] == ["State", ""]
    values = [{"kind": "z", "x": 1}, {"kind": "a"}, {"kind": 1}, {}]
    assert [read_as(snapshot, "Shape", v) for v in values] == [
        "Shape(unknown)",
        "/n",
        "/kind",
        "/kind",
    ]


def test_one_field_may_choose_the_types_of_several(tmp_path):
    settings = BY + '\n[corrections."T.result"]\nby = "method"\ncases = { other = "Task" }'
    snapshot = lowered(tmp_path, request(STRING, result={}), settings)
    labels = [branch.label for branch in snapshot.declared["T"].body.branches]
    assert labels == ["other", "run", "stop", "any other"]
    values = [{"method": method, "result": {}} for method in ("run", "other")]
    assert [read_as(snapshot, "T", value) for value in values] == ["T(run)", "/result/id"]


def test_an_open_union_leaves_a_known_tag_to_the_branch_beside_it(tmp_path):
    shapes = {name: record("kind", kind={"const": name}) for name in "abc"}
    schema = defs(Shape=one_of(ref("a"), ref("b")), T=one_of(ref("Shape"), ref("c")), **shapes)
    snapshot = lowered(tmp_path, schema, 'open = ["Shape"]')
    assert [read_as(snapshot, "T", {"kind": kind}) for kind in "acz"] == [
        "a",
        "c",
        "Shape(unknown)",
    ]
