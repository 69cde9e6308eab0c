"""Output does not depend on which Unicode the running Python knows."""

import unicodedata

import pytest
from schemaloom.base.characters import is_printable, width_of
from schemaloom.project.project import Project

from tests.projects import write

PINK_HEART = "\U0001fa77"
"""New in Unicode 15: Python 3.11 does not know it, and 3.12 does."""
UNASSIGNED = "\U0001faff"
RIGHT_TO_LEFT = "\u202e"


@pytest.mark.parametrize("char", [PINK_HEART, UNASSIGNED])
def test_new_characters_are_kept_and_hidden_ones_are_not(tmp_path, char):
    text = f"love{char}{RIGHT_TO_LEFT}"
    field = {"type": "string", "description": text, "default": text}
    write(tmp_path, {"schema/notes/1.json": {"type": "object", "properties": {"a": field}}})
    write(tmp_path, {"schemaloom.toml": "tests = false"})
    generated = Project(tmp_path).generate()
    del generated["markdown"]
    for language, files in generated.items():
        code = b"".join(files.values()).decode()
        assert f'"love{char}\\u202e' in code, language
        assert RIGHT_TO_LEFT not in code, language
    assert width_of(char) == 2


def test_it_agrees_with_python_on_every_character_that_both_know():
    known = (c for c in map(chr, range(0x20000)) if unicodedata.category(c) != "Cn")
    assert [c for c in known if is_printable(c) != c.isprintable()] == []
