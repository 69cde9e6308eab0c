"""The generated converters in place of Airflow's migrator. Needs generated/python on the path."""

import signal
from collections.abc import Generator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from airflow.sdk.coordinators import _bundle_metadata, _subprocess
from airflow.sdk.exceptions import ErrorType
from airflow.sdk.execution_time import supervisor
from airflow.sdk.execution_time.comms import ErrorResponse, StartupDetails, TaskState
from protocols.supervisor import VERSION, VERSIONS, RefusedError, UnknownVersionError
from protocols.supervisor.convert import convert
from pydantic import BaseModel

_handle_requests = supervisor.WatchedSubprocess.handle_requests
_send_msg = supervisor.WatchedSubprocess.send_msg


@dataclass(frozen=True)
class Downgraded:
    """The supervisor expects a model, and only dumps it."""

    body: dict[str, Any]

    def model_dump(self, **_: Any) -> dict[str, Any]:
        return self.body


class Migrator:
    def resolve_version(self, version: str) -> str:
        if version not in VERSIONS:
            raise UnknownVersionError(f"version {version!r}", VERSIONS)
        return version

    def downgrade(self, message: BaseModel, version: str, **options: Any) -> Downgraded:
        body = message.model_dump(**options | {"mode": "json"})
        return Downgraded(convert(body, VERSION, version, type(message).__name__).message)

    def upgrade(self, body: dict[str, Any], model: type[BaseModel], version: str) -> Any:
        return convert(body, version, VERSION, model.__name__).message


def _answer(process: Any, request_id: int, refusal: RefusedError) -> None:
    detail = {"path": refusal.path, "reason": refusal.reason}
    process.process_log.error("A message cannot be converted for this runtime", **detail)
    error = ErrorResponse(error=ErrorType.GENERIC_ERROR, detail=detail)
    _send_msg(process, None, request_id=request_id, error=error)


def _fail_task(process: Any, refusal: RefusedError) -> None:
    """With no retry, which would meet the same refusal. The supervisor's `wait` tells the API."""
    message = "This runtime's schema version cannot run the task"
    process.process_log.error(message, path=refusal.path, reason=refusal.reason)
    process._pending_terminal_state_msg = TaskState(
        state="failed", end_date=datetime.now(UTC), retry_reason=refusal.reason
    )
    process.kill(signal.SIGKILL)


def _send_or_refuse(
    process: Any, msg: BaseModel | None, request_id: int, error: Any = None, **options: Any
) -> None:
    try:
        _send_msg(process, msg, request_id, error, **options)
    except RefusedError as refusal:
        if isinstance(msg, StartupDetails):
            _fail_task(process, refusal)
        else:
            _answer(process, request_id, refusal)


def _answer_refusals(process: Any, log: Any) -> Generator[None, Any, None]:
    """The supervisor does not answer a request that it cannot upgrade. This sends the reason."""
    handler = _handle_requests(process, log)
    next(handler)
    while True:
        request = yield
        try:
            process._deserialize_request(request.body)
        except RefusedError as refusal:
            _answer(process, request.id, refusal)
            continue
        except Exception:
            pass  # The handler meets the same fault, and logs it.
        handler.send(request)


def install() -> None:
    for module in (supervisor, _subprocess, _bundle_metadata):
        module.get_schema_version_migrator = Migrator
    supervisor.WatchedSubprocess.handle_requests = _answer_refusals
    supervisor.WatchedSubprocess.send_msg = _send_or_refuse
