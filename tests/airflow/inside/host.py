"""Runs in Airflow's environment: the real supervisor, and the real Execution API on SQLite."""

from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path
from unittest import mock
from uuid import uuid4

import migrator
import varied
from airflow import settings
from airflow.cli.cli_parser import get_parser
from airflow.configuration import conf
from airflow.dag_processing.dagbag import BundleDagBag
from airflow.executors.workloads import ExecuteTask
from airflow.models import Connection, TaskInstance, Variable
from airflow.models.asset import AssetActive, AssetEvent, AssetModel
from airflow.models.serialized_dag import SerializedDagModel
from airflow.models.xcom import XComModel
from airflow.sdk.coordinators import _bundle_metadata, _subprocess
from airflow.sdk.execution_time import schema, supervisor
from airflow.serialization.serialized_objects import DagSerialization
from airflow.utils.session import create_session
from airflow.utils.state import DagRunState, TaskInstanceState
from airflow.utils.types import DagRunTriggeredByType, DagRunType
from coordinator import Coordinator
from sqlalchemy import delete


def set_up():
    for command in (["db", "migrate"], ["dags", "reserialize"]):
        options = get_parser().parse_args(command)
        options.func(options)
    Variable.set("title", "Ventes ✓")
    with create_session() as session:
        session.add(asset := AssetModel(name="orders", uri="orders", group="asset"))
        session.add(AssetActive.for_asset(asset))
        session.flush()
        session.add(event := AssetEvent(asset_id=asset.id))
        for state in (DagRunState.QUEUED, DagRunState.RUNNING):
            event.created_dagruns.append(_new_run(session, state))


def _new_run(session, state, dag_id="sales"):
    now = datetime.now(UTC)
    return SerializedDagModel.get_dag(dag_id, session=session).create_dagrun(
        run_id=str(uuid4()),
        run_after=now,
        start_date=now if state == DagRunState.RUNNING else None,
        state=state,
        run_type=DagRunType.MANUAL,
        triggered_by=DagRunTriggeredByType.TEST,
        session=session,
    )


def _queue_report(upstream, host):
    with create_session() as session:
        session.execute(delete(Connection))
        if host:
            session.add(Connection(conn_id="warehouse", conn_type="postgres", host=host, port=5432))
        run = _new_run(session, DagRunState.RUNNING)
        source = {"dag_id": "sales", "task_id": "extract", "run_id": run.run_id}
        XComModel.set("return_value", upstream, **source, serialize=False, session=session)
        return _queue(session, run, "report")


def _queue(session, run, task_id):
    ti = next(ti for ti in run.get_task_instances(session=session) if ti.task_id == task_id)
    ti.state, ti.try_number = TaskInstanceState.QUEUED, 1
    session.flush()
    return ExecuteTask.make(ti)


def _install_converters(undo):
    for module in (supervisor, _subprocess, _bundle_metadata):
        undo.enter_context(mock.patch.object(module, "get_schema_version_migrator"))
    for method in ("handle_requests", "send_msg"):
        undo.enter_context(mock.patch.object(supervisor.WatchedSubprocess, method))
    migrator.install()


def run_report(command, version, upstream, host, converters):
    """Runs the task `report` in a new Dag run, and returns what Airflow stored."""
    return _supervise(_queue_report(upstream, host), command, version, converters)


def run_loop(command, version, converters):
    """Likewise for the first round of a task in a loop."""
    with create_session() as session:
        work = _queue(session, _new_run(session, DagRunState.RUNNING, "polling"), "rounds.poll")
    return _supervise(work, command, version, converters)


def _supervise(work, command, version, converters):
    Coordinator.runtime = command, version
    uses_before = schema.get_schema_version_migrator.cache_info()
    with ExitStack() as undo:
        if converters:
            _install_converters(undo)
        supervisor.supervise_task(
            ti=work.ti,
            bundle_info=work.bundle_info,
            dag_rel_path=work.dag_rel_path,
            token="",
            log_path=work.log_path,
            client=supervisor.InProcessTestSupervisor._api_client(attempt_id=work.ti.id),
        )
    with create_session() as session:
        ti = session.get(TaskInstance, work.ti.id)
        return {
            "state": ti.state,
            "xcom": ti.xcom_pull(ti.task_id, session=session),
            "log": Path(conf.get("logging", "base_log_folder"), work.log_path).read_text("utf-8"),
            "used_migrator": schema.get_schema_version_migrator.cache_info() != uses_before,
        }


def serialized():
    folder = Path(settings.DAGS_FOLDER)
    bag = BundleDagBag(folder, bundle_path=folder)
    return {dag.dag_id: DagSerialization.to_dict(dag) for dag in (bag.dags["sales"], varied.dag)}


def loaded(document):
    """The retries and queue of each task, as Airflow reads them from a serialized Dag."""
    tasks = DagSerialization.from_dict(document).tasks
    return {task.task_id: [task.retries, task.queue] for task in tasks}
