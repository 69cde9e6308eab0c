"""One task, from its start to its success. On an exception the supervisor fails the task."""

from datetime import UTC, datetime

from pydantic import JsonValue

from .arguments import bind
from .channel import Channel, SupervisorError
from .supervisor import models


def run(channel: Channel, details: models.StartupDetails) -> None:
    ti = details.ti
    channel.tell(
        models.SetXCom(
            key="return_value",
            value=_report(channel, bind(channel, details)),
            dag_id=ti.dag_id,
            run_id=ti.run_id,
            task_id=ti.task_id,
            map_index=ti.map_index,
        )
    )
    # The API rejects a success that lacks the two lists.
    channel.tell(models.SucceedTask(end_date=datetime.now(UTC), task_outlets=[], outlet_events=[]))


def _report(channel: Channel, arguments: dict[str, JsonValue]) -> JsonValue:
    warehouse = channel.ask(models.GetConnection(conn_id="warehouse"), models.ConnectionResult)
    return {
        "arguments": arguments,
        "host": warehouse.host,
        "title": _variable(channel, "title", "Untitled"),
        "currency": _variable(channel, "currency", "EUR"),
    }


def _variable(channel: Channel, key: str, fallback: str) -> str:
    try:
        value = channel.ask(models.GetVariable(key=key), models.VariableResult).value
    except SupervisorError as error:
        if error.response.error != models.ErrorType.VARIABLE_NOT_FOUND:
            raise
        return fallback
    return fallback if value is None else value
