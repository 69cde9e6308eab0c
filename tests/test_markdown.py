"""The reference pages, read back with a Markdown parser."""

import json
import re
from itertools import product
from urllib.parse import unquote

from markdown_it import MarkdownIt
from schemaloom.base.markdown_text import text
from schemaloom.project.project import Project

from tests.projects import add_bundled, add_hazards, write
from tests.shorthand import INTEGER, NULL, STRING, any_of, defs, enum, list_of, record, ref, tag

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def pages(root, settings=""):
    write(root, {"schemaloom.toml": f'targets = ["markdown"]\n{settings}'})
    return {name: body.decode() for name, body in Project(root).generate()["markdown"].items()}


def test_fields_say_when_they_arrived(tmp_path):
    fields = {"type": tag("order"), "id": INTEGER | {"minimum": 1, "description": "Its number."}}
    tags = list_of(any_of(STRING, NULL), maxItems=3, default=[], deprecated=True)
    old = defs(Order=record("id", **fields), State=enum("new", "paid"))
    order = record("id", closed=True, tags=tags, state=ref("State"), **fields)
    new = defs(Order=order, State=enum("new", "paid", "sent"))
    write(tmp_path, {"schema/shop/1.json": old, "schema/shop/2.json": new})
    found = pages(tmp_path, '[models]\nshop = "all"')
    assert {
        "| `order` | [Order](#type-order) | 1 |  |",
        "| `id` | integer (at least 1) | yes |  | 1 | Its number. |",
        "| `tags` | list of (string or null) (at most 3 items) | no | `[]` | 2 | **Deprecated.** |",
        "| `state` | [State](#type-state) | no |  | 2 |  |",
        "A message. Since 1.",
        '| `type` | `"order"` | as the tag | `"order"` | 1 |  |',
        "Other fields are not allowed.",
        "Used in [Order](#type-order).",
        '| `"paid"` | 1 |  |',
        '| `"sent"` | 2 |  |',
        "### 1 to 2",
    } <= set(found["shop.md"].splitlines())
    assert "`tags`" not in found["shop/1.md"]


def test_what_came_back_counts_from_its_return(tmp_path):
    full = defs(Kept=record(a=STRING, b=STRING), Gone=record(c=STRING))
    versions = {"1.json": full, "2.json": defs(Kept=record(a=STRING)), "3.json": full}
    write(tmp_path / "schema" / "p", versions)
    rows = re.findall(r"(?m)^\| `(\w)` \| string \| no \|  \| (\d)", pages(tmp_path)["p.md"])
    assert dict(rows) == {"a": "1", "b": "3", "c": "3"}


def test_messages_are_listed_by_group(tmp_path):
    schema = defs(**{name: record(type=tag(name)) for name in ("Ask", "Both", "Loose")})
    groups = '[groups]\nup = ["Ask", "Both"]\ndown = ["Both"]'
    write(tmp_path / "schema" / "p", {"1.json": schema, "protocol.toml": groups})
    page = pages(tmp_path)["p.md"]
    listed = re.findall(r"(?m)^(?:### |\| `)([\w ]+)", page.partition("## Types")[0])
    assert listed == ["down", "Both", "up", "Ask", "Both", "Other messages", "Loose"]
    assert "A message in down and up." in page


def test_an_example_is_shown_whole(tmp_path):
    message = {"note": "\n```\n<b>\u2028```"}
    files = {"1.json": defs(T=record(note=STRING)), "examples/1/T__[odd].json": message}
    write(tmp_path / "schema" / "p", files)
    page = pages(tmp_path)["p.md"]
    (fence,) = (token for token in PARSER.parse(page) if token.type == "fence")
    assert json.loads(fence.content) == message
    assert "<p>Example: [odd]</p>" in PARSER.render(page)


def test_every_link_has_one_target(tmp_path):
    for name, page in pages(add_hazards(add_bundled(tmp_path))).items():
        html = PARSER.render(page)
        anchors = re.findall(r'<a id="(.*?)"', html)
        assert len(set(anchors)) == len(anchors) > 0, name
        anchors += [title.lower().replace(" ", "-") for title in re.findall("<h2>(.*)<", html)]
        assert set(map(unquote, re.findall(r'href="#(.*?)"', html))) <= set(anchors), name


def test_users_text_stays_text(tmp_path):
    words = (
        "<script>x</script> ![a](b) | `c` *d* ~~e~~ --> &amp;\n# f\n\n    g\n\n1. h\n\n---\n\n> i"
    )
    member = STRING | {"description": words, "default": words, "not": {"const": words + "!"}}
    kind = record(**{words: member, "type": tag(words)}) | {"description": words}
    schemas = {"schema/p/1.json": defs(A=STRING), "schema/p/2.json": defs(**{words: kind})}
    page = pages(write(tmp_path, schemas), 'header = "a --> <b>"')["p.md"]
    html = re.sub(r"(?s)<!--.*?-->", "", PARSER.render(page))
    ours = {"h1", "h2", "h3", "p", "a", "code", "table", "thead", "tbody", "tr", "th", "td"}
    assert set(re.findall(r"<(\w+)", html)) == ours
    assert html.count("<h1>") == 1
    assert (
        "<p>&lt;script&gt;x&lt;/script&gt; ![a](b) | `c` *d* ~~e~~ --&gt; &amp;amp; # f</p>" in html
    )
    assert "<td>no</td>" in html


def test_any_short_run_of_markup_reads_back_as_itself():
    for letters in product("a1_*-.)` \\|", repeat=3):
        if words := " ".join("".join(letters).split()):
            (inline,) = (token for token in PARSER.parse(text(words)) if token.children)
            assert [(part.type, part.content) for part in inline.children] == [("text", words)]


def test_open_types_say_what_else_they_keep(tmp_path):
    colors = [{"const": "red", "description": "Like *blood*."}, {"const": "green"}]
    schema = {
        "Color": {"oneOf": colors},
        "Price": {"type": "number", "format": "decimal"},
        "Shape": {"oneOf": [{"$ref": "#/$defs/Dot"}, {"$ref": "#/$defs/Line"}]},
        "Dot": record("kind", kind={"const": "dot"}),
        "Line": record("kind", kind={"const": "line"}),
    }
    files = {"1.json": {"$defs": schema}, "protocol.toml": 'open = ["Color", "Shape"]'}
    write(tmp_path / "schema" / "shop", files)
    page = pages(tmp_path, "")["shop.md"]
    assert '| `"red"` | 1 | Like \\*blood\\*. |' in page
    assert "Any other string is kept too." in page
    assert "| any other | [Shape" in page
    assert "Stands for exact decimal number." in page
