"""A task's arguments, from its bindings."""

from pydantic import JsonValue

from .channel import Channel
from .supervisor import RefusedError, codec, models

# The bindings that this code implements. The converter refuses one that means more, so moving
# the pin cannot make a task run on the wrong value.
IMPLEMENTED = "2026-10-30"


def bind(channel: Channel, details: models.StartupDetails) -> dict[str, JsonValue]:
    bindings = details.ti_context.arg_bindings or []
    return {binding.name: _value(channel, details.ti, binding) for binding in bindings}


def _value(channel: Channel, ti: models.TaskInstance, binding: models.TaskArgBinding) -> JsonValue:
    cannot = f'cannot honour the argument "{binding.name}"'
    try:
        codec.encode_for(binding, IMPLEMENTED, models.TaskArgBinding)
    except RefusedError as refusal:
        raise NotImplementedError(f"{cannot}: {refusal}") from None
    if binding.model_extra:
        raise NotImplementedError(f"{cannot}: unknown fields {sorted(binding.model_extra)}")
    match binding:
        case models.LiteralArgBinding():
            return binding.value
        case models.XComArgBinding():
            request = models.GetXCom(
                key="return_value", dag_id=ti.dag_id, run_id=ti.run_id, task_id=binding.task_id
            )
            return channel.ask(request, models.XComResult).value
    raise NotImplementedError(cannot)
