"""Where ids and names come from, and that additions leave them alone."""

from schemaloom.ir.types import Union
from schemaloom.project.project import Project
from schemaloom.targets.naming import Claim, assign, camel, definition_claim, pascal, snake

from tests.convert.laws import snapshot
from tests.projects import write
from tests.shorthand import INTEGER, STRING, any_of, defs, enum, list_of, one_of, record, ref, tag


def test_cases():
    assert [snake(t) for t in ("TIRunContext", "GetXCom", "SentFDs", "!=")] == [
        "ti_run_context",
        "get_xcom",
        "sent_fds",
        "not_equal",
    ]
    assert [pascal(t, {"ID"}) for t in ("task_ids", "BIN_CODE", "HITLUser")] == [
        "TaskIDs",
        "BinCode",
        "HITLUser",
    ]
    assert [camel(t) for t in ("URL", "map_index", "")] == ["url", "mapIndex", "empty"]


def test_inline_types_are_named_after_where_they_were_written():
    base = record(state=enum("a", "b"), rows=list_of(record(n=INTEGER)))
    heir = {"allOf": [ref("Base"), record(shape=one_of(record("k", k={"const": "dot"}), STRING))]}
    assert list(snapshot(defs(Base=base, AHeir=heir)).schema.definitions) == [
        "#",
        "AHeir",
        "AHeir.shape",
        "AHeir.shape(dot)",
        "Base",
        "Base.rows[]",
        "Base.state",
    ]


def test_the_older_field_keeps_a_contested_name(tmp_path):
    old, new = record(binCode=STRING), record(binCode=STRING, bin_code=STRING, BinCode=STRING)
    project = Project(write(tmp_path, {"schema/p/1.json": old, "schema/p/2.json": new}))
    claims = [Claim(f"#.{key}", key, pascal) for key in new["properties"]]
    names = assign(claims, first_version=project.protocol("p").binding("2").first_version)
    assert names["#.binCode"] == "BinCode"
    assert len(set(names.values())) == 3
    assert names == assign(
        claims[::-1], first_version=project.protocol("p").binding("2").first_version
    )


def test_a_name_that_no_earlier_version_decides_goes_to_neither():
    claims = [Claim(key, key, pascal) for key in ("userId", "user_id", "UserId", "name")]
    ages = {"userId": 0, "user_id": 0, "name": 0, "UserId": 1}
    assert assign(claims, first_version=ages.get) == {
        "userId": "UserIdCamel",
        "user_id": "UserUnderscoreId",
        "UserId": "UserIdPascal",
        "name": "Name",
    }


def test_the_tag_of_messages_is_found():
    lowered = snapshot(
        defs(
            A=record(op=tag("a"), v=tag("1"), part=ref("P")),
            B=record(op=tag("b"), v=tag("1")),
            P=record(kind=tag("p")),
        )
    )
    assert (lowered.tag, lowered.messages) == ("op", {"a": "A", "b": "B"})


def test_only_overlapping_branches_get_guards():
    overlapping = any_of(STRING, record(a=STRING), record("b", b=STRING))
    body = snapshot(overlapping).declared["#"].body
    assert isinstance(body, Union)
    assert [(b.label, b.guard is not None) for b in body.branches] == [
        ("b", True),
        ("string", False),
        ("object", False),
    ]


def published(root, *versions, refs=None):
    """The name of each definition in the newest version's binding, by id, and the binding."""
    files = {f"schema/p/{at}.json": schema for at, schema in enumerate(versions, 1)}
    files |= {f"schema/p/refs/{name}": schema for name, schema in (refs or {}).items()}
    binding = Project(write(root, files)).protocol("p").binding(str(len(versions)))
    claims = [definition_claim(definition, pascal) for definition in binding.definitions]
    return assign(claims, first_version=binding.first_version), binding


def test_titles_and_keys_in_other_files_are_names(tmp_path):
    def titled(title):
        return record(n=INTEGER) | {"title": title}

    order = record(
        a=titled("Postal address"),
        b=titled("Person"),
        c=titled("Person"),
        line_item=titled("Line Item"),
        d={"$ref": "money_facet.json#/$defs/MoneyFacet"},
    )
    refs = {"money_facet.json": defs(MoneyFacet=record(unit=enum("a", "b")))}
    assert sorted(published(tmp_path, defs(Order=order), refs=refs)[0].values()) == [
        *("MoneyFacet", "MoneyFacetUnit", "Order", "OrderB", "OrderC"),
        *("OrderLineItem", "PostalAddress"),
    ]


def test_branches_with_one_label_are_named_by_what_differs(tmp_path):
    branches = [record("v", key, v={"const": "form"}) for key in ("session", "request")]
    names, _ = published(tmp_path, defs(Ask=any_of(*branches)))
    assert sorted(names.values()) == ["Ask", "AskForm", "AskFormRequest"]


def test_a_definition_keeps_its_name_before_an_older_inline_type(tmp_path):
    old = defs(Order=record(state=enum("a", "b")))
    names, _ = published(tmp_path, old, defs(OrderState=record(n=INTEGER), **old["$defs"]))
    assert (names["OrderState"], names["Order.state"]) == ("OrderState", "OrderStateInline")


def test_equal_inline_unions_are_one_type(tmp_path):
    def unions(folder, *versions):
        names, binding = published(tmp_path / folder, *versions)
        return [names[d.id] for d in binding.definitions if isinstance(d.body, Union)]

    either = any_of(STRING, INTEGER)
    one, three = defs(T=record(z=either)), defs(T=record(a=either, b=either, z=either))
    assert unions("together", three) == ["StringOrInteger"]
    assert unions("later", one, three) == ["TZ"]
