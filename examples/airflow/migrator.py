"""The generated converters in place of Airflow's migrator. Needs generated/python on the path."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any

from airflow.sdk.coordinators import _bundle_metadata, _subprocess
from airflow.sdk.exceptions import ErrorType
from airflow.sdk.execution_time import supervisor
from airflow.sdk.execution_time.comms import ErrorResponse
from protocols.supervisor import VERSION, VERSIONS, RefusedError, UnknownVersionError
from protocols.supervisor.convert import convert
from pydantic import BaseModel

_handle_requests = supervisor.WatchedSubprocess.handle_requests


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


def _answer_refusals(process: Any, log: Any) -> Generator[None, Any, None]:
    """The supervisor does not answer a request that it cannot upgrade. This sends the reason."""
    handler = _handle_requests(process, log)
    next(handler)
    while True:
        request = yield
        try:
            process._deserialize_request(request.body)
        except RefusedError as refusal:
            detail = {"path": refusal.path, "reason": refusal.reason}
            error = ErrorResponse(error=ErrorType.GENERIC_ERROR, detail=detail)
            process.send_msg(None, request_id=request.id, error=error)
            continue
        except Exception:
            pass  # The handler meets the same fault, and logs it.
        handler.send(request)


def install() -> None:
    for module in (supervisor, _subprocess, _bundle_metadata):
        module.get_schema_version_migrator = Migrator
    supervisor.WatchedSubprocess.handle_requests = _answer_refusals
