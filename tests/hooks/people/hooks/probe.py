from collections.abc import Callable
from typing import Any, NoReturn

Fields = dict[str, Any]
Lose = Callable[[str], None]
Refuse = Callable[[str], NoReturn]


def up(old: Fields, lose: Lose, refuse: Refuse) -> Fields:
    match old["mode"]:
        case "fail":
            raise ValueError(old["notes"])
        case "invalid":
            return {"mode": 1}
        case "stray":
            return old | {"other": 1}
        case "foreign":
            return old | {"notes": [lose]}
        case "lose":
            lose("notes")
        case "lose another":
            lose("other")
        case "alter":
            old["notes"][0] = "altered"
            refuse("altered")
    return old


def down(new: Fields, lose: Lose, refuse: Refuse) -> Fields:
    return up(new, lose, refuse)
