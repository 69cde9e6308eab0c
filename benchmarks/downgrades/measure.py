"""Times both sides in the generated folder, with each JSON library."""

import json
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import pydantic_core

from ..python.timing import side_by_side

convert = import_module("protocols.orders.convert").convert
given = pydantic_core.to_json(json.loads(Path(sys.argv[1]).read_bytes()))


def by_hand(order: Any) -> Any:
    for item in order["items"]:
        item["qty"] = item.pop("quantity")
        item.pop("gift_wrap", None)
        if item["tax"] == "exempt":
            item["tax"] = "zero"
    return order


def measure(parse: Callable[[bytes], Any], write: Callable[[Any], bytes]) -> list[float]:
    def ours() -> bytes:
        return write(convert(parse(given), "2", "1", "Order").message)

    def theirs() -> bytes:
        return write(by_hand(parse(given)))

    assert parse(ours()) == parse(theirs()) != parse(given)
    return side_by_side(ours, theirs)


times = {
    "`json`": measure(json.loads, lambda tree: json.dumps(tree).encode()),
    "`pydantic_core`'s JSON": measure(pydantic_core.from_json, pydantic_core.to_json),
}
print(json.dumps(times))
