"""A stub task in a loop, which a runtime at 2026-06-16 cannot be told about."""

from airflow.sdk import DAG, task, task_group

with DAG("polling"):

    @task_group
    def rounds():
        @task.stub(queue="default")
        def poll(): ...

        poll()

    rounds.loop(max_iterations=2)
