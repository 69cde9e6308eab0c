"""A reference page for each protocol."""

from ..package import Package
from .view import page_of


def render(package: Package) -> dict[str, str]:
    files = {}
    for bundle in package.bundles:
        for binding in bundle.bindings:
            is_main = binding is bundle.bindings[0]
            path = f"{bundle.name}.md" if is_main else f"{bundle.name}/{binding.version}.md"
            files[path] = package.templates.render(
                "protocol.md.j2", header=_in_comment(package.header), page=page_of(bundle, binding)
            )
    return files


def _in_comment(words: str) -> str:
    return words.replace("-->", "-- >").replace("--!>", "--! >")
