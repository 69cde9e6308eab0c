"""Breaking long lines changes no meaning, in what the built-in templates print or an override."""

import ast
import random

import pytest
from schemaloom.targets.go.layout import GoLayout
from schemaloom.targets.kotlin.layout import KotlinLayout
from schemaloom.targets.python.layout import PythonLayout
from schemaloom.targets.typescript.layout import TypeScriptLayout

LONG = "a_long_name_" * 5
WORDS = ", ".join(["call(one, two)"] * 12)
LOOKS_LIKE_CODE = ['"', "'", "\\", ", ", ", )", "(", "]", " | ", " = ", "#", "//", '"""', " for "]


def expression(choose, depth):
    kind = choose.randrange(8 if depth < 4 else 2)
    if kind == 0:
        return "name" * choose.randrange(1, 9)
    if kind == 1:
        return repr("".join(choose.choices(LOOKS_LIKE_CODE, k=choose.randrange(12))))
    parts = [expression(choose, depth + 1) for _ in range(choose.randrange(1, 4))]
    items = ", ".join(parts)
    return [
        f"call({items})",
        f"[{items}]",
        f"table[{items}]",
        f"({' | '.join(parts)})",
        f"call(item for key, item in {parts[0]})",
        "{" + ", ".join(f"{at}: {part}" for at, part in enumerate(parts)) + "}",
    ][kind - 2]


def test_broken_python_parses_as_it_did():
    choose, broken = random.Random(1), 0
    for _ in range(1500):
        start = choose.choice(["x = ", "x: Final[int] = ", "assert ", ""])
        line = f"{start}{expression(choose, 0)}\n"
        text = PythonLayout().file(line)
        assert ast.dump(ast.parse(text)) == ast.dump(ast.parse(line)), line
        broken += text != line
    assert broken > 500


@pytest.mark.parametrize(
    ("layout", "text"),
    [
        (PythonLayout, f'"""A docstring.\n\n{WORDS}\n"""'),
        (PythonLayout, f"text = '''\n{WORDS}\n'''"),
        (PythonLayout, f'text = join("", """\n{WORDS}\n""")'),
        (PythonLayout, f"run({WORDS})  # A comment keeps a line whole."),
        (PythonLayout, f"# {WORDS}"),
        (PythonLayout, f"{LONG}{LONG} = ["),
        (TypeScriptLayout, f"const text = `\n{WORDS}\n`;"),
        (TypeScriptLayout, f'const text = "a" + `\n{WORDS}\n`;'),
        (TypeScriptLayout, f"/**\n * {WORDS}\n */"),
        (TypeScriptLayout, f"/*\n{WORDS}\n*/"),
        (KotlinLayout, f'val text = """\n{WORDS}\n"""'),
        (KotlinLayout, f"/** {WORDS} */"),
        (GoLayout, f"var text = `\nvar x = f({WORDS})\nfunc a() {{}}\nfunc bb() {{}}\n`"),
    ],
)
def test_text_and_comments_stay_as_they_are(layout, text):
    assert layout().file(f"{text}\n") == f"{text}\n"


def test_a_list_that_ends_in_a_comma_gets_a_line_for_each_item():
    assert PythonLayout().file('x = [1, ", ]", ]') == 'x = [\n    1,\n    ", ]",\n]'
    assert PythonLayout().file('x = [1, ", ]"]') == 'x = [1, ", ]"]'


def test_kotlin_counts_an_emoji_as_two_as_ktlint_does():
    line = 'call("{}", other)'
    assert "\n" not in KotlinLayout().file(line.format("é" * 100))
    assert "\n" in KotlinLayout().file(line.format("😀" * 100))
