"""This version has no argument bindings."""

from pydantic import JsonValue

from .channel import Channel
from .supervisor.models import StartupDetails


def bind(channel: Channel, details: StartupDetails) -> dict[str, JsonValue]:
    return {}
