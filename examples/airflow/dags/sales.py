"""The Dag whose `report` the runtimes carry out, and which each SDK also builds in code."""

from airflow.sdk import DAG, task

with DAG("sales"):

    @task.stub
    def extract(): ...

    @task.stub(retries=0, queue="default")
    def report(rows: list, region: str, limit: int = 0): ...

    report(extract(), "eu")
