from collections.abc import Callable
from typing import Any, NoReturn

Fields = dict[str, Any]
Lose = Callable[[str], None]
Refuse = Callable[[str], NoReturn]


def up(old: Fields, lose: Lose, refuse: Refuse) -> Fields:
    if not old["lines"]:
        lose("currency")
    currency = {"currency": old["currency"]}
    return {"lines": [line | currency for line in old["lines"]]}


def down(new: Fields, lose: Lose, refuse: Refuse) -> Fields:
    currencies = {line.pop("currency") for line in new["lines"]}
    if len(currencies) != 1:
        refuse("the lines need one currency")
    return {"currency": currencies.pop(), "lines": new["lines"]}
