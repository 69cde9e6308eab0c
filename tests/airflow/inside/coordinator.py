from airflow.sdk.coordinators._subprocess import SubprocessCoordinator


class Coordinator(SubprocessCoordinator):
    runtime = None
    """The command and the schema version of the next task."""

    def _build_execute_task_command(self, *, what):
        return Coordinator.runtime
