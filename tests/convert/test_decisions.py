"""What `check` asks for, what it suggests, and what it leaves alone."""

import pytest
from schemaloom.base.findings import InputError
from schemaloom.convert.diff import compare, converter_of
from schemaloom.project.project import Project

from tests.conformance import applied
from tests.convert.laws import report, snapshot
from tests.projects import write
from tests.random_histories import PLACES
from tests.shorthand import (
    BOOLEAN,
    INTEGER,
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


def subjects(old, new, rules=""):
    return [decision.subject for decision in report(old, new, rules).decisions()]


def everywhere(own):
    return defs(A=own, **{name: schema for name, (schema, _, _) in PLACES.items()})


@pytest.mark.parametrize(
    ("new", "rule"),
    [
        (record("id", id=STRING, title=STRING), '"A.title" = { renamed_from = "name" }'),
        (record("id", id=STRING), '"A.name" = { drop = true }'),
        (record("id", id=STRING, name=list_of(STRING)), '"A.name" = { wrap = true }'),
        (record("id", id=STRING, name=STRING | {"default": "n"}), ""),
    ],
)
def test_one_rule_decides_a_change_wherever_its_type_applies(new, rule):
    old = everywhere(record("id", id=STRING, name=STRING))
    assert {subject.partition(".")[0] for subject in subjects(old, everywhere(new))} <= {"A"}
    assert subjects(old, everywhere(new), rule) == []


@pytest.mark.parametrize("name", ["applied", "conditioned", "combined", "owned", "split"])
def test_conditions_and_combinations_need_no_second_rule(tmp_path, name):
    assert Project(write(tmp_path, applied.FILES)).protocol(name).report("2").undecided() == []


def test_a_check_that_a_rule_can_break_is_a_decision():
    old, new = (record(a=STRING, **more) | {"minProperties": 1} for more in ({}, {"b": STRING}))
    assert subjects(old, new, '"#.b" = { refuse = "no" }') == []
    assert subjects(old, new, '"#.b" = { drop = true }') == ["#(minProperties)"]


def test_a_branch_that_starts_to_take_anothers_values_is_a_decision():
    def version(key):
        user, team = record(key, **{key: STRING}), record("id", id=STRING, org=STRING)
        return record(to=any_of(ref("User"), ref("Team"))) | defs(User=user, Team=team)

    rule = '"User.id" = { renamed_from = "user" }'
    assert subjects(version("user"), version("id"), rule) == ["#.to(overlap)"]


def test_a_type_that_was_renamed_with_no_rule_is_a_finding():
    old, new = (record(a=ref(name)) | defs(**{name: record(n=STRING)}) for name in ("Old", "New"))
    (finding,) = report(old, new).undecided()
    assert '"New" = { renamed_from = "Old" }' in finding.fix
    assert subjects(old, new, '"New" = { renamed_from = "Old" }') == []


def test_a_new_helper_type_needs_no_decision_of_its_own():
    assert subjects(record(), record(a=ref("A")) | defs(A=record(n=STRING))) == ["#.a"]


def messages(*names, **fields):
    own = {name: record("type", type=tag(name), **fields) for name in names}
    return defs(Any=one_of(*map(ref, names)), **own)


def test_a_new_message_is_one_decision_with_its_branch():
    old, new = messages("A", "B"), messages("A", "B", "C")
    assert subjects(old, new) == ["C"]
    assert subjects(old, new, '"C" = { refuse = "no" }') == []


def test_the_same_change_in_many_types_is_one_finding_that_lists_them():
    old, new = messages("A", "B", "C"), messages("A", "B", "C", trace=STRING)
    step = report(old, new)
    (finding,) = step.undecided()
    assert all(f"{name}.trace is new" in finding.fix for name in "ABC")
    assert '"*.trace" = { drop = true }' in finding.fix
    assert subjects(old, new, step.decisions()[0].refusal_line) == []
    assert subjects(old, new, '"A.*" = { drop = true }\n"B.trace" = { keep = true }') == ["C.trace"]


@pytest.mark.parametrize(
    ("rules", "rule"),
    [
        ('"*.trace" = { drop = true }\n"*.other" = { drop = true }', "unused-rule"),
        ('"*.trace" = { drop = true }\n"A.*" = { refuse = "no" }', "conflicting-rules"),
        ('"*.trace" = { drop = true }\n"*.size" = { scale = 10 }', "unused-rule"),
    ],
)
def test_a_wildcard_decides_only_changes_and_only_alone(rules, rule):
    with pytest.raises(InputError) as caught:
        report(
            messages("A", "B", size=INTEGER), messages("A", "B", size=INTEGER, trace=STRING), rules
        )
    assert rule in {finding.rule for finding in caught.value.findings}


def test_a_lone_wildcard_hides_no_change_inside_a_type():
    old = defs(State=enum("a", "b"), Holder=record(state=ref("State")))
    new = defs(**old["$defs"] | {"State": enum("a", "b", "c"), "Fresh": record(n=STRING)})
    assert subjects(old, new, '"*" = { refuse = "no" }') == ["State(c)"]


PAIRS = list_of(record("name", "value", name=STRING, value=INTEGER))


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ({"wait_s": INTEGER}, {"wait_ms": INTEGER}, '{ renamed_from = "wait_s", scale = 1000 }'),
        ({"waitMs": INTEGER}, {"waitSeconds": INTEGER}, '"waitMs", scale = 0.001 }'),
        ({"wait_mins": INTEGER}, {"wait_hours": INTEGER}, 'scale = "1/60" }'),
        ({"wait": INTEGER}, {"wait_ms": INTEGER}, "scale = <new divided by old> }"),
        ({"tag": STRING}, {"tags": list_of(STRING)}, '{ renamed_from = "tag", wrap = true }'),
        ({"a": STRING}, {"a": list_of(STRING)}, '"#.a" = { wrap = true }'),
        ({"a": INTEGER}, {"a": STRING}, '"#.a" = { cast = true }'),
        ({"a": INTEGER}, {"a": STRING | {"format": "date-time"}}, '{ cast = "seconds" }'),
        ({"a": map_of(INTEGER)}, {"a": PAIRS}, 'entries = { key = "name", value = "value" }'),
        ({"a": STRING}, {"a": record("id", id=STRING)}, '"#.a.id" = { moved_from = "#.a" }'),
    ],
)
def test_check_suggests_the_operation_that_fits(old, new, line):
    old, new = record(**old), record(**new)
    lines = [text for f in report(old, new).undecided() for text in f.fix.splitlines()]
    (offered,) = [text.partition("  #")[0] for text in lines if line in text]
    assert not any("renamed_from" in text and line not in text for text in lines)
    if "<" not in offered:
        assert subjects(old, new, offered) == []


def directed(tmp_path, directions):
    def version(**more):
        shared = {"Note": record(**more), "Only": record(**more)}
        own = {"type": tag("Ask"), "note": ref("Note"), "only": ref("Only")}
        reply = record(type=tag("Reply"), note=ref("Note"), **more)
        return defs(Ask=record(**own, **more), Reply=reply, **shared)

    settings = f'[groups]\nasks = ["Ask"]\nreplies = ["Reply"]\n[directions]\n{directions}'
    files = {"1.json": version(), "2.json": version(new=BOOLEAN), "protocol.toml": settings}
    project = Project(write(tmp_path, {f"schema/p/{name}": files[name] for name in files}))
    project.verify()
    return project.protocol("p").report("2")


def test_a_direction_that_never_runs_needs_no_rule_and_stays_refused(tmp_path):
    step = directed(tmp_path, 'asks = "up"')
    assert [c.id for c in step.changes if c.undecided] == ["Note.new", "Reply.new"]
    assert {change.down.outcome for change in step.changes} == {"refused"}


def test_a_direction_needs_its_group(tmp_path):
    with pytest.raises(InputError, match="Did you mean 'asks'"):
        directed(tmp_path, 'ask = "up"')


def test_a_rule_that_no_message_reaches_is_a_warning():
    def version(**more):
        return record(body={}, held=ref("Held")) | defs(Task=record(**more), Held=record(**more))

    rules = '"Task.n" = { drop = true }\n"Held.n" = { drop = true }'
    (warning,) = report(version(a=STRING), version(a=STRING, n=STRING), rules).warnings
    assert (warning.rule, warning.severity, warning.location.line) == (
        "unreached-rule",
        "warning",
        1,
    )


@pytest.mark.parametrize(
    ("root", "is_real"), [({}, False), ({"type": "object"}, False), (record(a=STRING), True)]
)
def test_only_a_real_root_can_be_converted(root, is_real):
    versions = [snapshot(root | messages("A", "B"), version) for version in "12"]
    converter = converter_of(versions, [compare(*versions)])
    assert any(lifetime.key == "#" for lifetime in converter.types) == is_real


def test_a_place_does_not_enclose_one_whose_id_starts_alike():
    old, new = (record(item=record(), item_state=enum("a", "b", *more)) for more in ("", "c"))
    with pytest.raises(InputError, match="`drop #.item` never applies") as caught:
        report(old, new, '"#.item_state" = { drop = "#.item", refuse = "no" }')
    assert len(caught.value.findings) == 1


def test_a_default_that_holds_itself_and_changes_is_refused():
    old, new = (
        defs(Node=record(next=ref("Node") | {"default": {}}, on=BOOLEAN | {"default": on}))
        for on in (True, False)
    )
    assert subjects(old, new) == ["Node.next(default)"]
