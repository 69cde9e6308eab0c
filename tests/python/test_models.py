"""The models, used as an SDK's own code uses them."""

import copy
import json
import pickle
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal

import msgpack
import pytest
from pydantic import BaseModel, TypeAdapter, ValidationError

WHERE = {"key": "k", "dag_id": "d", "run_id": "r", "task_id": "t"}


@pytest.fixture
def wire(load):
    return load("supervisor.models")


@pytest.fixture
def shapes(load):
    return load("shapes.models")


def written(model):
    assert json.loads(model.model_dump_json()) == model.model_dump()
    return model.model_dump()


def test_only_what_was_set_is_written_with_the_tag(wire, load):
    tagged = {"type": load("supervisor.tags").GET_XCOM_TYPE, **WHERE}
    assert written(wire.GetXCom(**WHERE)) == tagged
    assert written(wire.GetXCom.model_validate(WHERE)) == tagged
    assert written(wire.GetXCom(**WHERE, map_index=0)) == tagged | {"map_index": 0}
    assert written(wire.GetXCom(**WHERE, map_index=None)) == tagged | {"map_index": None}
    done = wire.SucceedTask(end_date=datetime(2027, 1, 2, tzinfo=UTC), task_outlets=[])
    assert written(done) == {
        "state": "success",
        "type": "SucceedTask",
        "end_date": "2027-01-02T00:00:00Z",
        "task_outlets": [],
    }


def test_nested_models_keep_presence(wire):
    param = wire.TaskHandlerParam(name=None)
    named = wire.TaskHandlerDeclarationBinding.NAMED
    handler = wire.TaskHandlerDeclaration(task_id="t", binding=named, params=[param])
    reply = wire.TaskHandlerParsingResult(fileloc="f", task_handlers={"d": [handler], "e": []})
    assert written(reply)["task_handlers"] == {
        "d": [{"task_id": "t", "binding": "named", "params": [{"name": None}]}],
        "e": [],
    }
    assert wire.TaskHandlerParsingResult.model_validate(written(reply)) == reply


def test_assignment_sets_checks_and_unsets(shapes):
    layout = shapes.Layout()
    assert (layout.size, layout.model_fields_set) == (2, set())
    layout.size, layout.note, layout.row_key = 2, None, "a"
    assert written(layout) == {"size": 2, "note": None, "rowKey": "a"}
    with pytest.raises(ValidationError):
        layout.size = "3"
    layout.row_key = None
    del layout.size
    assert written(layout) == {"note": None}
    assert written(layout.model_copy(update={"size": 0})) == {"note": None, "size": 0}


def test_a_default_is_written_only_once_it_is_changed_in_place(shapes):
    layout = shapes.Layout.model_validate({})
    assert (layout.panes, layout.margin.top_px, layout.since.year) == ([], 4, 2020)
    assert written(layout) == {}
    assert layout == shapes.Layout()
    layout.panes.append(shapes.Box())
    layout.margin.top_px = 5
    assert written(layout) == {"margin": {"top-px": 5}, "panes": [{}]}
    assert (shapes.Layout().panes, shapes.Layout().margin.top_px) == ([], 4)


@pytest.mark.parametrize("more", [{}, {"size": 3.0}], ids=["fast path", "exact path"])
def test_a_key_that_looks_like_a_field_stays_undeclared(shapes, more):
    tree = {"row_key": 7, **more}
    layouts = (
        shapes.Layout.model_validate(tree),
        shapes.Layout.model_validate_json(json.dumps(tree)),
    )
    for layout in layouts:
        assert (layout.row_key, layout.model_extra) == (None, {"row_key": 7})
        assert written(layout) == tree
        layout.note = "n"
        assert written(layout) == tree | {"note": "n"}


def test_an_undeclared_field_never_takes_a_declared_key(shapes):
    layout = shapes.Layout(row_key="a")
    assert shapes.Layout(rowKey="a") == layout
    with pytest.raises(ValueError, match="row_key"):
        shapes.Layout(row_key="a", rowKey="b")
    with pytest.raises(ValueError, match="row_key"):
        layout.rowKey = "b"
    with pytest.raises(ValueError, match="row_key"):
        layout.model_extra["rowKey"] = "b"
    layout.model_extra["other"] = 1
    assert written(layout) == {"rowKey": "a", "other": 1}


def test_errors_name_the_place_and_never_the_value(wire, load):
    message = {"type": "GetXCom", **WHERE, "map_index": "hunter2"}
    with pytest.raises(ValidationError) as native:
        wire.GetXCom.model_validate(message)
    with pytest.raises(load("supervisor").DecodeError) as typed:
        load("supervisor.codec").decode_message(message)
    assert (typed.value.kind, typed.value.path) == ("invalid", "/map_index")
    assert [(e["type"], e["loc"]) for e in native.value.errors()] == [("int_type", ("map_index",))]
    assert "hunter2" not in f"{native.value} {native.value.json()} {typed.value!r}"


def test_a_group_takes_only_its_own_messages(wire, load):
    codec, message = load("supervisor.codec"), {"type": "GetVariable", "key": "k"}
    assert codec.decode(wire.ToSupervisorMessage, message) == wire.GetVariable(key="k")
    for tag in ("GetVariable", [], None):
        with pytest.raises(load("supervisor").DecodeError, match="/type.*StartupDetails"):
            codec.decode(wire.ToRuntimeMessage, message | {"type": tag})


def test_models_keep_the_contract_inside_other_pydantic_types(wire):
    class Frame(BaseModel):
        body: wire.Message
        last: wire.GetXCom

    tree = {"body": {"type": "GetVariable", "key": "k"}, "last": {"type": "GetXCom", **WHERE}}
    assert Frame.model_validate(tree).model_dump(exclude_unset=True) == tree
    with pytest.raises(ValidationError, match="type"):
        TypeAdapter(wire.Message).validate_python({"key": "k"})


@pytest.mark.parametrize("field", ["at", "either"])
@pytest.mark.parametrize("text", ["2027-01-02T03:04:05.123456789+05:30", "0001-01-02T03:04:05.1Z"])
def test_a_date_time_keeps_its_nanoseconds_and_offset(shapes, field, text):
    layout = shapes.Layout.model_validate({field: text})
    assert isinstance(getattr(layout, field), datetime)
    rebuilt = shapes.Layout(**{field: getattr(layout, field)})
    for each in (layout, rebuilt, copy.deepcopy(layout), pickle.loads(pickle.dumps(layout))):
        assert written(each) == {field: text}


def test_a_date_time_needs_an_offset(shapes):
    with pytest.raises(ValidationError, match="offset"):
        shapes.Layout(at=datetime(2027, 1, 2))
    local = datetime(2027, 1, 2, tzinfo=timezone(timedelta(hours=-3)))
    assert written(shapes.Layout(at=local)) == {"at": "2027-01-02T00:00:00-03:00"}
    assert shapes.Layout(at=local).model_dump(mode="python") == {"at": local}


def test_messagepack(shapes, load):
    packing, stamp = load("shapes.msgpack"), msgpack.Timestamp(1, 5)
    data = msgpack.packb({"at": stamp, "free": [stamp, 2**64 - 1], "size": 0})
    kept = packing.decode_msgpack(shapes.Layout, msgpack.packb({"times": [stamp]}))
    layout = packing.decode_msgpack(shapes.Layout, data)
    text = "1970-01-01T00:00:01.000000005Z"
    assert written(kept) == {"times": [text]}
    out = msgpack.unpackb(packing.encode_msgpack(layout))
    assert out == {"at": text, "free": [text, 2**64 - 1], "size": 0}


@pytest.mark.parametrize("value", [b"", {1: 2}, [float("nan")], "\ud800", {"a": {"b"}}])
def test_what_json_lacks_is_invalid(shapes, load, value):
    for key in ("free", "rowKey", "undeclared"):
        with pytest.raises(load("shapes").DecodeError, match=f"^/{key}") as error:
            load("shapes.codec").decode(shapes.Layout, {key: value})
        assert error.value.kind == "invalid"


def test_durations(load):
    codec = load("supervisor.codec")
    spans = {"P400DT90.5S": timedelta(400, 90.5), "-PT90S": timedelta(seconds=-90)}
    for text, span in spans.items():
        assert (codec.parse_duration(text), codec.format_duration(span)) == (span, text)
    for text in ("P1Y", "P1M", "P", "PT", "P1DT", "P99999999999D"):
        with pytest.raises(load("supervisor").DecodeError):
            codec.parse_duration(text)


def test_site_defaults_fill_only_what_is_unset(load):
    operator, resolve = load("dag.models").Operator, load("dag.codec").resolve
    site = {"retries": 3, "queue": "celery_q"}
    unset = resolve(operator(task_id="a"), site)
    assert (unset.retries, unset.queue, written(unset)["pool"]) == (3, "celery_q", "default_pool")
    chosen = operator(task_id="a", retries=0, queue="default")
    assert written(chosen) == {"task_id": "a", "retries": 0, "queue": "default"}
    assert (resolve(chosen, site).retries, resolve(chosen, site).queue) == (0, "default")


def test_field_tables(load):
    tables = load("dag.tables")
    rows = {row.key: row for row in tables.OPERATOR_FIELDS}
    assert rows["retries"] == ("retries", "retries", "int", 0, False)
    assert rows["task_id"] == ("task_id", "task_id", "str", tables.NO_DEFAULT, True)
    assert "_arg_bindings" not in rows


def test_an_open_enum_keeps_any_value_of_its_kind(accounts):
    known = accounts.Bill.model_validate({"state": "paid", "size": 2})
    assert (known.state, known.size) == (accounts.State.PAID, 2)
    assert (type(known.state), type(known.size)) == (accounts.State, accounts.Size)
    assert written(accounts.Bill(state="lost", size=7)) == {"state": "lost", "size": 7}
    for wrong in ({"state": 1}, {"size": "1"}, {"size": True}):
        with pytest.raises(ValidationError, match="1 validation error"):
            accounts.Bill.model_validate(wrong)


def test_an_open_union_keeps_an_unknown_branch(accounts, load):
    tree = {"shapes": [{"shapeKind": "disc"}, {"shapeKind": "star", "points": 5}]}
    bill = accounts.Bill.model_validate(tree)
    assert [type(shape) for shape in bill.shapes] == [accounts.Disc, accounts.ShapeUnknown]
    assert written(bill) == written(accounts.Bill(shapes=bill.shapes)) == tree
    with pytest.raises(load("accounts").DecodeError, match="^/shapes/0/side"):
        load("accounts.codec").decode(accounts.Bill, {"shapes": [{"shapeKind": "square"}]})
    with pytest.raises(ValidationError):
        accounts.ShapeUnknown(shape_kind="disc")


def test_a_decimal_is_exact_or_out_of_range(accounts, load):
    codec, error = load("accounts.codec"), load("accounts").DecodeError
    text = '{"parts":[0.10000000000000000001,1E+999,3],"ratio":0.1,"total":99999999999999.99}'
    bill = accounts.Bill.model_validate_json(text.replace(":0.1,", ":0.10000000000000000001,"))
    assert (bill.total, bill.ratio) == (Decimal("99999999999999.99"), 0.1)
    assert bill.model_dump_json() == codec.encode_json(bill).decode() == text
    for encode in (codec.encode, load("accounts.msgpack").encode_msgpack):
        with pytest.raises(error) as raised:
            encode(bill)
        assert raised.value.kind == "range"
    with pytest.raises(ValidationError, match="type=range"):
        TypeAdapter(accounts.Bill).validate_python(json.loads('{"total": 99999999999999.99}'))
    for total in ("0.1", "19.99"):
        assert written(accounts.Bill(total=Decimal(total))) == {"total": float(total)}
    for total in ('"1"', "0.09", "1.001", "1.0000000000000000001", "true"):
        with pytest.raises(error, match="^/total"):
            codec.decode_json(accounts.Bill, f'{{"total": {total}}}')


def test_a_subclass_converts_as_its_generated_class(wire, load):
    class Request(wire.GetVariable):
        pass

    codec = load("supervisor.codec")
    old = codec.encode_for(Request(key="k"), "2026-06-16").message
    assert codec.decode_from(Request, old, "2026-06-16").message == Request(key="k")
