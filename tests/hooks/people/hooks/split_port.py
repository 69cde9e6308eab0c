from collections.abc import Callable
from typing import Any, NoReturn

Fields = dict[str, Any]
Lose = Callable[[str], None]
Refuse = Callable[[str], NoReturn]


def up(old: Fields, lose: Lose, refuse: Refuse) -> Fields:
    port = old["port"]
    return {"port_name" if isinstance(port, str) else "port_number": port}


def down(new: Fields, lose: Lose, refuse: Refuse) -> Fields:
    if not new:
        refuse("a port is needed")
    if len(new) > 1:
        lose("port_name")
    return {"port": new.get("port_number", new.get("port_name"))}
