"""The reference pages, read back with a Markdown parser."""

import re
from urllib.parse import unquote

from markdown_it import MarkdownIt
from schemaloom.project import Project

from tests.projects import add_bundled, add_hazards, write
from tests.shorthand import INTEGER, NULL, STRING, any_of, defs, enum, list_of, record, ref, tag

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def pages(root, settings=""):
    write(root, {"schemaloom.toml": f'targets = ["markdown"]\n{settings}'})
    return {name: body.decode() for name, body in Project(root).generate()["markdown"].items()}


def test_fields_say_when_they_arrived(tmp_path):
    fields = {"type": tag("order"), "id": INTEGER | {"minimum": 1, "description": "Its number."}}
    notes = list_of(any_of(STRING, NULL), maxItems=3, default=[], deprecated=True)
    old = defs(Order=record("id", **fields), State=enum("new", "paid"))
    order = record("id", closed=True, notes=notes, state=ref("State"), **fields)
    new = defs(Order=order, State=enum("new", "paid", "sent"))
    write(tmp_path, {"schema/shop/1.json": old, "schema/shop/2.json": new})
    found = pages(tmp_path, '[models]\nshop = "all"')
    assert {
        "| `order` | [Order](#type-order) | 1 |  |",
        "| `id` | integer (at least 1) | yes |  | 1 | Its number. |",
        "| `notes` | list of (string or null) (at most 3 items) | no | `[]` | 2 | **Deprecated.** |",
        "| `state` | [State](#type-state) | no |  | 2 |  |",
        "Other fields: not allowed.",
        '| `"paid"` | 1 |',
        '| `"sent"` | 2 |',
        "### 1 to 2",
    } <= set(found["shop.md"].splitlines())
    assert "`notes`" not in found["shop/1.md"]


def test_every_link_has_one_target(tmp_path):
    for name, page in pages(add_hazards(add_bundled(tmp_path))).items():
        html = PARSER.render(page)
        anchors = re.findall(r'<a id="(.*?)"', html)
        assert len(set(anchors)) == len(anchors) > 0, name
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
