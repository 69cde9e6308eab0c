"""A pattern that is left to pydantic's engine means what it does in ECMA-262."""

import random

from pydantic_core import SchemaValidator, core_schema
from schemaloom.ir.checks import Check, Regex
from schemaloom.ir.types import String
from schemaloom.patterns import PatternError, search, validate
from schemaloom.targets.python.constraints import split

ATOMS = [*"ab-&~|.^$ #<:é😀", *r"\d \w \s \D \S \b \. \\ \n \0 \u2028 \[ \v (?=a)".split()]
MEMBERS = [*ATOMS, "a-z", "[", "&&", "--", "~~", r"\-"]
COUNTS = [*[""] * 6, "*", "+", "?", "{2}", "{0}", "{1,3}", "*?"]
LETTERS = "ab-&~|.^$ #<:é😀1_\n\r\0\x85\u2028\\[\v,٣\ufeffz"


def pattern(dice, depth=2):
    def atom():
        roll = dice.random()
        if roll < 0.3:
            members = "".join(dice.choices(MEMBERS, k=dice.randrange(5)))
            return f"[{dice.choice(['', '^'])}{members}]"
        return f"({pattern(dice, depth - 1)})" if roll < 0.45 and depth else dice.choice(ATOMS)

    return "".join(atom() + dice.choice(COUNTS) for _ in range(dice.randrange(4)))


def native(source):
    arguments, _ = split(String(), [Check("pattern", (Regex(source),))])
    return SchemaValidator(core_schema.str_schema(**arguments)) if arguments else None


def test_random_patterns_match_the_same_texts():
    dice, compared = random.Random(1), 0
    for source in (pattern(dice) for _ in range(800)):
        try:
            validate(source)
        except PatternError:
            continue
        if validator := native(source):
            compared += 1
            for text in ["", *LETTERS, *("".join(dice.choices(LETTERS, k=3)) for _ in range(15))]:
                assert validator.isinstance_python(text) == search(source, text), (source, text)
    assert compared > 400


def test_only_a_pattern_that_the_engine_can_hold_is_left_to_it():
    assert native(r"^\S{2000}$").isinstance_python("é" * 2000)
    assert native(r"^\S{50000}$") is None
