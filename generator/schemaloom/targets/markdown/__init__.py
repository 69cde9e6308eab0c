"""A reference page for each protocol."""

from ...base.markdown_text import text
from ..backend.place import Place
from ..package import Package
from .view import Page, paragraphs
from .wording import key_of


def render(package: Package) -> dict[str, str]:
    header = package.header.replace("-->", "-- >").replace("--!>", "--! >")
    helpers = {"header": header, "text": text, "paragraphs": paragraphs, "code": key_of}
    files = {}
    for bundle in package.bundles:
        for binding in bundle.bindings:
            path = (
                (bundle.name,) if binding is bundle.bindings[0] else (bundle.name, binding.version)
            )
            page = Page(Place(bundle, binding, path, path[:1]))
            variables = {"binding": page, "words": page.spelling, **helpers}
            files[f"{'/'.join(path)}.md"] = package.templates.render("protocol.md.j2", **variables)
    return files
