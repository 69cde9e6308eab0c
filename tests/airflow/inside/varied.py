"""A Dag that uses much of what Airflow can serialize. It never runs."""

from datetime import UTC, datetime, timedelta

from airflow.providers.standard.operators.bash import BashOperator
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
from airflow.providers.standard.sensors.date_time import DateTimeSensorAsync
from airflow.sdk import DAG, Asset, Label, Param, TaskGroup, task

with DAG(
    "varied",
    schedule=Asset("orders") | Asset("refunds"),
    start_date=datetime(2027, 1, 1, tzinfo=UTC),
    dagrun_timeout=timedelta(hours=2),
    default_args={"owner": "données", "retry_delay": timedelta(seconds=0.5)},
    params={"limit": Param(2**53 + 1, type="integer"), "note": None},
    tags=["finance"],
    owner_links={"données": "mailto:data@example.invalid"},
    doc_md="# Varied",
    on_failure_callback=print,
) as dag:

    @task
    def split():
        return [1, 2]

    @task
    def double(number):
        return 2 * number

    with TaskGroup("shell") as shell:
        BashOperator(
            task_id="one",
            bash_command="true",
            execution_timeout=timedelta(minutes=5),
            max_retry_delay=timedelta(hours=1),
            retry_exponential_backoff=1.5,
            priority_weight=-1,
            weight_rule="absolute",
            executor_config={"memory": "1G"},
            outlets=[Asset("totals")],
            params={"dry": False},
        )
        BashOperator.partial(task_id="many", retries=0).expand(bash_command=["true", "false"])

    wait = DateTimeSensorAsync(task_id="wait", target_time="2027-01-02", start_from_trigger=True)
    trigger = TriggerDagRunOperator(task_id="trigger", trigger_dag_id="sales")
    double.expand(number=split()) >> Label("then") >> shell >> wait >> trigger
    trigger >> EmptyOperator(task_id="tidy").as_teardown()
