"""The Dag of dags/sales.py, as Airflow serializes it."""

from pydantic import JsonValue

from .dag import codec
from .dag.models import (
    ArgBinding,
    ArgBindingKind,
    Dag,
    DagClientDefaults,
    DagRoot,
    DagTimetable,
    Operator,
    TaskGroup,
    TasksItem,
)
from .dag.settings import configure_dag, configure_task

PULL = "{{ task_instance.xcom_pull(task_ids='extract', dag_id='sales', key='return_value') }}"


def stub(task_id: str, *op_args: JsonValue) -> Operator:
    task = Operator(
        task_id=task_id,
        task_type="_StubOperator",
        task_module="airflow.providers.standard.decorators.stub",
        template_fields=["op_args", "op_kwargs"],
        template_fields_renderers={"op_args": "py", "op_kwargs": "py"},
        retry_delay=300,
        needs_expansion=False,
    )
    assert task.model_extra is not None
    task.model_extra.update(
        _operator_name="@task.stub",
        has_retry_policy=False,
        is_stub=True,
        op_args=list(op_args),
        op_kwargs={},
        python_callable_name=task_id,
    )
    return task


def sales(folder: str) -> DagRoot:
    extract, report = stub("extract"), stub("report", PULL, "eu")
    extract.downstream_task_ids = ["report"]
    configure_task(report, retries=0, queue="default")
    report.arg_bindings = [
        ArgBinding(
            name="rows",
            kind=ArgBindingKind.XCOM,
            task_id="extract",
            value_schema={"type": "array", "items": {}},
        ),
        ArgBinding(
            name="region", kind=ArgBindingKind.LITERAL, value="eu", value_schema={"type": "string"}
        ),
        ArgBinding(
            name="limit",
            kind=ArgBindingKind.LITERAL,
            value=0,
            from_default=True,
            value_schema={"type": "integer", "format": "int64"},
        ),
    ]
    timetable = {"__type": "airflow.timetables.simple.NullTimetable", "__var": {}}
    dag = Dag(
        dag_id="sales",
        fileloc=f"{folder}/sales.py",
        relative_fileloc="sales.py",
        processor_dags_folder=folder,
        tasks=[TasksItem(var=extract), TasksItem(var=report)],
        task_group=TaskGroup(
            group_id=None,
            group_display_name="",
            prefix_group_id=True,
            children={"extract": ["operator", "extract"], "report": ["operator", "report"]},
            tooltip="",
            ui_color="CornflowerBlue",
            ui_fgcolor="#000",
            upstream_group_ids=[],
            downstream_group_ids=[],
            upstream_task_ids=[],
            downstream_task_ids=[],
        ),
        timetable=codec.decode(DagTimetable, timetable),
        timezone="UTC",
        allowed_run_types=None,
        deadline=None,
        dag_dependencies=[],
        edge_info={},
        params=[],
    )
    configure_dag(
        dag,
        catchup=False,
        disable_bundle_versioning=False,
        max_active_runs=16,
        max_active_tasks=16,
        max_consecutive_failed_dag_runs=0,
    )
    site = DagClientDefaults(tasks={"retries": 3, "queue": "celery_q"})
    return DagRoot(version=3, dag=dag, client_defaults=site)
