"""examples/airflow against the real Airflow. One module, so that one worker builds it once."""

import json
import os
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

from tests.airflow.driver import drive
from tests.airflow.installation import running_airflow
from tests.airflow.sdks import DRAFT, EXAMPLE, MIDDLE, NEWEST, OLDEST, RELEASES, Sdks, copy_example
from tests.go import tools as go
from tests.kotlin import tools as kotlin
from tests.projects import replay, schemaloom, write
from tests.python import tools as python
from tests.toolchains import LANGUAGES, ROOT, require
from tests.typescript import tools as typescript

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Airflow runs only on POSIX")
each_language = pytest.mark.parametrize("language", LANGUAGES)

BUNDLED = ROOT / "schema" / "supervisor"
ROWS = [{"id": 2**53 + 1, "share": 0.25, "note": None, "tags": [], "name": "naïve ✓"}, 0, False]
HOST = "warehouse.invalid"
EVENTS = {"type": "GetAssetEventByAsset", "name": "orders", "uri": None}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    python.succeed(EXAMPLE, "fetch.py")
    project = copy_example(tmp_path_factory.mktemp("example") / "airflow")
    python.succeed(project.parent, project / "generate.py")
    return project


@pytest.fixture(scope="module")
def airflow(project, tmp_path_factory):
    with running_airflow(project, tmp_path_factory.mktemp("home")) as call:
        yield call
        assert set(call("addresses")) <= {"127.0.0.1", "::1"}


@pytest.fixture(scope="module")
def sdks(project, tmp_path_factory):
    return Sdks(tmp_path_factory.mktemp("pins"))


@pytest.fixture(scope="module")
def serialized(airflow):
    """The documents of the Dags `sales` and `varied`."""
    return airflow("serialized")


def same(left, right):
    """Equal as JSON, where `==` would take 0 for false."""
    return Draft202012Validator({"const": right}).is_valid(left)


def faults(snapshot, message, *, closed=False):
    """Where jsonschema rejects a message. `closed` also rejects undeclared fields."""
    definitions = json.loads(snapshot.read_bytes())["$defs"]
    for definition in definitions.values():
        if closed and "properties" in definition:
            definition["additionalProperties"] = False
    schema = {"$defs": definitions, "$ref": f"#/$defs/{message['type']}"}
    return sorted(error.json_path for error in Draft202012Validator(schema).iter_errors(message))


# The project


def test_check_passes_and_locates_each_warning_of_the_dag_schema(project):
    done = schemaloom(project, "check", "--format", "json")
    assert done.returncode == 0, done.stdout
    lines = (project / "schema" / "dag" / "3.4.1.json").read_text("utf-8").splitlines()
    found = [(f["rule"], lines[f["line"] - 1]) for f in json.loads(done.stdout)["findings"]]
    for rule, text, count in [
        ("ignored-keyword", '"constant"', 3),
        ("ignored-keyword", '"prefixItems"', 1),
        ("ignored-keyword", '"unevaluatedItems"', 1),
        ("default-beside-ref", '"retry_delay"', 1),
        ("default-beside-ref", '"template_fields_renderers"', 1),
        ("invalid-default", '"_is_mapped"', 1),
        ("invalid-default", '"_is_sensor"', 1),
        ("invalid-default", '"start_trigger_args"', 1),
        ("unreached-definition", '"operator"', 0),
    ]:
        assert sum(rule == name and text in line for name, line in found) == count, text


@pytest.mark.usefixtures("project")
def test_a_stale_exclusion_is_an_error(tmp_path):
    stale = copy_example(tmp_path / "stale")
    settings = stale / "schema" / "dag" / "protocol.toml"
    settings.write_bytes(settings.read_bytes().replace(b'"edge_info"', b'"schedule_interval"'))
    done = schemaloom(stale, "generate")
    assert done.returncode != 0
    assert "schedule_interval" in done.stdout + done.stderr


# The real supervisor


def run_report(airflow, command, version, *, converters=False, host=HOST):
    options = {"upstream": ROWS, "host": host, "converters": converters}
    stored = airflow("run_report", command=command, version=version, **options)
    assert stored["used_migrator"] != converters
    return stored


def assert_reported(stored, version):
    assert stored["state"] == "success", stored["log"]
    arguments = {} if version == OLDEST else {"rows": ROWS, "region": "eu", "limit": 0}
    expected = {"arguments": arguments, "host": HOST, "title": "Ventes ✓", "currency": "EUR"}
    assert same(stored["xcom"], expected)


@pytest.mark.parametrize("version", RELEASES)
@each_language
def test_a_stub_task_succeeds(airflow, sdks, language, version):
    assert_reported(run_report(airflow, sdks.runtime(language, version), version), version)


@pytest.mark.parametrize("version", [OLDEST, MIDDLE])
@each_language
def test_it_succeeds_through_the_generated_converters(airflow, sdks, language, version):
    stored = run_report(airflow, sdks.runtime(language, version), version, converters=True)
    assert_reported(stored, version)


@each_language
def test_an_unexpected_error_response_fails_the_task(airflow, sdks, language):
    stored = run_report(airflow, sdks.runtime(language, NEWEST), NEWEST, host=None)
    assert (stored["state"], stored["xcom"]) == ("failed", None)
    assert "the supervisor answered CONNECTION_NOT_FOUND" in stored["log"]


def test_a_refused_downgrade_fails_the_task_and_logs_the_rules_reason(airflow, sdks):
    runtime = sdks.runtime("python", OLDEST)
    stored = airflow("run_loop", command=runtime, version=OLDEST, converters=True)
    assert (stored["state"], stored["xcom"]) == ("failed", None)
    assert "This task runs in a loop. Upgrade the SDK" in stored["log"]


@pytest.fixture
def probe(airflow, tmp_path):
    def exchange(version, *requests, converters):
        script, record = Path(__file__).with_name("probe.py"), tmp_path / "record.json"
        command = [sys.executable, str(script), str(record), json.dumps(requests)]
        stored = run_report(airflow, command, version, converters=converters)
        assert record.exists(), stored["log"]
        return json.loads(record.read_bytes())

    return exchange


@pytest.mark.parametrize("converters", [False, True])
def test_only_the_converters_keep_to_the_oldest_schema(project, probe, converters):
    snapshot = project / "schema" / "supervisor" / f"{OLDEST}.json"
    requests = [
        EVENTS,
        {"type": "GetConnection", "conn_id": "warehouse"},
        {"type": "GetVariable", "key": "title"},
        {"type": "GetVariable", "key": "currency"},
    ]
    received = [body or error for body, error in probe(OLDEST, *requests, converters=converters)]
    startup, events, *others = (faults(snapshot, message, closed=True) for message in received)
    runs = {run["state"] for run in received[1]["asset_events"][0]["created_dagruns"]}
    assert others == [[], [], []]
    if converters:
        assert (startup, events, runs) == ([], [], {"running"})
    else:
        assert "$.ti_context" in startup and "multi_team" in received[0]["ti_context"]
        assert [path.rpartition(".")[2] for path in events] == ["start_date"]
        assert runs == {"queued", "running"}


def test_a_correction_lets_an_old_runtime_read_the_queued_run(probe, tmp_path):
    """The other decision, for a runtime that has to work under Airflow's own migrator."""
    _, (events, _) = probe(OLDEST, EVENTS, converters=False)
    request = {"protocol": "supervisor", "version": OLDEST, "json": json.dumps(events)}
    snapshot = f"schema/supervisor/{OLDEST}.json"
    write(tmp_path, {snapshot: (EXAMPLE / snapshot).read_bytes()})
    assert replay(tmp_path, "python", [request])[0]["path"].endswith("/start_date")
    correction = '[corrections]\n"DagRunAssetReference.start_date" = { nullable = true }\n'
    write(tmp_path, {"schema/supervisor/protocol.toml": correction})
    assert '"queued"' in replay(tmp_path, "python", [request])[0]["json"]


def test_string_trigger_kwargs_are_refused_with_a_reason(probe):
    defer = {"type": "DeferTask", "classpath": "example.Trigger", "next_method": "resume"}
    requests = [defer | {"next_kwargs": {}, "trigger_kwargs": value} for value in ("{}", {"a": 5})]
    _, (_, refusal), accepted = probe(MIDDLE, *requests, converters=True)
    assert refusal["detail"] == {
        "path": "/trigger_kwargs",
        "reason": "Send trigger_kwargs as an object, not as a string.",
    }
    assert accepted == [None, None]


# The small driver


def example(name):
    return json.loads((BUNDLED / "examples" / DRAFT / f"{name}.json").read_bytes())


def startup(*bindings):
    message = example("StartupDetails__literal_and_xcom")
    message["ti_context"]["arg_bindings"] = bindings
    return message


@each_language
def test_a_parse_request_is_answered_and_the_acknowledgement_awaited(sdks, language):
    request = {"file": "/bundle/sales", "bundle_path": "/bundle", "bundle_name": "main"}
    with drive(sdks.runtime(language, DRAFT)) as driver:
        driver.send({"type": "TaskHandlerParseRequest", **request})
        reply = driver.receive()
        with pytest.raises(subprocess.TimeoutExpired):
            driver.process.wait(0.3)
        driver.send()
        assert driver.finish()[0] == 0
    types = {"rows": "array", "region": "string", "limit": "integer"}
    params = [{"name": name, "value_schema": {"type": type}} for name, type in types.items()]
    assert reply == {
        "type": "TaskHandlerParsingResult",
        "fileloc": "/bundle/sales",
        "task_handlers": {"sales": [{"task_id": "report", "binding": "named", "params": params}]},
    }
    assert faults(BUNDLED / f"{DRAFT}.json", reply, closed=True) == []


@pytest.mark.parametrize(
    ("version", "fields", "reason"),
    [
        (DRAFT, {"kind": "sequence"}, "the whole output of a mapped task"),
        (DRAFT, {"kind": "xcom", "element_index": 0}, "/element_index"),
        (DRAFT, {"kind": "xcom", "apply_map": True}, "/apply_map"),
        (NEWEST, {"kind": "xcom", "element_index": 0}, "element_index"),
    ],
)
@each_language
def test_a_binding_that_cannot_be_honoured_fails_by_name(sdks, language, version, fields, reason):
    with drive(sdks.runtime(language, version)) as driver:
        driver.send(startup({"name": "row", "task_id": "extract", **fields}))
        assert driver.receive() is None
        status, errors = driver.finish()
    lines = [line for line in errors.splitlines() if 'cannot honour the argument "row"' in line]
    assert status == 1 and any(reason in line for line in lines), errors


@each_language
def test_a_draft_binding_at_its_defaults_is_honoured_and_either_slot_holds_an_error(sdks, language):
    binding = {"kind": "xcom", "name": "rows", "task_id": "extract"}
    connection = dict.fromkeys(["host", "schema", "login", "password", "port", "extra"])
    missing = {"type": "ErrorResponse", "error": "VARIABLE_NOT_FOUND"}
    with drive(sdks.runtime(language, DRAFT)) as driver:
        driver.send(startup(binding | {"apply_map": False, "element_index": None}))
        assert driver.receive()["task_id"] == "extract"
        driver.send({"type": "XComResult", "key": "return_value", "value": ["row"] * 50_000})
        assert driver.receive()["conn_id"] == "warehouse"
        driver.send({"type": "ConnectionResult", "conn_id": "w", "conn_type": "x", **connection})
        for key, slot in [("title", "body"), ("currency", "error")]:
            assert driver.receive()["key"] == key
            driver.send(**{slot: missing})
        assert driver.receive()["value"] == {
            "arguments": {"rows": ["row"] * 50_000},
            "host": None,
            "title": "Untitled",
            "currency": "EUR",
        }


@each_language
def test_a_request_with_no_reply_times_out(sdks, language):
    with drive([*sdks.runtime(language, NEWEST), "--timeout=2"]) as driver:
        driver.send(startup())
        assert driver.receive()["type"] == "GetConnection"
        status, errors = driver.finish()
    assert status == 1 and ("timed out" in errors or "timeout" in errors), errors


# The serialized Dag


def dags(sdks, language, *arguments, document=None):
    command, text = [*sdks.dags(language), *arguments], json.dumps(document)
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("dag_id", ["sales", "varied"])
@each_language
def test_a_real_dag_survives_a_round_trip(sdks, serialized, language, dag_id):
    assert same(dags(sdks, language, "copy", document=serialized[dag_id]), serialized[dag_id])


@each_language
def test_the_dag_built_in_code_equals_the_real_one(project, sdks, serialized, language):
    assert same(dags(sdks, language, "build", str(project / "dags")), serialized["sales"])


@each_language
def test_a_task_resolves_against_site_defaults(airflow, sdks, serialized, language):
    document = serialized["sales"]
    assert document["client_defaults"] == {"tasks": {"retries": 3, "queue": "celery_q"}}
    assert not {"retries", "queue"} & document["dag"]["tasks"][0]["__var"].keys()
    tasks = dags(sdks, language, "resolve", document=document)
    resolved = {task["task_id"]: [task["retries"], task["queue"]] for task in tasks}
    assert resolved == {"extract": [3, "celery_q"], "report": [0, "default"]}
    assert resolved == airflow("loaded", document=document)
    assert [task["pool"] for task in tasks] == ["default_pool"] * 2


@each_language
def test_a_mapped_tasks_own_zero_survives_site_defaults(airflow, sdks, serialized, language):
    tasks = dags(sdks, language, "resolve", document=serialized["varied"])
    resolved = {task["task_id"]: [task["retries"], task["queue"]] for task in tasks}
    assert (resolved["shell.many"], resolved["double"]) == ([0, "celery_q"], [3, "celery_q"])
    assert resolved == airflow("loaded", document=serialized["varied"])


def test_a_rule_on_a_task_applies_in_a_whole_dag(serialized, tmp_path):
    folder = copy_example(tmp_path / "example") / "schema" / "dag"
    schema = json.loads((folder / "3.4.1.json").read_bytes())
    fields = schema["definitions"]["operator"]["properties"]
    fields["lane"] = fields.pop("queue")
    rule = '"operator.lane" = { renamed_from = "queue" }'
    write(folder, {"3.5.0.json": schema, "rules/3.5.0.toml": rule})
    request = {"protocol": "dag", "version": "3.4.1", "type": "#", "to": "3.5.0"}
    document, expected = serialized["sales"], deepcopy(serialized["sales"])
    report = expected["dag"]["tasks"][1]["__var"]
    report["lane"] = report.pop("queue")
    [answer] = replay(folder.parents[1], "python", [request | {"json": json.dumps(document)}])
    assert same(json.loads(answer["json"]), expected)


@each_language
def test_a_corrected_count_rejects_a_fraction(sdks, serialized, language):
    document = deepcopy(serialized["sales"])
    document["dag"]["tasks"][1]["__var"]["retries"] = 0.5
    with pytest.raises(AssertionError, match="/retries"):
        dags(sdks, language, "copy", document=document)


@pytest.mark.parametrize(
    ("language", "name", "type"),
    [
        ("python", "pool_slots", "int"),
        ("go", "PoolSlots", "int64"),
        ("typescript", "pool_slots", "number"),
        ("kotlin", "poolSlots", "Long"),
    ],
)
def test_the_field_table_follows_the_schema(project, sdks, language, name, type):
    schema = json.loads((project / "schema" / "dag" / "3.4.1.json").read_bytes())
    fields = schema["definitions"]["operator"]["properties"]
    prefixes = ("_", "has_on_", "template_", "downstream_task_ids", "partial_kwargs", "task_type")
    rows = {row["key"]: row for row in dags(sdks, language, "fields")}
    assert rows.keys() == {key for key in fields if not key.startswith(prefixes)}
    assert [key for key, row in rows.items() if row["required"]] == ["task_id"]
    assert (rows["pool_slots"]["name"], rows["pool_slots"]["type"]) == (name, type)
    defaults = {key: fields[key]["default"] for key in rows if "default" in fields[key]}
    del defaults["start_trigger_args"]  # Its own schema forbids it.
    assert same({key: row["default"] for key, row in rows.items() if "default" in row}, defaults)


# The example's own code


def test_the_python_sdk_is_typed(sdks):
    python.succeed(sdks.folders[NEWEST] / "python", "-m", "mypy", "--strict", "-p", "sdk")


@each_language
def test_the_example_is_formatted(tmp_path, language):
    require(language)
    sources = copy_example(tmp_path / "example")
    if language == "python":
        python.succeed(sources, "-m", "ruff", "format", "--diff", "--line-length=100", ".")
    elif language == "go":
        assert go.succeed(sources, "gofmt", "-d", ".") == ""
    elif language == "kotlin":
        assert kotlin.lint(sources) == ""
    else:
        for folder in sources.glob("**/typescript"):
            typescript.lint(folder)
