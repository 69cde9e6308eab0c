"""What the page's template receives. Every string in it is finished Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    """Its columns are the same whatever the rows hold, so a new field is a diff of one line."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Example:
    name: str
    json: str


@dataclass(frozen=True)
class Section:
    """One group of messages, one type, or one constraint that several places share."""

    title: str
    anchor: str = ""
    paragraphs: Sequence[str] = ()
    table: Table | None = None
    notes: Sequence[str] = ()
    examples: Sequence[Example] = ()


@dataclass(frozen=True)
class Chapter:
    title: str
    introduction: str
    sections: Sequence[Section]


@dataclass(frozen=True)
class Page:
    protocol: str
    version: str
    versions: str
    null_as_absent: bool
    chapters: Sequence[Chapter]
    changelog: Sequence[str]
    """One step each, newest first."""

    @property
    def contents(self) -> str:
        titles = [chapter.title for chapter in self.chapters]
        if self.changelog:
            titles.append("Changelog")
        return " · ".join(f"[{title}](#{title.lower().replace(' ', '-')})" for title in titles)
