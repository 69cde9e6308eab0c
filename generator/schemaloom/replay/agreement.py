"""Whether languages gave the same answer, apart from spelling and the wording of errors."""

import json
from collections.abc import Iterable
from typing import Any

from ..ir.formats import CHECKED_FORMATS, canonical, has_format
from ..ir.values import Value
from .requests import Answer


def _respelled(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _respelled(value) for key, value in data.items()}
    if isinstance(data, list):
        return [_respelled(item) for item in data]
    if isinstance(data, float) and data.is_integer():
        return int(data)
    if isinstance(data, str):
        return next(
            (canonical(name, data) for name in CHECKED_FORMATS if has_format(name, data)), data
        )
    return data


def essence(answer: Answer) -> Value:
    if "error" in answer:
        return Value.of([answer["error"], answer["path"]])
    return Value.of(
        {"json": _respelled(json.loads(answer["json"])), "losses": answer.get("losses", [])}
    )


def agree(answers: Iterable[Answer]) -> bool:
    return len(set(map(essence, answers))) == 1
