from collections.abc import Callable
from typing import Any, NoReturn

Fields = dict[str, Any]
Lose = Callable[[str], None]
Refuse = Callable[[str], NoReturn]


def up(old: Fields, lose: Lose, refuse: Refuse) -> Fields:
    first, space, last = old["name"].rpartition(" ")
    if not space:
        refuse("a name needs two parts")
    return {"first": first, "last": last}


def down(new: Fields, lose: Lose, refuse: Refuse) -> Fields:
    if " " in new["last"]:
        lose("last")
    return {"name": f"{new['first']} {new['last']}"}
